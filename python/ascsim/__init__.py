"""Runs Ascend C kernels on NumPy arrays or PyTorch tensors, and checks them.

    kernels = ascsim.load("add.asc", defines={"TILE": 4096})
    kernels.add_custom[8](x, y, z, 16384)
"""

import importlib
from typing import TYPE_CHECKING, Any

from ._errors import ArgumentError, CompileError, Finding, KernelError, KernelWarning, Site
from ._profile import Profile, profile
from ._runtime import check, configure
from ._tuning import Tuning, tune

if TYPE_CHECKING:
    from ._bfloat16 import from_bfloat16, to_bfloat16
    from ._kernels import Kernel, Kernels, load

__all__ = [
    "ArgumentError",
    "CompileError",
    "Finding",
    "Kernel",
    "KernelError",
    "KernelWarning",
    "Kernels",
    "Profile",
    "Site",
    "Tuning",
    "check",
    "configure",
    "from_bfloat16",
    "load",
    "profile",
    "to_bfloat16",
    "tune",
]

# These need NumPy. Every pytest that can see this package imports it, and must work without NumPy.
_DEFERRED = {
    "Kernel": "._kernels",
    "Kernels": "._kernels",
    "load": "._kernels",
    "from_bfloat16": "._bfloat16",
    "to_bfloat16": "._bfloat16",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _DEFERRED:
            raise AttributeError(f"module 'ascsim' has no attribute {name!r}")
        return getattr(importlib.import_module(_DEFERRED[name], __name__), name)

    def __dir__() -> Any:
        return __all__
