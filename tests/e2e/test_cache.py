"""The compile cache of `ascsim run`. The programs are C, which compiles in no time."""

import os
import shutil
import signal
import subprocess
import time

import pytest
from conftest import ASCSIM, BUILD, call

# Logs each real compilation. While the file `hold` exists, it stops in the middle of linking.
COMPILER = """#!/bin/sh
case " $* " in
*" -c "*) echo >> compilations ;;
*" -lascsim "*) if [ -e hold ]; then g++ "$@"; echo $$ > held; exec sleep 60; fi ;;
esac
exec g++ "$@"
"""


class Project:
    def __init__(self, folder):
        self.folder = folder
        self.programs = folder / "cache" / "ascsim" / "programs"
        (folder / "tmp").mkdir()
        (folder / "value.h").write_text("#define VALUE 1\n")
        (folder / "main.c").write_text('#include "value.h"\nint main() { return VALUE + MORE; }\n')
        (folder / "compiler").write_text(COMPILER)
        (folder / "compiler").chmod(0o755)
        self.env = {
            **os.environ,
            "ASCSIM_CXX": str(folder / "compiler"),
            "TMPDIR": str(folder / "tmp"),
            "XDG_CACHE_HOME": str(folder / "cache"),
        }

    def start(self, more=0, ascsim=ASCSIM):
        command = [ascsim, "run", "main.c", f"-DMORE={more}"]
        return subprocess.Popen(command, cwd=self.folder, env=self.env)

    def run(self, *arguments, **options):
        """The exit code, and how many compilations there have been."""
        status = self.start(*arguments, **options).wait()
        return status, len((self.folder / "compilations").read_text())

    def start_and_hold(self):
        """The run, and the id of its linker."""
        (self.folder / "hold").touch()
        run, held = self.start(), self.folder / "held"
        while not (held.exists() and held.read_text()):
            assert run.poll() is None
            time.sleep(0.01)
        (self.folder / "hold").unlink()
        return run, int(held.read_text())

    def scratch_folders(self):
        return list(self.folder.rglob("ascsim-scratch-*"))


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


def make_old(paths, seconds=3600):
    for path in paths:
        os.utime(path, (time.time() - seconds,) * 2)


def rewrite_unnoticed(path, contents):
    before = path.stat()
    path.write_bytes(contents)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def test_a_header_a_flag_or_the_compiler_makes_a_new_entry(project):
    assert [project.run(), project.run()] == [(1, 1), (1, 1)]
    rewrite_unnoticed(project.folder / "value.h", b"#define VALUE 2\n")
    assert [project.run(), project.run(10), project.run()] == [(2, 2), (12, 3), (2, 3)]
    rewrite_unnoticed(project.folder / "compiler", COMPILER.replace("60", "61").encode())
    assert project.run() == (2, 4)
    assert project.programs.parent.stat().st_mode & 0o077 == 0


def test_a_new_ascsim_makes_a_new_entry(project):
    for folder in ["bin", "lib"]:
        shutil.copytree(BUILD / folder, project.folder / folder, symlinks=True)
    ascsim = project.folder / "bin" / "ascsim"
    assert [project.run(ascsim=ascsim), project.run(ascsim=ascsim)] == [(1, 1), (1, 1)]
    library = project.folder / "lib" / "ascsim" / "toolkit" / "lib64" / "libascsim.so"
    for count, changed in enumerate([ascsim, library], 2):
        rewrite_unnoticed(changed, changed.read_bytes())
        assert project.run(ascsim=ascsim) == (1, count)


def test_racing_runs_each_get_their_own_program(project):
    runs = [project.start(more) for more in (0, 0, 0, 5, 5)]
    assert [run.wait() for run in runs] == [1, 1, 1, 6, 6]
    assert len(list(project.programs.iterdir())) == 2


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_leaves_nothing(project, stop):
    earlier = signal.signal(stop, signal.SIG_DFL)  # A background job inherits it as ignored.
    run, _ = project.start_and_hold()
    signal.signal(stop, earlier)
    assert project.scratch_folders()
    run.send_signal(stop)
    assert run.wait(timeout=20) == -stop
    assert not project.scratch_folders() and not list(project.programs.iterdir())


def test_a_killed_run_is_cleaned_up_but_a_slow_one_is_not(project):
    run, linker = project.start_and_hold()
    left = project.scratch_folders()
    make_old(left)
    assert project.run(1)[0] == 2 and project.scratch_folders() == left
    run.kill()
    run.wait()
    os.kill(linker, signal.SIGKILL)
    assert project.run() == (1, 3) and not project.scratch_folders()


def test_the_least_recently_used_entries_go_first(project):
    project.env["ASCSIM_CACHE_MIB"] = "1"
    project.run()
    (reused,) = project.programs.iterdir()
    older, newer = project.programs / "older", project.programs / "newer"
    for age, entry in enumerate([newer, older], 1):
        entry.write_bytes(bytes(600_000))
        make_old([entry], 1000 * age)
    make_old([reused], 9000)
    assert [project.run(), project.run(1)] == [(1, 1), (2, 2)]
    assert (reused.exists(), newer.exists(), older.exists()) == (True, True, False)


@pytest.mark.parametrize("home", [None, "/proc"])
def test_works_without_a_writable_home(project, home):
    for name in ["XDG_CACHE_HOME", "HOME"]:
        project.env.pop(name, None)
    project.env.update({"HOME": home} if home else {})
    assert [project.run(), project.run()] == [(1, 1), (1, 1)]
    assert (project.folder / "tmp" / f"ascsim-{os.geteuid()}").stat().st_mode & 0o077 == 0


def test_a_planted_link_is_not_followed(project):
    (project.folder / "theirs").mkdir()
    (project.folder / "tmp" / f"ascsim-{os.geteuid()}").symlink_to(project.folder / "theirs")
    env = {**project.env, "XDG_CACHE_HOME": "/proc"}
    done = call(ASCSIM, "run", "main.c", cwd=project.folder, env=env)
    assert done.returncode == 1 and "XDG_CACHE_HOME" in done.stderr
    assert not list((project.folder / "theirs").iterdir())
