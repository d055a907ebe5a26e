"""`ascsim tune`. tests/python/test_launch.py covers `ascsim.tune`."""

import json
import os
import pty
import resource
import signal
import subprocess

import pytest
from conftest import ASCSIM, call, findings_in
from profile_support import series_fixture, summary_in  # noqa: F401


def tuning_in(folder):
    return json.loads((folder / "tuning.json").read_text())


def files_in(folder):
    paths = folder.rglob("*")
    return {str(path.relative_to(folder)): path.is_file() and path.read_bytes() for path in paths}


@pytest.fixture
def tune(series, tmp_path):
    def run(options, words, **more):
        arguments = [*options.split(), "-o", tmp_path, series.program, "--", *words.split()]
        return call(ASCSIM, "tune", *arguments, **more)

    return run


def test_every_combination_is_ranked(tune, series, tmp_path):
    done = tune("--vary TILES=8,2,4 --vary N=1,4 -j3", "blocks={N} floats={TILES}")
    tuning = tuning_in(tmp_path)
    combinations = [{"TILES": tiles, "N": n} for tiles in "824" for n in "14"]
    assert done.returncode == 0 and [run["values"] for run in tuning["runs"]] == combinations
    alone = [series("blocks={N} floats={TILES}".format(**values)) for values in combinations]
    times = [summary_in(folder)["launches"][0]["task_us"] for folder in alone]
    assert [(run["task_us"], run["ok"]) for run in tuning["runs"]] == [(t, True) for t in times]
    assert (tuning["version"], tuning["best"]) == (1, {"TILES": "2", "N": "1"})
    rows = [line.split() for line in done.stdout.splitlines() if " run-" in line]
    assert [row[3] for row in rows] == [f"{time:.2f}" for time in sorted(times)]
    assert "predictions" in done.stdout and "check that it does all the work" in done.stdout
    assert "[6/6]" in done.stderr
    assert files_in(alone[0]).items() <= files_in(tmp_path / "run-1").items()


CAUSES = {
    "race": "[pipe-race]",
    "fault": "[out-of-bounds]",
    "status=3": "status 3: giving up",
    "upload": "launched no kernel",
    "floats=x": "ended by SIGABRT",
}


def test_a_variant_that_fails_never_wins(tune, tmp_path):
    report = tmp_path / "report.json"
    done = tune(f"--vary W={','.join(CAUSES)},floats=50 --report {report}", "{W}")
    tuning = tuning_in(tmp_path)
    assert done.returncode == 0 and tuning["best"] == {"W": "floats=50"}
    for run, cause in zip(tuning["runs"], CAUSES.values()):
        assert (run["ok"], run["task_us"]) == (False, None)
        assert cause in run["cause"] and run["cause"] in done.stdout
    assert {each["rule"] for each in findings_in(report)} == {"pipe-race", "out-of-bounds"}
    assert tune("--vary W=race,fault", "{W}").returncode == 1
    assert tuning_in(tmp_path)["best"] is None
    assert "not checked" in tune("--vary W=race --without-checker", "{W}", check=True).stdout


def test_a_name_that_nothing_fills_gets_a_warning(tune):
    done = tune("--vary N=1", "floats={N} {MODE} {MODE} ${HOME} {1,2}")
    (warning,) = (line for line in done.stderr.splitlines() if "warning" in line)
    assert "{MODE}" in warning


def test_only_chosen_launches_count(tune, tmp_path):
    options, words = "--vary A=9,2 --vary B=1,5 --kernel *half*", "floats={B} halves={A}"
    done = tune(f"{options} --l2=cold", words, check=True)
    (_, halves) = summary_in(tmp_path / "run-3")["launches"]
    assert tuning_in(tmp_path)["runs"][2]["task_us"] == halves["task_us"]
    assert "B makes no difference" in done.stdout and "A makes" not in done.stdout


