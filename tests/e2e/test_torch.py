"""The stand-in for torch_npu, and extensions on it. TORCH_PYTHON names a Python with PyTorch."""

import os
from pathlib import Path

import pytest
from conftest import ASCSIM, ROOT, call, in_toolkit, run_pytest

PYTHON = os.environ.get("TORCH_PYTHON", "")
pytestmark = pytest.mark.skipif(not PYTHON, reason="TORCH_PYTHON names no Python with PyTorch")


@pytest.fixture
def env(tmp_path_factory, worker_id):
    """All workers share one build of the stand-in. Only -O0 compiles PyTorch's headers quickly."""
    base = tmp_path_factory.getbasetemp()
    return {
        "XDG_CACHE_HOME": str((base if worker_id == "master" else base.parent) / "torch-cache"),
        "PATH": f"{Path(PYTHON).parent}:{os.environ['PATH']}",
        "CMAKE_BUILD_TYPE": "None",
        "ASCFLAGS": "-O0 -g0",
    }


def test_the_add_operator(tmp_path, env):
    project = ROOT / "ops" / "add" / "pytorch"
    script = f'cmake -S "{project}" -B . -DPython3_EXECUTABLE="{PYTHON}" && cmake --build .'
    in_toolkit(script, cwd=tmp_path, env=env, check=True)
    env["CUSTOM_ADD_BUILD"] = str(tmp_path)
    done = run_pytest(project, "-Werror::ascsim.KernelWarning", python=PYTHON, env=env)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_device(env):
    done = run_pytest(ROOT / "tests" / "torch", python=PYTHON, env=env)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_starter_passes_and_fails_on_a_race(tmp_path, env):
    printed = call(ASCSIM, "new", "and", "--kind", "torch", cwd=tmp_path, check=True).stdout
    steps = "\n".join(printed.splitlines()[2:])
    assert "2 passed" in in_toolkit(steps, cwd=tmp_path, env=env, check=True).stdout
    kernel = tmp_path / "and" / "kernel" / "and_kernel.asc"
    racing = "AscendC::DataCopy(z, x_global_, 8); AscendC::Add(z,"
    kernel.write_text(kernel.read_text().replace("AscendC::Add(z,", racing))
    done = in_toolkit("cmake --build build && python3 -m pytest", cwd=tmp_path / "and", env=env)
    assert "1 failed, 1 passed" in done.stdout and "[pipe-race]" in done.stdout
