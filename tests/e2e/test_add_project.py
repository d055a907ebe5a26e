"""ops/add as a project: the four steps, its scripts, and run.sh."""

import re
import shutil
import sys

import numpy as np
import pytest

from add_support import OPERATOR, TYPES, assert_same, dtype_of, reference
from conftest import BUILD, ROOT, call, in_toolkit

GENERATED = shutil.ignore_patterns("build", "*.bin", "*.npy", "dtype.txt", "__pycache__")


def verify(*arguments, **options):
    return call(sys.executable, OPERATOR / "scripts" / "verify_result.py", *arguments, **options)


def test_the_four_steps_in_a_copy_of_the_project(tmp_path):
    project = shutil.copytree(OPERATOR, tmp_path / "my add", ignore=GENERATED)
    scripts, datasets = project / "scripts", project / "datasets"
    steps = """
        cd scripts && python3 gen_data.py
        mkdir ../build && cd ../build && cmake .. && make
        ./add_host
        cd ../scripts
        python3 verify_result.py ../datasets/output/output.bin ../datasets/output/golden.bin"""
    done = in_toolkit(steps, cwd=project, check=True)
    assert done.stdout.endswith("PASSED: all 4096 float32 elements match\n")
    assert done.stderr == ""

    outputs = [datasets / "output" / name for name in ("output.bin", "golden.bin")]
    for name in TYPES:
        options = ["--shape", "3,1367", "--dtype", name, "--seed", 5]
        call(sys.executable, scripts / "gen_data.py", *options, check=True)
        call(project / "build" / "add_host", check=True)
        done = call(sys.executable, scripts / "verify_result.py", *outputs, check=True)
        assert done.stdout == f"PASSED: all 4101 {name} elements match\n"
        x, y = (np.fromfile(datasets / "input" / f"input_{n}.bin", dtype_of(name)) for n in "xy")
        assert_same(np.fromfile(outputs[1], dtype_of(name)), reference(x, y), name)

    shutil.rmtree(datasets)
    done = call(project / "build" / "add_host")
    assert done.returncode == 1 and "run scripts/gen_data.py first" in done.stderr
    done = call(sys.executable, scripts / "gen_data.py", "--shape", "3,-1")
    assert done.returncode == 1 and "'3,-1' is not a shape" in done.stderr


def test_verify_result_is_exact(tmp_path):
    golden = np.array([0, 1, np.nan, np.inf] * 8, np.float32)
    golden.tofile(tmp_path / "golden")

    def against(output):
        output.tofile(tmp_path / "output")
        done = verify("output", "golden", cwd=tmp_path)
        return done.returncode, (done.stdout + done.stderr).splitlines()

    assert against(np.where(np.isnan(golden), -golden, golden))[0] == 0
    for index, value in enumerate([-0.0, np.nextafter(np.float32(1), np.float32(2)), 5, np.nan]):
        output = golden.copy()
        output[index] = value
        status, lines = against(output)
        assert status == 1 and lines[0].startswith(f"index {index}: expected {golden[index]}")
        assert lines[1] == "FAILED: 1 of 32 float32 elements differ"
    assert len(against(np.full(32, 7, np.float32))[1]) == 11
    assert against(golden[:-1]) == (1, ["FAILED: the output has 31 elements, but 32 are expected"])
    assert "output: 5 bytes" in against(np.zeros(5, np.int8))[1][0]
    assert "missing" in verify("missing", "golden", cwd=tmp_path).stderr


def test_verify_result_reads_npy(tmp_path):
    table = np.arange(6, dtype=np.int16).reshape(2, 3)
    np.save(tmp_path / "golden.npy", table.astype(">i2", order="F"))
    for output, status in ((table, 0), (table.reshape(3, 2), 1), (table.view(np.float16), 1)):
        np.save(tmp_path / "output.npy", output)
        assert verify("output.npy", "golden.npy", cwd=tmp_path).returncode == status
    np.save(tmp_path / "golden.npy", np.array([complex(np.nan, 1)], np.complex64))
    for value, status in ((complex(-np.nan, 1), 0), (complex(np.nan, 2), 1)):
        np.save(tmp_path / "output.npy", np.array([value], np.complex64))
        assert verify("output.npy", "golden.npy", cwd=tmp_path).returncode == status


def test_scripts_look_for_a_python_with_numpy(tmp_path):
    (tmp_path / "zero").write_bytes(bytes(4))
    (tmp_path / "python3").write_text(f'#!/bin/sh\nexec {sys.executable} "$@"\n')
    (tmp_path / "python3").chmod(0o755)
    # -S hides the installed packages from this one interpreter.
    command = [sys.executable, "-S", OPERATOR / "scripts" / "verify_result.py", "zero", "zero"]
    assert "PASSED" in call(*command, cwd=tmp_path, env={"PATH": str(tmp_path)}).stdout
    (tmp_path / "numpy.py").write_text("raise ImportError")
    done = call(*command, cwd=tmp_path, env={"PYTHONPATH": str(tmp_path)})
    assert done.returncode == 1 and done.stderr.startswith("error: found no python3 with NumPy")


def test_the_project_names_nothing_from_the_simulator(tmp_path):
    project = shutil.copytree(OPERATOR, tmp_path / "add", ignore=GENERATED)
    files = [path for path in project.rglob("*") if path.is_file()]
    assert len(files) > 10
    assert [path for path in files if re.search("ascsim", path.read_text(), re.I)] == []


@pytest.fixture
def checkout(tmp_path):
    """run.sh and the operator, with a setup that uses the ascsim under test as it stands."""
    root = tmp_path / "checkout"
    shutil.copytree(OPERATOR, root / "ops" / "add", ignore=GENERATED)
    (root / "scripts").mkdir()
    shutil.copy(ROOT / "run.sh", root)
    setup = (ROOT / "scripts" / "setup.sh").read_text()
    skips = "install_packages() { :; }\nbuild_ascsim() { :; }\n"
    (root / "scripts" / "setup.sh").write_text(setup + skips)
    (root / "build").mkdir()
    (root / "build" / "bin").symlink_to(BUILD / "bin")
    return root


def test_run_sh(checkout, tmp_path):
    done = call("./run.sh", cwd=checkout, check=True)
    assert done.stdout.endswith("PASSED: all 4096 float32 elements match\n")

    x = np.arange(6, dtype=np.float16).reshape(2, 3)
    np.save(tmp_path / "my x.npy", x)
    arguments = ["my x.npy", "my x.npy", "-o", "z.npy", "--op", "mul"]
    call("checkout/run.sh", *arguments, cwd=tmp_path, check=True)
    assert_same(np.load(tmp_path / "z.npy"), x * x)
    (tmp_path / "add").symlink_to("checkout/run.sh")
    done = call("sh", "add", "my x.npy", "missing", "-o", "z.npy", cwd=tmp_path)
    assert done.returncode == 1 and "missing: cannot read" in done.stderr
