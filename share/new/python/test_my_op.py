"""Compares the kernel with NumPy. A race or an access out of bounds fails a test too."""

from pathlib import Path

import ascsim
import numpy as np
import numpy.typing as npt

CORES = 48
# One element, less than 32 bytes a row, more rows than cores, and the longest row.
SHAPES = [(1, 1), (3, 7), (100, 129), (2, 8192)]

Matrix = npt.NDArray[np.float32]
kernels = ascsim.load(Path(__file__).with_name("my_op_kernel.asc"))


def reference(x: Matrix) -> Matrix:
    powers = np.exp(x - x.max(axis=1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=1, keepdims=True))


def run_my_op(x: Matrix) -> Matrix:
    rows, columns = x.shape
    y = np.empty_like(x)
    kernels.my_op_custom[min(rows, CORES)](x, y, {"rows": rows, "columns": columns})
    return y


def test_it_matches_numpy() -> None:
    random = np.random.default_rng(0)
    for shape in SHAPES:
        x = random.normal(scale=3, size=shape).astype(np.float32)
        np.testing.assert_allclose(run_my_op(x), reference(x), rtol=1e-5, err_msg=f"shape {shape}")


if __name__ == "__main__":
    with ascsim.profile() as profile:
        run_my_op(np.ones((4096, 1024), np.float32))
    print(profile)
