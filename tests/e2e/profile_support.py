"""What the profiler's tests share."""

import fcntl
import json
import os
import tempfile
from pathlib import Path

import pytest
from conftest import ASCSIM, call

TUNABLE = Path(__file__).parent / "profile" / "tunable.asc"
SERIES = TUNABLE.with_name("series.asc")


def build_once(source, tmp_path_factory, *flags):
    """Compiles a program once for all test files and workers."""
    base = tmp_path_factory.getbasetemp()
    program = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / source.stem
    with open(f"{program}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not program.exists():
            call(ASCSIM, "cc", "-O1", "-g0", *flags, source, "-o", program, check=True)
    return program


def summary_in(folder):
    return json.loads((folder / "summary.json").read_text())


def line_marked(mark, source=TUNABLE):
    lines = source.read_text().splitlines()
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


class Series:
    """Profiles series.asc, each time into a new folder."""

    def __init__(self, program, base):
        self.program = program
        self.base = base

    def __call__(self, words, *options, status=0):
        folder = Path(tempfile.mkdtemp(dir=self.base))
        command = [ASCSIM, "profile", *options, "-o", folder, self.program, "--", *words.split()]
        self.done = call(*command)
        assert self.done.returncode == status, self.done.stderr
        return folder


@pytest.fixture(name="series", scope="module")
def series_fixture(tmp_path_factory):
    return Series(build_once(SERIES, tmp_path_factory), tmp_path_factory.mktemp("series"))


# Launches 2 to 300 do the same work, but launch 211 finds all its input outside L2.
ONE_COLD_AMONG_300 = "blocks=16 floats=2 blocks=8 halves=4 again=208 upload again=90"
# From 1 to 300 tiles, in an order that scatters the slowest.
DIFFERENT_300 = " ".join(["blocks=1", *(f"floats={i * 37 % 300 + 1}" for i in range(1, 301))])
