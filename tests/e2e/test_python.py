"""`import ascsim`, its pytest plugin, and its installation by pip."""

import re
import sys

import pytest
from conftest import ASCSIM, BUILD, PYTHON_LAUNCH, ROOT, call, in_toolkit, run_pytest

CASES = ROOT / "tests" / "python"


def in_python(script, **options):
    env = {"PYTHON": sys.executable, "SCRIPT": script}
    in_toolkit('"$PYTHON" -c "$SCRIPT"', env=env, check=True, **options)


def test_loading_and_launching():
    done = run_pytest(CASES / "test_launch.py", "-Werror::ascsim.KernelWarning")
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_finding_fails_the_test_that_caused_it(tmp_path):
    env = {"KERNEL_LIBRARY": str(tmp_path / "kernels.so")}
    flags = ["-O0", "--no-pointer-checks", "-shared", "-o", env["KERNEL_LIBRARY"]]
    call(ASCSIM, "cc", CASES / "kernels.asc", *flags, check=True)
    github = {**env, "GITHUB_ACTIONS": "true", "GITHUB_WORKSPACE": str(ROOT)}
    for options in ([], ["-n2"]):
        done = run_pytest(CASES / "plugin_cases.py", "-rA", *options, env=github)
        assert sorted(re.findall(r"^::(.*?)::.*%0A  fix: ", done.stdout, re.M)) == [
            f"{severity} file=tests/python/kernels.asc,line=22,title=pipe-race"
            for severity in ("error", "warning")
        ]
        ends = re.findall(r"^([A-Z]+) \S*::test_([a-z]+)", done.stdout, re.M)
        assert len(ends) == 9 and all(end.lower() == name for end, name in ends), done.stdout
        for title in ("test_failed[1] __", "ERROR at setup of test_error __", "findings call --"):
            after = done.stdout.split(title)[1].splitlines()
            assert any(line.endswith("[pipe-race]") for line in after[1:4]), done.stdout
        assert done.returncode == 1 and "KernelWarning: " in done.stdout
    expected = run_pytest(CASES / "plugin_cases.py", "-k", "passed or xfail", env=env)
    assert expected.returncode == 0
    (tmp_path / "test_import.py").write_text("import plugin_cases\nplugin_cases.launch(False)\n")
    imported = run_pytest(tmp_path, env={**env, "PYTHONPATH": str(CASES)})
    assert "ERROR collecting" in imported.stdout and "[pipe-race]" in imported.stdout
    fatal = run_pytest(tmp_path, env={**env, "PYTHONPATH": str(CASES), "ASCSIM_THREADS": "none"})
    assert fatal.returncode == 2 and "ASCSIM_THREADS='none'" in fatal.stderr


def test_the_plugin_needs_no_numpy():
    in_python("import sys; sys.modules['numpy'] = None; import ascsim.pytest_plugin")


def test_pip_installs_the_checkout(tmp_path):
    pytest.importorskip("pip")
    python = tmp_path / "venv" / "bin" / "python"
    options = ["--system-site-packages", "--without-pip"]
    call(sys.executable, "-m", "venv", *options, tmp_path / "venv", check=True)
    env = {"ASCSIM_BUILD_DIR": str(BUILD)}
    call(python, "-m", "pip", "install", "--no-index", ROOT, env=env, check=True)
    assert call(python, "-c", PYTHON_LAUNCH, cwd=tmp_path, check=True).stdout == "[7]\n"
    assert str(BUILD) not in call(python.with_name("ascsim"), "env", check=True).stdout
    assert call(python, "-c", "import torch_npu", cwd=tmp_path).returncode == 1


def test_the_examples_in_the_docs_run():
    for page in ("README.md", "README.zh.md", "docs/python.md"):
        blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.S)
        assert "assert" in blocks[0]
        in_python("".join(blocks), cwd=ROOT)
