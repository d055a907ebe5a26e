"""`ascsim new` writes a project that works, and never harms what is there."""

import sys

import pytest
from conftest import ASCSIM, call, in_toolkit

PYTHON = {"PYTHON": sys.executable}


def new(name, folder, **options):
    return call(ASCSIM, "new", name, cwd=folder, **options)


def texts_in(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_text() for path in files}


def test_the_project_builds_and_its_test_can_pass_and_fail(tmp_path):
    # A keyword is the hardest name for the templates.
    printed = new("and", tmp_path, check=True).stdout
    project = tmp_path / "and"
    assert "not built yet" in call(project / "test.sh").stderr

    steps = [line for line in printed.splitlines() if line.startswith("  ")]
    done = in_toolkit("\n".join(steps), cwd=tmp_path, env=PYTHON, check=True)
    assert done.stderr == ""
    assert "PASS: 1000003 elements" in done.stdout

    without_numpy = tmp_path / "bin" / "python3"
    without_numpy.parent.mkdir()
    without_numpy.write_text('#!/bin/sh\nexec /usr/bin/python3 -S "$@"\n')
    without_numpy.chmod(0o755)
    done = call(project / "test.sh", env={"PATH": f"{without_numpy.parent}:/usr/bin:/bin"})
    assert "PASS: 1000003 elements" in done.stdout or sys.executable != "/usr/bin/python3"
    assert "no NumPy" in call(project / "test.sh", env={"PYTHON": str(without_numpy)}).stderr

    host = project / "build/and_host"
    (tmp_path / "one").write_bytes(bytes(4))
    (tmp_path / "two").write_bytes(bytes(8))
    (tmp_path / "ragged").write_bytes(bytes(5))
    for files, message in [
        ("missing one z", "missing: No such file"),
        ("and one z", "and: Is a directory"),
        ("one ragged z", "ragged: ends inside a float"),
        ("one two z", "differ in length"),
        ("one one no/z", "no/z: No such file"),
    ]:
        done = call(host, *files.split(), cwd=tmp_path)
        assert done.returncode == 1 and message in done.stderr
    assert not (tmp_path / "z").exists()

    script = project / "scripts/gen_data.py"
    script.write_text(script.read_text().replace("return x + y", "return x * y"))
    done = call("ctest", "--output-on-failure", cwd=project / "build", env=PYTHON)
    assert done.returncode != 0 and "FAIL: 1 of 1 elements differ" in done.stdout


@pytest.mark.parametrize(
    "kind, file, right, wrong",
    [
        ("python", "test_and.py", "np.exp(", "np.exp2("),
        ("aclnn", "caller/main.cpp", "return x * kScale", "return x + kScale"),
    ],
)
def test_the_other_kinds_can_pass_and_fail(tmp_path, kind, file, right, wrong):
    printed = call(ASCSIM, "new", "and", "--kind", kind, cwd=tmp_path, check=True).stdout
    steps = [line.replace("python3", sys.executable) for line in printed.splitlines()[2:]]
    assert in_toolkit("\n".join(steps), cwd=tmp_path, check=True).stderr == ""
    test = tmp_path / "and" / file
    test.write_text(test.read_text().replace(right, wrong))
    done = in_toolkit(steps[-1], cwd=tmp_path / "and")
    assert done.returncode == 1 and "FAIL" in done.stdout


@pytest.mark.parametrize(
    "name, snake, camel",
    [
        ("leaky_relu", "leaky_relu", "LeakyRelu"),
        ("LeakyRelu", "leaky_relu", "LeakyRelu"),
        ("leaky--relu/", "leaky_relu", "LeakyRelu"),
        ("a b/conv2D", "conv2d", "Conv2D"),
        ("my_op2", "my_op2", "MyOp2"),
    ],
)
def test_the_name_replaces_every_placeholder(tmp_path, name, snake, camel):
    (tmp_path / "a b").mkdir()
    new(name, tmp_path, check=True)
    texts = texts_in(tmp_path / name)
    assert f"void {snake}_custom(" in texts[f"kernel/{snake}_kernel.asc"]
    assert f"struct {camel}TilingData" in texts[f"include/{snake}_tiling.h"]
    for path, text in texts.items():
        rest = (path + text).replace(snake, "").replace(camel, "").lower()
        assert "my_op" not in rest and "myop" not in rest
        assert "ascsim" not in rest or path in ("README.md", ".clangd")


@pytest.mark.parametrize("name", ["", ".", "..", "/", "2d", "_x", "a b", "a.b", "加法", "x" * 65])
def test_a_bad_name_is_refused(tmp_path, name):
    done = new(name, tmp_path)
    assert done.returncode == 2 and "operator" in done.stderr
    assert list(tmp_path.iterdir()) == []


def test_nothing_is_overwritten(tmp_path):
    (tmp_path / "file").write_text("mine")
    (tmp_path / "empty").mkdir()
    (tmp_path / "full").mkdir()
    (tmp_path / "full/CMakeLists.txt").write_text("mine too")
    (tmp_path / "dangling").symlink_to("nowhere")
    before = sorted(tmp_path.rglob("*")), texts_in(tmp_path)
    for name in ("file", "file/", "empty", "full", "dangling"):
        done = new(name, tmp_path)
        assert done.returncode == 1 and "already exists" in done.stderr
    assert (sorted(tmp_path.rglob("*")), texts_in(tmp_path)) == before


def test_a_failure_leaves_nothing_behind(tmp_path):
    done = new("missing/relu", tmp_path)
    assert done.returncode == 1 and "cannot create missing/relu: No such file" in done.stderr

    # The smaller files fit under this limit, and the kernel does not.
    limited = 'trap "" XFSZ; ulimit -f 2; exec "$0" new relu'
    done = call("bash", "-c", limited, ASCSIM, cwd=tmp_path)
    assert done.returncode == 1 and "cannot create relu: File too large" in done.stderr
    assert list(tmp_path.iterdir()) == []
