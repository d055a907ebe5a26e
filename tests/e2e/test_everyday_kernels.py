"""The examples verify themselves, and the checker stays silent."""

import pytest
from conftest import ASCSIM, ROOT, call


@pytest.mark.parametrize(
    "name, results",
    [
        ("softmax", 101 * 1003),
        ("layer_norm", 101 * 1003),
        ("gelu", 200003),
        ("quantize", 400003),
        ("mmad", 257 * 200),
        ("flash_attention", 320 * 64),
    ],
)
def test_example(tmp_path, name, results):
    program = tmp_path / name
    call(ASCSIM, "cc", "-O0", ROOT / "examples" / name / "main.asc", "-o", program, check=True)
    for fast in "01":
        done = call(program, env={"ASCSIM_FAST": fast})
        assert (done.returncode, done.stdout, done.stderr) == (0, f"PASS: {results} results\n", "")
