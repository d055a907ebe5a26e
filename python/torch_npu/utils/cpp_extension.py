"""For a setup.py that builds an extension."""

from __future__ import annotations

from typing import Any

from ascsim import _toolkit
from torch.utils.cpp_extension import CppExtension

from .._backend import PACKAGE


def NpuExtension(name: str, sources: list[str], *arguments: Any, **options: Any) -> Any:
    """PyTorch's CppExtension, with the headers and the library of torch_npu."""
    for option, more in (
        ("include_dirs", PACKAGE / "include"),
        ("include_dirs", _toolkit.root() / "include"),
        ("library_dirs", PACKAGE / "lib"),
        ("libraries", "torch_npu"),
    ):
        options[option] = [*options.get(option, []), str(more)]
    return CppExtension(name, sources, *arguments, **options)
