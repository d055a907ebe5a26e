"""Version 1 of each format that users store, against samples that never change."""

import json
import shutil
from pathlib import Path

from conftest import ASCSIM, ROOT, call
from profile_support import profiler_fixture, series_fixture, summary_in  # noqa: F401

STORED = Path(__file__).parent / "stored"


def fields_of(value, path=""):
    """Every field's place and type. A later version may only add to these."""
    if isinstance(value, dict):
        return {each for key in value for each in fields_of(value[key], f"{path}.{key}")}
    if isinstance(value, list):
        return {each for item in value for each in fields_of(item, f"{path}[]")}
    return {(path, type(value).__name__)}


def test_a_report_has_all_that_version_1_had(tmp_path):
    source, report = ROOT / "tests" / "cases" / "compute_before_load.asc", tmp_path / "report.json"
    call(ASCSIM, "run", "--report", report, "-DBUG", source)
    written = json.loads(report.read_text())
    stored = json.loads((STORED / "findings_v1.json").read_text())
    assert written["version"] == 1 and fields_of(stored) <= fields_of(written)
    for key in ("rule", "severity", "kernel"):
        assert written["findings"][0][key] == stored["findings"][0][key]


def test_a_profile_of_version_1_opens_and_a_new_one_has_all_its_fields(profiler, tmp_path):
    old = tmp_path / "old"
    old.mkdir()
    shutil.copy(STORED / "profile_v1.json", old / "summary.json")
    profiler.launch(buffers=1)
    assert fields_of(summary_in(old)) <= fields_of(summary_in(profiler.folder))
    shown = call(ASCSIM, "compare", old, profiler.folder, check=True).stdout
    assert "add_custom -> tunable" in shown and "7.49" in shown


def test_a_tuning_of_version_1_opens_and_a_new_one_has_all_its_fields(series, tmp_path):
    written = Path(shutil.copy(STORED / "tuning_v1.json", tmp_path / "tuning.json"))
    stored = json.loads(written.read_text())
    assert "launched no kernel" in call(ASCSIM, "compare", *[tmp_path / "run-3"] * 2).stderr
    vary = ("--vary", "W=floats=2,floats=4,upload")
    call(ASCSIM, "tune", *vary, "-o", tmp_path, series.program, "--", "{W}", check=True)
    assert fields_of(stored) <= fields_of(json.loads(written.read_text()))
