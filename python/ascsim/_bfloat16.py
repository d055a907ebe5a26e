"""NumPy has no bfloat16, so an array of them is kept as the bits, in uint16."""

from __future__ import annotations

import numpy as np
import numpy.typing as npt


def to_bfloat16(values: npt.ArrayLike) -> npt.NDArray[np.uint16]:
    """The bits of the nearest bfloat16 to each float32 value, with ties to even."""
    floats = np.array(values, np.float32, order="C")
    bits = floats.view(np.uint32).astype(np.uint64)
    upper = bits // 0x10000
    rounded = (bits + 0x7FFF + upper % 2) // 0x10000
    quiet_nan = upper.astype(np.uint16) | np.uint16(0x40)
    return np.where(np.isnan(floats), quiet_nan, rounded).astype(np.uint16)


def from_bfloat16(bits: npt.ArrayLike) -> npt.NDArray[np.float32]:
    """The exact values, as float32."""
    array = np.asarray(bits)
    if array.dtype.itemsize != 2 or array.dtype == np.float16:
        raise TypeError(f"expected the bits of bfloat16 values as uint16, got {array.dtype}")
    widened = array.view(np.uint16).astype(np.uint32)
    widened <<= np.uint32(16)
    return widened.view(np.float32)
