"""Profiles of many launches, of several programs, and of both kinds of core."""

import csv
import json
import os
import re

import pytest
from conftest import ASCSIM, call
from profile_support import (  # noqa: F401
    DIFFERENT_300,
    ONE_COLD_AMONG_300,
    series_fixture,
    summary_in,
)


def detailed_in(folder):
    return {each["launch"] for each in summary_in(folder)["launches"] if each.get("detailed")}


def rows_of(folder, name):
    with open(folder / name) as file:
        return list(csv.DictReader(file))


def page_data(folder):
    page = (folder / "report.html").read_text()
    return json.loads(re.search(r'type="application/json">(.*?)</script>', page, re.S)[1])


def test_a_cold_repetition_stands_out(series):
    folder = series(ONE_COLD_AMONG_300)
    launches = summary_in(folder)["launches"]
    cold, warm = launches[210], launches[299]
    assert (cold["l2_hit_rate"], warm["l2_hit_rate"]) == (0, 1)
    assert cold == max(launches, key=lambda each: each["task_us"])
    assert cold["lines"] and cold["detailed"] and warm["like_launch"] == 1
    table = series.done.stdout.split("The slowest launches:\n")[1].split("\n\n")[0].splitlines()
    assert table[1].split()[0] == "211"
    (repeated,) = (row for row in table if "more with the same" in row)
    assert f" {warm['task_us']:.2f} " in repeated and "and 297 more" in repeated


def test_the_slowest_and_the_chosen_get_details(series):
    folder = series(DIFFERENT_300)
    by_time = sorted(summary_in(folder)["launches"], key=lambda each: -each["task_us"])
    slowest = {each["launch"] for each in by_time[:5]}
    assert max(slowest) > 200
    assert slowest <= detailed_in(folder) and not {150, 200, 201} & detailed_in(folder)
    assert len(series.done.stdout.splitlines()) < 50
    chosen = series(DIFFERENT_300 + " halves=1", "--launch=150,200-201", "--kernel", "*<*half>")
    assert slowest | {150, 200, 201, 301} <= detailed_in(chosen)
    assert summary_in(chosen)["chosen"]["launch_count"] == 4
    assert re.findall(r"^launch (\d+):", series.done.stdout, re.M) == ["150", "200", "201", "301"]

    # The second pass starts from a checkpoint, and must find L2 as the first one did.
    launches = summary_in(chosen)["launches"]
    for row in page_data(chosen)["launches"]:
        if "timeline" in row[-1]:
            (core,) = row[-1]["timeline"]["cores"]
            end = max(slices[-2] for slices in core["pipes"].values()) / 1e6
            assert end == pytest.approx(launches[row[0] - 1]["task_us"], abs=1e-3)

    series("floats", "--kernel=thrice")
    assert "no launch matches" in series.done.stderr


def test_any_number_of_launches_fits_in_20_mb(series):
    many = "blocks=48 floats=80 halves=80 floats=79 blocks=1 floats again=30000"
    folder = series(f"{many} upload floats=4000 blocks=2 fault", status=66)
    assert sum(path.stat().st_size for path in folder.iterdir()) < 20e6
    summary = summary_in(folder)
    *plain, slowest, failed = summary["launches"]
    assert len(plain) >= 10_000 and plain[-1]["launch"] == len(plain)
    assert (slowest["launch"], slowest["detailed"]) == (30_005, True)
    assert (failed["launch"], failed["ok"]) == (30_006, False)
    expected = sum(each["task_us"] for each in (*plain, slowest, failed))
    expected += (30_004 - len(plain)) * plain[-1]["task_us"]
    assert summary["all"]["launch_count"] == 30_006
    assert summary["all"]["total_us"] == pytest.approx(expected, rel=1e-3)
    assert re.search(r"launches +30005 +30005", call(ASCSIM, "compare", folder, folder).stdout)


def test_findings_are_part_of_a_profile(series):
    summary = summary_in(series("floats race halves", "--with-checker", status=66))
    assert [each["ok"] for each in summary["launches"]] == [True, False, True]
    (index,) = summary["launches"][1]["findings"]
    assert summary["findings"][index]["rule"] == "pipe-race"
    assert "Do not trust the time of launch 2" in series.done.stdout
    for level, severities in (("off", []), ("warning", ["warning"])):
        summary = summary_in(series("race", "--with-checker", f"--check=pipe-race={level}"))
        assert [each["severity"] for each in summary["findings"]] == severities
        assert summary["launches"][0]["ok"]


