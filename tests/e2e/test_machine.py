"""However a kernel ends, its output and findings survive. And a caller can own the process."""

import json
import os
import signal
import subprocess

import pytest
from conftest import ASCSIM, ROOT, call, findings_in

FOLDER = ROOT / "tests" / "e2e" / "machine"
WAYS = "kExit kExitWith3 kThrow kAssert kLargeFrame kWraps kCallsNothing kBounded".split()


def line_of(way):
    lines = (FOLDER / "endings.asc").read_text().splitlines()
    marked = [n for n, text in enumerate(lines, 1) if way in text.partition("<-")[2].split()]
    return marked[0] if marked else None


@pytest.fixture(scope="module")
def endings(tmp_path_factory):
    program = tmp_path_factory.mktemp("endings") / "endings"
    call(ASCSIM, "cc", FOLDER / "endings.asc", "-o", program, check=True)
    return program


@pytest.mark.parametrize(
    "way, code, rule",
    [
        ("kExit", 66, "not-on-device"),
        ("kExitWith3", 3, "not-on-device"),
        ("kThrow", 66, "assertion"),
        ("kAssert", 66, "assertion"),
        ("kLargeFrame", 66, "buffer-overflow"),
        ("kWraps", 66, "timeout"),
        ("kCallsNothing", 66, "timeout"),
    ],
)
@pytest.mark.parametrize("threads", "13")
def test_output_and_findings_survive(endings, tmp_path, way, code, rule, threads):
    report = tmp_path / "report.json"
    settings = {"ASCSIM_REPORT": str(report), "ASCSIM_THREADS": threads}
    settings["ASCSIM_TIMEOUT"] = "0.5" if rule == "timeout" else "0"
    blocks = 1 if way == "kCallsNothing" else 3
    done = call(endings, WAYS.index(way), blocks, env=settings)
    assert done.returncode == code
    assert done.stdout == "".join(f"block {block}\n" for block in range(blocks))
    race, ending = findings_in(report)
    assert (race["rule"], ending["rule"], ending["kernel"]) == ("pipe-race", rule, "ends")
    assert line_of(way) in (None, ending["sites"][0]["line"])


@pytest.mark.parametrize("fast", "01")
def test_a_bounded_loop_that_rereads_gm_ends(endings, fast):
    settings = {"ASCSIM_FAST": fast, "ASCSIM_CHECKS": "pipe-race=off"}
    done = call(endings, WAYS.index("kBounded"), 4, env=settings)
    assert (done.returncode, done.stdout.count("sum 0\n"), done.stderr) == (0, 4, "")


@pytest.mark.parametrize("sent, name", [(signal.SIGINT, "Ctrl-C"), (signal.SIGTERM, "SIGTERM")])
def test_output_shows_as_it_goes_and_an_interrupt_is_reported(endings, sent, name):
    with subprocess.Popen(
        [endings, str(WAYS.index("kWraps")), "1"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        env={**os.environ, "ASCSIM_TIMEOUT": "60"},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert process.stdout.readline() == "block 0\n"
        process.send_signal(sent)
        assert f"by {name} [timeout]" in process.stderr.read()
    assert process.returncode == -sent


def test_the_c_interface(tmp_path):
    report, folder = tmp_path / "report.json", tmp_path / "profile"
    done = call(ASCSIM, "run", "--report", report, FOLDER / "embedded.asc", "--", folder)
    assert (done.returncode, done.stderr) == (0, "")
    said = json.loads(done.stdout)
    assert "no option called 'speed'" in said["unknown"] and "seconds" in said["bad value"]
    assert (said["adopt"], said["release"]) == ("", "") and "already" in said["adopt twice"]
    assert [finding["rule"] for finding in said["overrun"]["findings"]] == ["out-of-bounds"]
    assert said["overrun again"] == said["overrun"]
    assert said["clean"]["findings"] == [] and said["last word"] == 3 + 2
    assert [finding["count"] for finding in findings_in(report)] == [8]
    # Observers only read, so the checker cannot change a profile, even of a polling loop.
    assert said["fast profile"] == said["checked profile"]
    assert said["fast profile"] == json.loads((folder / "summary.json").read_text())
    assert said["fast profile"]["launches"][0]["task_us"] > 0
