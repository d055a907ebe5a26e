"""report.html, in a real browser."""

import html
import json
import os
import re
import shutil

import pytest
from conftest import call
from profile_support import TUNABLE, line_marked, profiler_fixture  # noqa: F401

BROWSER = shutil.which("chromium") or shutil.which("google-chrome")
FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
--disable-component-update --disable-sync --window-size=1400,1000 --dump-dom""".split()


def use(page, tmp_path):
    """Opens a copy of the page, alone in its folder, and gives what drive_page.js saw."""
    driver = (TUNABLE.parent / "drive_page.js").read_text()
    copy = tmp_path / "copy.html"
    copy.write_text(f"{page.read_text()}<script>{driver}</script>")
    sandbox = ["--no-sandbox"] if os.geteuid() == 0 else []
    settings = f"--user-data-dir={tmp_path / 'browser'}"
    dom = call(BROWSER, *FLAGS, *sandbox, settings, copy.as_uri(), check=True).stdout
    return json.loads(html.unescape(re.search(r"<body><pre>(.*)</pre>", dom, re.S)[1]))


@pytest.mark.skipif(BROWSER is None, reason="needs Chromium")
@pytest.mark.parametrize("buffers", [1, 2])
def test_the_page_works(profiler, tmp_path, buffers):
    first, second = profiler.launches(buffers=buffers, adds=4, launches=2)
    seen = use(profiler.folder / "report.html", tmp_path)
    assert seen["time"] == f"{first['task_us']:.4g} µs predicted"
    assert seen["secondTime"] == f"{second['task_us']:.4g} µs predicted"
    assert "predictions" in seen["note"]
    assert (seen["requests"], seen["rooflinePoints"]) == (0, 1)

    assert seen["overlap"] > 0.6 if buffers == 2 else seen["overlap"] < 0.05
    awaited = f"after DataCopy at tunable.asc:{line_marked('LOAD') + 1}"
    assert any(tip.startswith("wait for MTE2") and awaited in tip for tip in seen["tooltips"])
    _, pipe, _, _, calls, number, text = seen["chosen"]
    assert (pipe, calls, int(number)) == ("V", "256", line_marked("ADD")) and "Add(" in text

    whole, half = ([float(n) for n in re.findall(r"[\d.]+", each)] for each in seen["ranges"])
    assert whole == pytest.approx([0, first["task_us"], first["task_us"]], rel=1e-3)
    assert half[1] - half[0] == pytest.approx(first["task_us"] / 2, rel=1e-2)

    markup = TUNABLE.read_text().splitlines()[-1]
    assert "</script>" in markup and markup in seen["source"] and seen["images"] == 0
