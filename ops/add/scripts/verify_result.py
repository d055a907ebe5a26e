#!/usr/bin/env python3
"""Compares two raw or .npy files bit for bit, except that any NaN matches any other."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from element_types import DATASETS, TYPE_NOTE, TYPES, decode, np, storage_type

if TYPE_CHECKING:
    from element_types import Array

MISMATCHES_SHOWN = 10


def load_npy(path: Path) -> Array | None:
    """The array in this machine's byte order, or None for a raw file."""
    with path.open("rb") as file:
        if file.read(6) != b"\x93NUMPY":
            return None
    try:
        array: Array = np.load(path)
    except (ValueError, EOFError) as error:
        raise ValueError(f"{path}: {error}") from error
    return array.astype(array.dtype.newbyteorder("="))


def type_of(array: Array) -> str:
    return "bfloat16" if array.dtype.str[1:] == "V2" else str(array.dtype.name)


def default_type(paths: list[Path]) -> str:
    if TYPE_NOTE.exists() and any(DATASETS in path.resolve().parents for path in paths):
        return TYPE_NOTE.read_text().strip()
    return "float32"


def elements(path: Path, array: Array | None, name: str) -> Array:
    if array is not None and type_of(array) != name:
        raise ValueError(f"{path}: holds {type_of(array)}, not {name}")
    data = path.read_bytes() if array is None else array.tobytes()
    if len(data) % storage_type(name).itemsize != 0:
        raise ValueError(f"{path}: {len(data)} bytes are not a whole number of {name} elements")
    stored: Array = np.frombuffer(data, storage_type(name))
    return stored


def differing(output: Array, golden: Array, name: str) -> Array:
    differ: Array
    if output.dtype.kind == "c":
        differ = differing(output.real, golden.real, "") | differing(output.imag, golden.imag, "")
        return differ
    bits = f"u{output.itemsize}"
    both_nan = np.isnan(decode(output, name)) & np.isnan(decode(golden, name))
    differ = (output.view(bits) != golden.view(bits)) & ~both_nan
    return differ


def compare(output: Array, golden: Array, name: str) -> bool:
    if output.size != golden.size:
        print(f"FAILED: the output has {output.size} elements, but {golden.size} are expected")
        return False
    got, expected = decode(output, name), decode(golden, name)
    mismatches = np.flatnonzero(differing(output, golden, name))
    for index in mismatches[:MISMATCHES_SHOWN]:
        print(f"index {index}: expected {expected[index]!s}, got {got[index]!s}")
    if mismatches.size > 0:
        print(f"FAILED: {mismatches.size} of {golden.size} {name} elements differ")
        return False
    print(f"PASSED: all {golden.size} {name} elements match")
    return True


def verify(paths: list[Path], given_type: str | None) -> bool:
    arrays = [load_npy(path) for path in paths]
    typed = [array for array in arrays if array is not None]
    if len(typed) == 2 and typed[0].shape != typed[1].shape:
        print(f"FAILED: the output has shape {typed[0].shape}, but {typed[1].shape} is expected")
        return False
    name = given_type or (type_of(typed[-1]) if typed else default_type(paths))
    output, golden = (elements(path, array, name) for path, array in zip(paths, arrays))
    return compare(output, golden, name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("golden", type=Path)
    parser.add_argument(
        "--dtype", choices=TYPES, help="of raw files; default: what gen_data.py wrote, or float32"
    )
    arguments = parser.parse_args()
    try:
        passed = verify([arguments.output, arguments.golden], arguments.dtype)
    except (ValueError, TypeError, OSError, MemoryError) as error:
        sys.exit(f"verify_result.py: error: {error}")
    sys.exit(0 if passed else 1)


if __name__ == "__main__":
    main()
