"""What the two scripts share: NumPy, the element types, and where the data lies."""

from __future__ import annotations

import os
import subprocess
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any


def restart_with_numpy() -> None:
    """The first python3 on PATH may not see the NumPy that the system's packages installed."""
    folders = [*os.get_exec_path(), "/usr/bin"]
    if not os.environ.get("ADD_RESTARTED"):
        for python in dict.fromkeys(os.path.join(folder, "python3") for folder in folders):
            probe = [python, "-c", "import numpy"]
            if os.access(python, os.X_OK) and not subprocess.run(
                probe, capture_output=True
            ).returncode:
                os.execve(python, [python, *sys.argv], {**os.environ, "ADD_RESTARTED": "1"})
    sys.exit("error: found no python3 with NumPy; install python3-numpy, or pip install numpy")


try:
    import numpy as np
except ImportError:
    restart_with_numpy()

if TYPE_CHECKING:
    Array = np.ndarray[Any, Any]

__all__ = ["np", "DATASETS", "TYPE_NOTE", "TYPES", "storage_type", "encode", "decode"]

DATASETS = Path(__file__).resolve().parents[1] / "datasets"
# Raw files do not say what they hold, so gen_data.py notes it here for the later steps.
TYPE_NOTE = DATASETS / "dtype.txt"
TYPES = ["float16", "float32", "bfloat16", "bool", "complex64"]
TYPES += [f"{sign}int{bits}" for bits in (8, 16, 32, 64) for sign in ("", "u")]


def storage_type(name: str) -> np.dtype[Any]:
    """NumPy has no bfloat16, so its bits are kept in uint16."""
    return np.dtype("uint16" if name == "bfloat16" else name)


def encode(values: Array, name: str) -> Array:
    """Finite numbers as a file stores them, rounded to nearest, ties to even."""
    if name != "bfloat16":
        return values.astype(name)
    bits = values.astype(np.float32).view(np.uint32)
    rounded: Array = (bits + 0x7FFF + (bits >> 16 & 1)) >> 16
    return rounded.astype(np.uint16)


def decode(stored: Array, name: str) -> Array:
    """Stored elements as numbers that NumPy can compute with."""
    if name != "bfloat16":
        return stored
    bits: Array = stored.astype(np.uint32) << 16
    return bits.view(np.float32)
