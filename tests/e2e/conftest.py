"""End-to-end tests drive the built `ascsim` command, as users do."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("ASCSIM_BUILD_DIR", ROOT / "build")).resolve()
ASCSIM = BUILD / "bin" / "ascsim"
SETTINGS = ("ASCSIM_", "ASCEND_", "GITHUB_")
PYTHON_LAUNCH = """
import ascsim, numpy, pathlib
pathlib.Path("k.asc").write_text("__global__ __aicore__ void k(int* out) { *out = 7; }")
out = numpy.zeros(1, "i4")
ascsim.load("k.asc").k[1](out)
print(out)
"""


def call(*command, env=None, check=False, timeout=300, **options):
    """Runs a command and captures its output. `env` adds to the environment."""
    done = subprocess.run(
        [str(part) for part in command],
        env={**os.environ, **(env or {})},
        capture_output=True,
        text=True,
        errors="replace",
        timeout=timeout,
        **options,
    )
    assert not check or done.returncode == 0, done.stdout + done.stderr
    return done


def in_toolkit(script, ascsim=ASCSIM, **options):
    """Runs shell lines after `eval "$(ascsim env)"`."""
    setup = f'eval "$({shlex.quote(str(ascsim))} env)"'
    return call("bash", "-euc", f"{setup}\n{script}", **options)


def run_pytest(*arguments, python=sys.executable, **options):
    """Runs a user's pytest after `eval "$(ascsim env)"`."""
    command = [python, "-m", "pytest", "-q", "-p", "no:cacheprovider", *arguments]
    return in_toolkit(shlex.join(map(str, command)), **options)


def findings_in(report):
    document = json.loads(Path(report).read_text())
    assert document["version"] == 1
    return document["findings"]


@pytest.fixture(autouse=True, scope="session")
def private_environment(tmp_path_factory):
    for name in [name for name in os.environ if name.startswith(SETTINGS)]:
        del os.environ[name]
    os.environ["XDG_CACHE_HOME"] = str(tmp_path_factory.mktemp("cache"))
    os.environ["XDG_DATA_HOME"] = str(tmp_path_factory.mktemp("data"))
