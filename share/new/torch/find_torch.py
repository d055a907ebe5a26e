"""Usage: find_torch.py FILE. Writes where PyTorch and torch_npu are, as CMake variables."""

import sys
from pathlib import Path

import torch
import torch_npu
from torch.utils import cpp_extension

npu = Path(torch_npu.__file__).parent
variables = {
    "TORCH_INCLUDE_DIRS": [*cpp_extension.include_paths(), npu / "include"],
    "TORCH_LIBRARY_DIRS": [*cpp_extension.library_paths(), npu / "lib"],
    "TORCH_CXX11_ABI": [int(torch.compiled_with_cxx11_abi())],
}
lines = [f"set({name} [==[{';'.join(map(str, each))}]==])\n" for name, each in variables.items()]
Path(sys.argv[1]).write_text("".join(lines))
