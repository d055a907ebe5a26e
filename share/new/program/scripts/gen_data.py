"""Writes random inputs x.bin and y.bin, and the expected result golden.bin, as raw floats."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray


def reference(x: NDArray[np.float32], y: NDArray[np.float32]) -> NDArray[np.float32]:
    """What the kernel should compute."""
    return x + y


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the files go")
    parser.add_argument("--length", type=int, default=4097, help="elements in each file")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if options.length < 0 or options.seed < 0:
        parser.error("--length and --seed cannot be negative")

    x, y = np.random.default_rng(options.seed).standard_normal((2, options.length), np.float32)
    try:
        options.folder.mkdir(parents=True, exist_ok=True)
        for name, values in (("x", x), ("y", y), ("golden", reference(x, y))):
            (options.folder / f"{name}.bin").write_bytes(values.astype(np.float32).tobytes())
    except OSError as error:
        parser.exit(1, f"{error}\n")


if __name__ == "__main__":
    main()
