"""Compares one of the cube unit's examples with NumPy.

Usage: check_products.py mmad|matmul|flash_attention [COMMAND...]
The command is a built program. The default is `ascsim run` on the example's main.asc.
"""

import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Callable, Dict, List, Tuple

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float64]


def leaky_product(a: Matrix, b: Matrix, bias: Matrix) -> Matrix:
    sums = a @ b + bias
    return np.where(sums < 0, sums / 8, sums)


def attention(q: Matrix, k: Matrix, v: Matrix) -> Matrix:
    weights = np.exp(q @ k.T / np.sqrt(q.shape[1]))
    return np.asarray(weights / weights.sum(axis=1, keepdims=True) @ v)


# The formula, the shapes of its inputs, and the tolerance. The last two results are in half.
EXAMPLES: Dict[str, Tuple[Callable[..., Matrix], List[Tuple[int, int]], float]] = {
    "mmad": (np.matmul, [(257, 300), (300, 200)], 1e-4),
    "matmul": (leaky_product, [(301, 200), (200, 400), (1, 400)], 1e-3),
    "flash_attention": (attention, [(320, 64)] * 3, 1e-3),
}


def main(name: str = "", *command: str) -> None:
    if name not in EXAMPLES:
        sys.exit(__doc__)
    formula, shapes, tolerance = EXAMPLES[name]
    command = command or ("ascsim", "run", str(Path(__file__).parent / name / "main.asc"), "--")
    with tempfile.NamedTemporaryFile() as file:
        if status := subprocess.run([*command, file.name]).returncode:
            sys.exit(status)
        values = np.fromfile(file.name, np.float32).astype(np.float64)
    *inputs, result = np.split(values, np.cumsum([rows * columns for rows, columns in shapes]))
    expected = formula(*map(np.reshape, inputs, shapes))
    np.testing.assert_allclose(result, expected.ravel(), rtol=tolerance, atol=tolerance)
    print("NumPy agrees")


if __name__ == "__main__":
    main(*sys.argv[1:])
