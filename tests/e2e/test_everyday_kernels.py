"""The examples verify themselves, and the checker stays silent."""

import sys

import pytest
from conftest import ASCSIM, ROOT, call


@pytest.mark.parametrize(
    "name, results",
    [
        ("softmax", 101 * 1003),
        ("layer_norm", 101 * 1003),
        ("gelu", 200003),
        ("quantize", 400003),
    ],
)
def test_example(tmp_path, name, results):
    program = tmp_path / name
    call(ASCSIM, "cc", "-O0", ROOT / "examples" / name / "main.asc", "-o", program, check=True)
    for fast in "01":
        done = call(program, env={"ASCSIM_FAST": fast})
        assert (done.returncode, done.stdout, done.stderr) == (0, f"PASS: {results} results\n", "")


@pytest.mark.parametrize("name", ["mmad", "matmul", "flash_attention"])
def test_a_product_agrees_with_numpy(tmp_path, name):
    program = tmp_path / name
    call(ASCSIM, "cc", "-O0", ROOT / "examples" / name / "main.asc", "-o", program, check=True)
    check = [sys.executable, ROOT / "examples/check_products.py", name, program]
    for fast in "01":
        done = call(*check, env={"ASCSIM_FAST": fast}, check=True)
        assert done.stdout.endswith("results\nNumPy agrees\n") and done.stderr == ""