def test_macros_are_compiled_in(tmp_path):
    (tmp_path / "k.asc").write_text(
        """#if STEPS > 100
        #error too many steps
        #endif
        #include "kernel_operator.h"
        __global__ __vector__ void k() {
          for (int i = 0; i < STEPS; ++i) AscendC::PipeBarrier<PIPE_ALL>();
        }
        extern "C" int aclrtSetDevice(int);
        int main(int, char** words) { aclrtSetDevice(0); k<<<*words[1] - '0'>>>(); }"""
    )
    options = ["-DSTEPS=1", "--vary", "STEPS=101,90,9", "--vary", "N=2,1"]
    call(ASCSIM, "tune", *options, "-o", "out", "k.asc", "--", "{N}", cwd=tmp_path, check=True)
    tuning = tuning_in(tmp_path / "out")
    assert tuning["best"] == {"STEPS": "9", "N": "1"}
    for run in tuning["runs"][:2]:
        assert run["cause"].startswith("it does not compile: k.asc:2")
        assert "too many" in run["cause"]
    for failed in ("out/run-1", "out/run-2/", "out/run-1/summary.json"):
        done = call(ASCSIM, "compare", "out/run-6", failed, cwd=tmp_path)
        assert done.returncode == 2 and "it does not compile: k.asc:2" in done.stderr


def test_values_stay_text(tmp_path):
    values = ["Shape<1,2>", "{B}", '$(touch x) "\x1b[2J', "1<<2", "8>>1"]
    options = ["--vary", "A=" + ",".join(values), "--vary=B=b", "-o", tmp_path]
    done = call(ASCSIM, "tune", *options, "printf", "--", "%s", "{A}{B}", cwd=tmp_path)
    assert [run["values"]["A"] for run in tuning_in(tmp_path)["runs"]] == values
    for number, value in enumerate(values, 1):
        assert (tmp_path / f"run-{number}" / "output.txt").read_text() == value + "b"
    assert "\x1b" not in done.stdout + done.stderr


@pytest.mark.parametrize(
    "options",
    ["", "--vary N", "--vary N=", "--vary N=1,,2", "--vary N=1,1", "--vary 1N=1", "--vary M=1"]
    + [f"--vary N=1 {more}" for more in ("--vary N=2", "-j0", "--soc=None", "--launch=0", "-DX")],
)
def test_bad_options(tune, tmp_path, options):
    done = tune(options, "floats={N}")
    assert done.returncode == 2 and done.stderr and not files_in(tmp_path)


@pytest.mark.parametrize("name", ["tuning.json", "run-1", "run-2/report.html"])
def test_a_stranger_with_one_of_its_names_survives(tune, tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("{}")
    before = files_in(tmp_path)
    done = tune("--vary N=1,2", "floats={N}")
    assert done.returncode == 1 and name in done.stderr and files_in(tmp_path) == before


def test_an_earlier_tuning_is_replaced_whole_or_not_at_all(tune, tmp_path):
    def fill_the_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000,) * 2)

    tune("--vary N=1,2,3", "floats={N}", check=True)
    (tmp_path / "run-2" / "notes.txt").write_text("mine")
    earlier = files_in(tmp_path)
    done = tune("--vary N=4", "floats={N}", preexec_fn=fill_the_disk)
    assert done.returncode == 1 and "cannot write" in done.stderr and files_in(tmp_path) == earlier

    # On a terminal, the bar shows that the first variant has ended. The others never would.
    screen, terminal = pty.openpty()
    command = [ASCSIM, "tune", "--vary", "S=0,900,901", "-j3", "-o", tmp_path, "sleep", "--", "{S}"]
    with subprocess.Popen(command, stderr=terminal) as process:
        os.close(terminal)
        shown = b""
        while b"[##########....................] 1/3" not in shown:
            shown += os.read(screen, 1000)
        process.terminate()
        assert process.wait(timeout=20) == -signal.SIGTERM
    os.close(screen)
    assert files_in(tmp_path) == earlier

    tune("--vary N=4", "floats={N}", check=True)
    left = {name for name in files_in(tmp_path) if not name.startswith("run-1")}
    assert left == {"tuning.json", "run-2", "run-2/notes.txt"}
