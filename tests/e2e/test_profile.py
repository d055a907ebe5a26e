"""`ascsim profile` and `ascsim compare`: options, exit codes and files."""

import csv
import json
import shutil
from collections import defaultdict

import pytest
from conftest import ASCSIM, call
from profile_support import line_marked, profiler_fixture, summary_in  # noqa: F401


def test_reports_a_launch(profiler):
    done = profiler.run()
    assert done.returncode == 0
    summary = summary_in(profiler.folder)
    (launch,) = summary["launches"]
    assert (summary["version"], summary["soc"], summary["calibrated"]) == (1, "Ascend910B1", True)
    assert (launch["kernel"], launch["blocks"]) == ("tunable", 4)
    assert (launch["loaded_bytes"], launch["stored_bytes"]) == (2 * 4 << 18, 4 << 18)
    assert launch["vector_operations"] == 1 << 18
    for pipe in ("vector_us", "scalar_us", "mte2_us", "mte3_us"):
        assert 0 < launch[pipe] < launch["task_us"]
    assert launch["bottleneck"] == "mte2"
    (add,) = (cost for cost in launch["lines"] if cost["line"] == line_marked("ADD"))
    assert (add["pipe"], add["what"], add["calls"]) == ("V", "Add", (1 << 18) // 4096)
    assert add["busy_us"] == pytest.approx(launch["vector_us"], rel=0.01)
    for words in (f"{launch['task_us']:.2f} us", "% busy", "GB/s", "loads (MTE2)", "tunable.asc:"):
        assert words in done.stdout
    texts = {**profiler.files(), "terminal": done.stdout.encode()}
    assert [name for name, text in texts.items() if b"predict" not in text] == []


def test_results_depend_on_neither_threads_nor_addresses_nor_names(profiler):
    settings = {"cores": 50, "launches": 2, "tile": 1024}
    first = profiler.launches("--threads", 1, **settings)
    files = profiler.files()
    profiler.launches("--threads", 3, **settings)
    assert profiler.files() == files
    renamed = profiler.launches(rename=1, **settings)
    assert [launch["task_us"] for launch in renamed] == [launch["task_us"] for launch in first]


def test_the_clock_scales_cores_but_not_hbm(profiler):
    settings = {"cores": 48, "length": 48 << 17}
    fast = profiler.launch(**settings)
    slow = profiler.launch("--clock-mhz", 925, **settings)
    assert slow["vector_us"] == pytest.approx(2 * fast["vector_us"], rel=1e-3)
    assert slow["bottleneck"] == "hbm"
    assert slow["task_us"] == pytest.approx(fast["task_us"], rel=0.1)


def test_l2_lasts_between_launches_unless_cold_or_overwritten(profiler):
    def hit_rates(*options, **settings):
        launches = profiler.launches(*options, launches=2, **settings)
        return [launch["l2_hit_rate"] for launch in launches]

    assert hit_rates() == [0, 1]
    assert hit_rates("--l2", "cold") == [0, 0]
    assert hit_rates(upload=1) == [0, 0]
    assert hit_rates(bypass=1) == [0, 0]


def test_a_chip_without_measurements_says_so(profiler):
    assert "uncalibrated" in profiler.run("--soc", "Ascend910B3").stdout
    summary = summary_in(profiler.folder)
    assert (summary["soc"], summary["calibrated"]) == ("Ascend910B3", False)


def test_exit_codes(profiler):
    failed = profiler.run(status=3)
    assert failed.returncode == 3 and "status 3" in failed.stderr
    faulty = profiler.run(short=1024)
    assert faulty.returncode == 66 and "[out-of-bounds]" in faulty.stderr
    assert not summary_in(profiler.folder)["launches"][0]["completed"]
    assert profiler.run(racy=1, upload=1).returncode == 0
    checked = profiler.run("--with-checker", racy=1, upload=1)
    assert checked.returncode == 66 and "[pipe-race]" in checked.stderr


@pytest.mark.parametrize(
    "options",
    ["--clock-mhz=0", "--clock-mhz=x", "--l2=hot", "--soc=Nothing", "-DTILE=1", "true"]
    + [f"--launch={numbers}" for numbers in ("0", "x", "3-2", "1,", "-1")],
)
def test_bad_options(profiler, options):
    done = profiler.run(options)
    assert done.returncode == 2 and done.stderr
    assert not profiler.folder.exists()


def test_a_script_may_start_several_programs(profiler, tmp_path):
    script = tmp_path / "both.sh"
    script.write_text(f'#!/bin/sh\ncd / && "{profiler.program}" && "{profiler.program}" rename=1\n')
    script.chmod(0o755)
    call(ASCSIM, "profile", "-o", "out", "both.sh", cwd=tmp_path, check=True)
    launches = summary_in(tmp_path / "out")["launches"]
    assert [(each["kernel"], each["l2_hit_rate"]) for each in launches] == [
        ("tunable", 0),
        ("renamed", 0),
    ]


def test_chips_have_the_same_spellings_as_for_run(tmp_path):
    call(ASCSIM, "profile", "--soc=ascend310p", "-o", tmp_path, "true", check=True)
    assert summary_in(tmp_path)["soc"] == "Ascend310P3"


def test_no_launch(profiler):
    assert "launched no kernel" in profiler.run(launches=0).stdout
    profiler.launch()
    files = profiler.files()
    assert profiler.run(launches=0, status=4).returncode == 4
    assert profiler.files() == files


def test_other_files_in_the_folder_survive(profiler):
    profiler.folder.mkdir()
    (profiler.folder / "notes.txt").write_text("mine")
    profiler.launch()
    profiler.launch(cores=2)
    assert (profiler.folder / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize("name", ["summary.json", "report.html", "OpBasicInfo.csv"])
def test_a_stranger_with_a_reports_name_survives(profiler, name):
    profiler.folder.mkdir()
    (profiler.folder / name).write_text("{}")
    done = profiler.run()
    assert done.returncode == 1 and name in done.stderr
    assert profiler.files() == {name: b"{}"}


def test_the_trace_agrees_with_the_summary(profiler):
    launch = profiler.launch(cores=1, buffers=1)
    events = json.loads((profiler.folder / "trace.json").read_text())["traceEvents"]
    names = {e["tid"]: e["args"]["name"] for e in events if e["name"] == "thread_name"}
    pipes = defaultdict(list)
    for event in events:
        if event["ph"] == "X":
            pipes[names.get(event["tid"])].append(event)
    for slices in pipes.values():
        assert all(a["ts"] + a["dur"] <= b["ts"] + 1e-9 for a, b in zip(slices, slices[1:]))
    adds = [event for event in pipes["V"] if event["name"] == "Add"]
    assert len(adds) == (1 << 18) // 4096
    assert sum(event["dur"] for event in adds) == pytest.approx(launch["vector_us"], rel=0.02)
    wait = next(event for event in pipes["MTE3"] if event["name"] == "wait for V")
    assert wait["args"]["detail"].endswith(f"after Add at tunable.asc:{line_marked('ADD')}")


def test_the_tables_have_msprofs_columns(profiler):
    launch = profiler.launch()
    with open(profiler.folder / "OpBasicInfo.csv") as file:
        (info,) = csv.DictReader(file)
    assert (info["Op Name"], info["Block Dim"], info["Current Freq"]) == ("tunable", "4", "1850")
    assert float(info["Task Duration(us)"]) == pytest.approx(launch["task_us"])
    with open(profiler.folder / "PipeUtilization.csv") as file:
        cores = list(csv.DictReader(file))
    assert [(core["block_id"], core["sub_block_id"]) for core in cores] == [
        (str(i), "vector0") for i in range(4)
    ]
    assert all(None not in core and None not in core.values() for core in cores)
    for key in ("vector", "mte2", "mte3", "scalar"):
        column = "vec" if key == "vector" else key
        mean = sum(float(core[f"aiv_{column}_time(us)"]) for core in cores) / 4
        assert mean == pytest.approx(launch[f"{key}_us"], abs=1e-3)


def test_long_runs_stay_small(profiler):
    done = profiler.run(cores=48, tile=64, length=1 << 20, launches=8)
    assert "8 launches" in done.stdout
    assert len(summary_in(profiler.folder)["launches"]) == 8
    assert sum(len(text) for text in profiler.files().values()) < 20e6


def test_compare_fails_on_a_slowdown(profiler, tmp_path):
    fast = profiler.launch()["task_us"]
    before = shutil.move(profiler.folder, tmp_path / "before")
    slow = profiler.launch(buffers=1, rename=1)["task_us"]
    percent = 100 * (slow / fast - 1)
    shown = call(ASCSIM, "compare", before, profiler.folder / "summary.json", check=True).stdout
    for words in ("tunable -> renamed", f"{fast:.2f}", f"{percent:+.1f}%", "predictions"):
        assert words in shown

    def status(first, second, limit):
        return call(ASCSIM, "compare", first, second, "--max-slowdown", limit).returncode

    assert status(before, profiler.folder, percent - 1) == 1
    assert status(before, profiler.folder, percent + 1) == 0
    assert status(profiler.folder, before, 0) == status(before, before, 0) == 0
    assert status(before, before, "nan") == 2
    # Failing early or doing nothing is no way to be fast.
    for settings in ({"short": 1 << 17}, {"launches": 0}):
        profiler.run(**settings)
        assert status(before, profiler.folder, 50) == 1


@pytest.mark.parametrize(
    "damage, message",
    [
        (lambda text: text[:200], "damaged"),
        (lambda text: "[]", "damaged"),
        (lambda text: text.replace('"task_us": ', '"task_us": -'), "task_us"),
        (lambda text: text.replace('"mte2_us"', '"other"'), "mte2_us"),
        (lambda text: text.replace('"completed": true', '"completed": "yes"'), "damaged"),
        (lambda text: text.replace('"version": 1', '"version": 2'), "newer"),
    ],
)
def test_compare_refuses_a_bad_profile(profiler, damage, message):
    profiler.launch()
    summary = profiler.folder / "summary.json"
    summary.write_text(damage(summary.read_text()))
    done = call(ASCSIM, "compare", profiler.folder, profiler.folder)
    assert done.returncode == 2 and message in done.stderr and str(summary) in done.stderr


def test_many_short_blocks_are_bound_by_their_start(tmp_path):
    (tmp_path / "blocks.asc").write_text(
        """#include "acl/acl.h"
        #include "kernel_operator.h"
        __global__ void fill() {
          AscendC::LocalTensor<float> ub(AscendC::TPosition::VECCALC, 0, 4096);
          AscendC::Duplicate(ub, 1.0f, 4096);
        }
        int main() {
          aclrtSetDevice(0);
          fill<<<200, nullptr, nullptr>>>();
        }"""
    )
    call(ASCSIM, "profile", "-o", "profile", "blocks.asc", cwd=tmp_path, check=True)
    (launch,) = summary_in(tmp_path / "profile")["launches"]
    assert launch["bottleneck"] == "launch" and "200 blocks" in launch["explanation"]