def test_each_program_shows_its_own_source(tmp_path):
    for name in ("first", "second"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "main.asc").write_text(
            f"""#include "kernel_operator.h"
            __global__ __vector__ void k() {{ AscendC::PipeBarrier<PIPE_ALL>(); }}  // {name} one
            extern "C" int aclrtSetDevice(int);
            int main() {{ aclrtSetDevice(0); k<<<1, nullptr, nullptr>>>(); }}"""
        )
        flags = ["-O0", "-g1", "--no-pointer-checks", "-o", f"../{name}.bin"]
        call(ASCSIM, "cc", "main.asc", *flags, cwd=tmp_path / name, check=True)
    (tmp_path / "main.asc").write_text("// a stranger")
    os.utime(tmp_path / "second" / "main.asc", (2**32, 2**32))
    script = "./first.bin && ./second.bin"
    call(ASCSIM, "profile", "-o", "out", "sh", "--", "-c", script, cwd=tmp_path, check=True)
    data = page_data(tmp_path / "out")
    for name, row in zip(("first", "second"), data["launches"], strict=True):
        ((_, index, is_newer),) = (file for file in row[-1]["files"] if file[0] == "main.asc")
        assert f"// {name} one" in data["sources"][index] and is_newer == (name == "second")


def test_reports_cover_both_kinds_of_core(series):
    folder = series("blocks=3 product=5 floats")
    mixed, plain = summary_in(folder)["launches"]
    assert mixed["cube_operations"] == 3 * 5 * 2 * 64**3
    assert plain["cube_us"] == plain["mte1_us"] == plain["fixpipe_us"] == 0
    assert [mixed["by_kind"][kind]["cores"] for kind in ("cube", "vector")] == [3, 6]
    (mmad,) = (line for line in mixed["lines"] if line["what"] == "Mmad")
    assert mmad["busy_us"] == pytest.approx(mixed["cube_us"], rel=0.01)
    assert re.search(r"cube core.*MTE1.*\n +M .*FIX.*vector core", series.done.stdout, re.S)

    info = rows_of(folder, "OpBasicInfo.csv")[0]
    assert (info["Op Type"], info["Block Dim"], info["Mix Block Dim"]) == ("mix", "3", "6")
    rows = rows_of(folder, "PipeUtilization.csv")
    assert all(None not in row and None not in row.values() for row in rows)
    cubes = [row for row in rows if row["sub_block_id"] == "cube0"]
    assert len(cubes) == 3 and {row["aiv_time(us)"] for row in cubes} == {"NA"}

    events = json.loads((folder / "trace.json").read_text())["traceEvents"]
    tracks = {e["tid"]: e["args"]["name"] for e in events if e["name"] == "thread_name"}
    for key, pipe in (("cube", "M"), ("mte1", "MTE1"), ("fixpipe", "FIX")):
        busy = mixed[f"{key}_us"]
        assert busy > 0 and busy == mixed["by_kind"]["cube"][f"{key}_us"]
        mean = sum(float(row[f"aic_{key}_time(us)"]) for row in cubes) / 3
        assert mean == pytest.approx(busy, abs=1e-3)
        slices = [e for e in events if e["ph"] == "X" and tracks.get(e["tid"]) == pipe]
        drawn = sum(e["dur"] for e in slices if not e["name"].startswith("wait")) / 3
        assert drawn == pytest.approx(busy, rel=0.05)


def test_every_report_tells_of_unmeasured_costs(series):
    plain = series("floats=40")
    assert "no measurement" not in series.done.stdout
    assert "unmeasured" not in summary_in(plain)["launches"][0]
    # Nobody has published a time for a launch of more blocks than there are cores.
    folder = series("blocks=400 floats")
    (launch,) = summary_in(folder)["launches"]
    assert launch["unmeasured_share"] > 0.2 and "more blocks" in launch["unmeasured"]
    assert launch["unmeasured"] in series.done.stdout
    assert page_data(folder)["launches"][0][-1]["unmeasured"] == launch["unmeasured"]
    told = call(ASCSIM, "compare", plain, folder).stdout
    assert f"In B, {launch['unmeasured_share']:.0%} of the time" in told and "In A" not in told
