"""Builds and loads the device's C++ side, which must be compiled against the user's PyTorch."""

from __future__ import annotations

import atexit
import ctypes
import fcntl
import functools
import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from types import FrameType
from typing import Any

import torch
from ascsim import _runtime, _toolkit

PACKAGE = Path(__file__).parent
_TORCH = Path(torch.__file__).parent
_OLDEST_TORCH = "2.7"


class Usage(ctypes.Structure):
    _fields_ = [("allocated", ctypes.c_size_t), ("peak", ctypes.c_size_t)]


class _Site(ctypes.Structure):
    _fields_ = [("file", ctypes.c_char_p), ("line", ctypes.c_int)]


def _compile(library: Path) -> None:
    from torch.utils import cpp_extension

    wanted = os.environ.get("ASCSIM_CXX")
    found = [shutil.which(name) for name in ([wanted] if wanted else ["g++", "c++", "clang++"])]
    compiler = next(filter(None, found), None)
    if compiler is None:
        raise ImportError("torch_npu needs a C++ compiler: install g++, or set ASCSIM_CXX")
    # CMake scripts import this package and capture its standard output.
    print(f"ascsim: building torch_npu for PyTorch {torch.__version__}, once", file=sys.stderr)
    toolkit = _toolkit.root()
    command = [
        compiler,
        *("-std=c++20", "-O0", "-w", "-shared", "-fPIC", "-fvisibility=hidden"),
        f"-D_GLIBCXX_USE_CXX11_ABI={int(torch.compiled_with_cxx11_abi())}",
        *(f"-I{path}" for path in (PACKAGE / "csrc", PACKAGE / "include", toolkit / "include")),
        *(f"-isystem{path}" for path in cpp_extension.include_paths()),
        *("-xc++", "-", "-o", str(library)),
        *(f"-L{path}" for path in (*cpp_extension.library_paths(), toolkit / "lib64")),
        *("-lc10", "-ltorch_cpu", "-lascsim"),
    ]
    unit = "".join(f'#include "{path.name}"\n' for path in sorted(PACKAGE.glob("csrc/*.cpp")))
    done = subprocess.run(command, input=unit, capture_output=True, text=True, errors="replace")
    if done.returncode != 0:
        raise ImportError(f"torch_npu does not build for this PyTorch:\n{done.stderr}")


def _identity() -> str:
    digest = hashlib.sha256(f"{torch.__version__} {torch.version.git_version} {_TORCH}".encode())
    own = [*PACKAGE.glob("csrc/*"), *PACKAGE.glob("include/**/*.h"), Path(__file__)]
    for path in (*sorted(own), _toolkit.root() / "include" / "ascsim" / "ascsim.h"):
        digest.update(path.read_bytes())
    return digest.hexdigest()


def _load() -> ctypes.CDLL:
    if torch.__version__ < _OLDEST_TORCH:
        raise ImportError(f"ascsim's torch_npu needs PyTorch {_OLDEST_TORCH} or newer")
    _runtime.get()
    # A pybind11 extension may leave these to torch_npu to load.
    ctypes.CDLL(str(_TORCH / "lib" / "libtorch_python.so"), os.RTLD_GLOBAL)
    folder = _toolkit.user_folder("XDG_CACHE_HOME", ".cache") / "torch_npu"
    library = folder / f"{_identity()}.so"
    if not library.exists():
        folder.mkdir(exist_ok=True)
        with open(folder / "lock", "w") as lock, tempfile.TemporaryDirectory(dir=folder) as draft:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not library.exists():
                _compile(Path(draft, "library.so"))
                Path(draft, "library.so").rename(library)
    return ctypes.CDLL(str(library), os.RTLD_GLOBAL)


# Findings keep the pointer, so these are never dropped.
_file_name = functools.lru_cache(maxsize=None)(os.fsencode)
_LIBRARY_FOLDERS = (f"{_TORCH}/", f"{PACKAGE}/")


def _find_site(site: Any) -> None:
    """The innermost line of Python that is the user's. Autograd's threads have none."""
    frame: FrameType | None = sys._getframe().f_back
    while frame is not None and frame.f_code.co_filename.startswith(_LIBRARY_FOLDERS):
        frame = frame.f_back
    if frame is not None:
        site[0] = _Site(_file_name(frame.f_code.co_filename), frame.f_lineno)


library = _load()
library.torch_npu_stream_handle.argtypes = [ctypes.c_int64]
library.torch_npu_stream_handle.restype = ctypes.c_void_p
library.torch_npu_memory_usage.restype = Usage
library.aclrtGetSocName.restype = ctypes.c_char_p
_site_finder = ctypes.CFUNCTYPE(None, ctypes.POINTER(_Site))(_find_site)
library.torch_npu_set_site_finder(_site_finder)
atexit.register(library.torch_npu_set_site_finder, None)
