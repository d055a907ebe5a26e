"""The tutorial's programs run, its pages quote them truly, and what it says of them holds."""

import json
import re
import runpy

from conftest import ASCSIM, ROOT, call

TOOL = runpy.run_path(str(ROOT / "scripts/refresh_tutorial.py"))
STALE = "is out of date: run python3 scripts/refresh_tutorial.py, and read the difference"
MISTAKES = [
    "pipe-race",
    "buffer-overflow",
    "core-race",
    "deadlock",
    "truncated-copy",
    "out-of-bounds",
    "host-race",
    "uninitialized-read",
    "out-of-bounds",
]


def check_findings(page):
    """Each mistake is reported under the rule that its section names. Nothing else is reported."""
    found = []
    for section in re.split(r"^(?=##+ )", page, flags=re.M):
        rules = re.findall(r": (?:error|warning): .* \[([a-z-]+)\]$", section, re.M)
        assert bool(rules) == ("```diff" in section), section
        if rules:
            assert f"`{rules[0]}`" in section
            found.append(rules[0])
    assert found == MISTAKES


def check_predictions(profiles):
    launch = {
        summary.parent.name: json.loads(summary.read_text())["launches"][0]
        for summary in profiles.glob("*/summary.json")
    }
    time = {step: figures["task_us"] for step, figures in launch.items()}
    assert launch["2"]["vector_us"] == launch["2"]["mte2_us"] == launch["2"]["mte3_us"] == 0
    assert time["3"] < time["2"] / 10
    assert time["5"] < 2 * time["3"]
    assert time["6"] < time["6-small"] / 2
    assert time["7"] < 0.9 * time["6"]


def test_the_tutorial_is_true(tmp_path):
    reader = TOOL["Reader"](ASCSIM, tmp_path)
    for path, page in TOOL["refreshed_pages"](reader).items():
        check_findings(page)
        assert path.read_text("utf-8") == page, f"{path.name} {STALE}"
        for program in reader.folder.glob("[0-9][0-9]_*"):
            assert re.search(rf"^\$ .*{program.name}", page, re.M)
    check_predictions(reader.folder / "out")

    # The page only profiles these, and profiling leaves the checker off.
    for step in ("03_three_stages", "05_many_cores", "06_tiling", "07_double_buffer"):
        assert "error" not in reader.run(f"$ ascsim run {step}.asc")

    copies_x = tmp_path / "copies_x"
    copies_x.write_text('#!/bin/sh\ncp "$1" "$3"\n')
    copies_x.chmod(0o755)
    done = call("python3", reader.folder / "10_verify.py", copies_x, env=reader.environment)
    assert done.returncode == 1 and "FAIL at lengths [1, 7," in done.stderr
