#!/usr/bin/env python3
"""Writes two random inputs, and NumPy's sum of them, into datasets/."""

from __future__ import annotations

import argparse
import math
import re
import sys
from typing import TYPE_CHECKING

from element_types import DATASETS, TYPE_NOTE, TYPES, decode, encode, np

if TYPE_CHECKING:
    from element_types import Array


def parse_shape(text: str) -> list[int]:
    lengths = re.split(r"[,x\s]+", text.strip("[](), "))
    if not all(length.isdecimal() for length in lengths):
        raise ValueError(f"'{text}' is not a shape such as 8,2048")
    return [int(length) for length in lengths]


def random_elements(generator: np.random.Generator, count: int, name: str) -> Array:
    if name == "uint64":
        return random_elements(generator, count, "int64").view(np.uint64)
    if "int" in name:
        limits = np.iinfo(np.dtype(name))
        return encode(generator.integers(limits.min, limits.max, count, endpoint=True), name)
    if name == "bool":
        return encode(generator.integers(0, 2, count), name)
    if name == "complex64":
        return random_elements(generator, 2 * count, "float32").view(np.complex64)
    return encode(generator.uniform(-100, 100, count), name)


def write_datasets(shape: list[int], name: str, seed: int) -> None:
    generator = np.random.default_rng(seed)
    x, y = (random_elements(generator, math.prod(shape), name) for _ in range(2))
    golden = encode(decode(x, name) + decode(y, name), name)
    files = {"input/input_x.bin": x, "input/input_y.bin": y, "output/golden.bin": golden}
    for path, elements in files.items():
        (DATASETS / path).parent.mkdir(parents=True, exist_ok=True)
        (DATASETS / path).write_bytes(elements.tobytes())
    TYPE_NOTE.write_text(name + "\n")
    print(f"Wrote input_x.bin, input_y.bin and golden.bin: {name} {tuple(shape)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shape", nargs="+", default=["1,4096"], help="default: 1,4096")
    parser.add_argument("--dtype", choices=TYPES, default="float32", help="default: float32")
    parser.add_argument("--seed", type=int, default=0, help="default: 0")
    arguments = parser.parse_args()
    try:
        write_datasets(parse_shape(" ".join(arguments.shape)), arguments.dtype, arguments.seed)
    except (ValueError, OSError, MemoryError) as error:
        sys.exit(f"gen_data.py: error: {str(error) or 'not enough memory'}")


if __name__ == "__main__":
    main()
