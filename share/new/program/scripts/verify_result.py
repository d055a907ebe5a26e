"""Compares two files of raw floats, and exits 1 if they differ."""

import argparse
import sys
from pathlib import Path

import numpy as np

# Room for a few roundings. Approximate instructions, such as Reciprocal, need more.
RELATIVE_TOLERANCE = 1e-5
ABSOLUTE_TOLERANCE = 1e-6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("golden", type=Path)
    options = parser.parse_args()
    try:
        got = np.frombuffer(options.output.read_bytes(), np.float32)
        expected = np.frombuffer(options.golden.read_bytes(), np.float32)
    except (OSError, ValueError) as error:
        sys.exit(f"FAIL: {error}")
    if got.size != expected.size:
        sys.exit(f"FAIL: {got.size} elements, expected {expected.size}")

    close = np.isclose(got, expected, RELATIVE_TOLERANCE, ABSOLUTE_TOLERANCE, equal_nan=True)
    wrong = np.flatnonzero(~close)
    for index in wrong[:10]:
        print(f"z[{index}] is {got[index]}, expected {expected[index]}", file=sys.stderr)
    if wrong.size:
        sys.exit(f"FAIL: {wrong.size} of {got.size} elements differ")
    print(f"PASS: {got.size} elements")


if __name__ == "__main__":
    main()
