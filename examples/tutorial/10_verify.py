"""Step 10: compares the program of step 9 with NumPy. Usage: 10_verify.py PROGRAM"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

# Nothing, and each side of a 32-byte block, of a tile, and of one tile for every core.
LENGTHS = [0, 1, 7, 8, 9, 4095, 4096, 4097, 48 * 4096, 48 * 4096 + 1]
SPECIAL = np.array([0.0, -0.0, np.inf, -np.inf, np.nan, 1e-45, 3e38], np.float32)


def matches_numpy(program: str, length: int, folder: Path) -> bool:
    random = np.random.default_rng(length)
    inputs = random.standard_normal((2, length), np.float32)
    special = random.random(inputs.shape) < 0.25
    special[:, -1:] = False  # An infinity or a NaN could hide a wrong tail.
    inputs[special] = random.choice(SPECIAL, special.sum())
    x, y = inputs
    x.tofile(folder / "x.bin")
    y.tofile(folder / "y.bin")

    files = [str(folder / name) for name in ("x.bin", "y.bin", "z.bin")]
    if subprocess.run([program, *files]).returncode != 0:
        return False

    z = np.fromfile(folder / "z.bin", np.float32)
    with np.errstate(all="ignore"):
        golden = x + y
    if z.shape != golden.shape:
        return False
    same_bits = z.view(np.uint32) == golden.view(np.uint32)
    return bool(np.all(same_bits | (np.isnan(z) & np.isnan(golden))))


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        wrong = [n for n in LENGTHS if not matches_numpy(sys.argv[1], n, Path(folder))]
    if wrong:
        sys.exit(f"FAIL at lengths {wrong}")
    print(f"PASS at lengths {LENGTHS}")


if __name__ == "__main__":
    main()
