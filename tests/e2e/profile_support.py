"""What the profiler's tests share."""

import fcntl
import json
import os
from pathlib import Path

import pytest
from conftest import ASCSIM, call

TUNABLE = Path(__file__).parent / "profile" / "tunable.asc"


def build_once(source, tmp_path_factory):
    """Compiles a program once for all test files and workers."""
    base = tmp_path_factory.getbasetemp()
    program = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / source.stem
    with open(f"{program}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not program.exists():
            call(ASCSIM, "cc", "-O1", "-g0", source, "-o", program, check=True)
    return program


def summary_in(folder):
    return json.loads((folder / "summary.json").read_text())


def line_marked(mark):
    lines = TUNABLE.read_text().splitlines()
    return 1 + next(i for i, line in enumerate(lines) if line.endswith(f"// {mark}"))


class Profiler:
    """Profiles the tunable Add. Keywords are its settings."""

    def __init__(self, program, folder):
        self.program = program
        self.folder = folder

    def run(self, *options, **settings):
        words = [f"{name}={value}" for name, value in settings.items()]
        return call(ASCSIM, "profile", *options, "-o", self.folder, self.program, "--", *words)

    def launches(self, *options, **settings):
        done = self.run(*options, **settings)
        assert done.returncode == 0, done.stderr
        return summary_in(self.folder)["launches"]

    def launch(self, *options, **settings):
        (only,) = self.launches(*options, **settings)
        return only

    def files(self):
        return {path.name: path.read_bytes() for path in self.folder.iterdir()}


@pytest.fixture(name="profiler")
def profiler_fixture(tmp_path_factory, tmp_path):
    return Profiler(build_once(TUNABLE, tmp_path_factory), tmp_path / "profile")
