"""Prints the seconds of a launch from Python, of one from C++, and of a cached load."""

import ctypes
import sys
from pathlib import Path

import ascsim
import numpy as np
from harness import ROOT, medians

COUNT = 50  # Short batches, so that the median is one that no other process interrupted.


def main() -> None:
    kernels = ascsim.load(Path(__file__).with_name("empty.asc"))
    library = ctypes.CDLL(sys.argv[1])
    # Large, so that a copy could not go unnoticed.
    x, y, z = (np.ones(16 << 20, np.float32) for _ in range(3))

    def from_python() -> None:
        for _ in range(COUNT):
            kernels.empty[1](x, y, z, len(x))

    python, native = medians(from_python, lambda: library.LaunchMany(COUNT), rounds=301)
    example = ROOT / "examples" / "add_textbook" / "add_custom.cpp"
    ascsim.load(example)
    print(python / COUNT, native / COUNT, *medians(lambda: ascsim.load(example)))


if __name__ == "__main__":
    main()
