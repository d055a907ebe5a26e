"""Findings survive forks, scripts and unloaded libraries, and users' files survive ascsim."""

import json
import os
import resource
import shlex
import signal
import subprocess
import sys
import urllib.parse
from pathlib import Path

import pytest
from conftest import ASCSIM, ROOT, call, findings_in

SOURCE = ROOT / "tests" / "e2e" / "machine" / "family.asc"
COMMENT = "每个核都写同一段内存"
HEAD = """import ctypes, os, sys
library = ctypes.CDLL(os.environ["FAMILY"])
library.Launch.restype = ctypes.c_void_p
def launch(blocks):
    library.Launch(blocks)
    library.aclrtSynchronizeDevice()
"""


@pytest.fixture(scope="module", autouse=True)
def library(tmp_path_factory):
    """Its source is saved as GBK, and its flags are those of the vendor's guide."""
    folder = tmp_path_factory.mktemp("family")
    (folder / "核 family.asc").write_text(SOURCE.read_text(), encoding="gbk")
    flags = ("--sanitizer", "-lineinfo", "--gcc-toolchain=/usr", "-fno-gnu-unique", "-O0")
    built = folder / "family.so"
    call(ASCSIM, "cc", "-shared", *flags, folder / "核 family.asc", "-o", built, check=True)
    os.environ["FAMILY"] = str(built)
    yield built
    del os.environ["FAMILY"]


def python(code):
    return [sys.executable, "-Sc", HEAD + code]


def run(*options, code, **more):
    program, *arguments = python(code)
    return call(ASCSIM, *options, program, "--", *arguments, **more)


def counts(report):
    return {finding["rule"]: finding["count"] for finding in findings_in(report)}


RACY, CLEAN = (shlex.join(python(f"launch({blocks})")) for blocks in (2, 1))


@pytest.mark.parametrize(
    "script, status, races",
    [
        (f"{RACY}; {CLEAN}", 66, 1),
        (f"cd /; {RACY} & {RACY}; wait; exit 3", 3, 2),
        (f"(sleep 0.2; {RACY}) &", 66, 1),
        (f"{RACY}; kill -ABRT $$", -signal.SIGABRT, 1),
        (f"{shlex.quote(str(ASCSIM))} run --report inner.json sh -- -c {shlex.quote(RACY)}", 66, 1),
        (CLEAN, 0, 0),
    ],
    ids=["in turn", "at once", "left behind", "crash", "nested", "clean"],
)
def test_one_report_and_one_exit_code_cover_a_script(tmp_path, script, status, races):
    (tmp_path / "test.sh").write_text("ulimit -c 0\n" + script)
    done = call(ASCSIM, "run", "--report", "all.json", "test.sh", cwd=tmp_path)
    assert done.returncode == status, done.stderr
    for report in tmp_path.glob("*.json"):
        assert counts(report) == ({"core-race": races} if races else {})
    assert (tmp_path / "all.json").exists() and (COMMENT in done.stderr) == (races != 0)


FORK = "if os.fork() == 0:\n    {}\n    os._exit(0)\nos.wait()\n"
SPAWN = f"import subprocess; subprocess.run({python('launch(2); launch(2)')})"


@pytest.mark.parametrize(
    "code, status",
    [
        (FORK.format("launch(2); launch(2)"), 66),
        ("launch(2)\n" + FORK.format("launch(2); sys.exit()"), 66),
        (FORK.format("launch(2); os.fork() or (launch(2), os._exit(0)); os.wait()"), 66),
        (SPAWN, 66),
        (FORK.format("launch(2); launch(2); library.ascsim_take_findings()"), 0),
        (FORK.format("launch(2); launch(2)") + "library.ascsim_take_findings()", 0),
    ],
    ids=["child", "both", "grandchild", "spawned", "child takes", "parent takes"],
)
def test_a_program_answers_for_its_children(tmp_path, code, status):
    report = tmp_path / "report.json"
    assert call(*python(code), env={"ASCSIM_REPORT": str(report)}).returncode == status
    assert counts(report) == {"core-race": 2}
    assert run("run", code=code).returncode == status


def test_a_childs_finding_arrives_whole(tmp_path):
    for name, code in (("own", "launch(2)"), ("child", FORK.format("launch(2)"))):
        call(*python(code), env={"ASCSIM_REPORT": str(tmp_path / name)})
    assert findings_in(tmp_path / "own") == findings_in(tmp_path / "child") != []


def test_each_process_can_have_its_own_report(tmp_path):
    code = FORK.format("launch(2); print(os.getpid(), flush=True)") + "print(os.getpid())"
    done = run("run", "--report", tmp_path / "%p.json", code=code)
    assert sorted(path.stem for path in tmp_path.iterdir()) == sorted(done.stdout.split())
    assert counts(tmp_path / f"{done.stdout.split()[0]}.json") == {"core-race": 1}


def test_sarif(library, tmp_path):
    report = tmp_path / "findings.sarif"
    for blocks in (1, 2):
        run("run", "--report", report, code=f"launch({blocks})")
    log = json.loads(report.read_text())
    (only,) = log["runs"]
    (result,) = only["results"]
    assert log["version"] == "2.1.0" and only["tool"]["driver"]["rules"] == [{"id": "core-race"}]
    assert (result["ruleId"], result["level"]) == ("core-race", "error")
    place = result["locations"][0]["physicalLocation"]
    assert place["artifactLocation"]["uri"] == (library.parent / "核 family.asc").as_uri()
    assert COMMENT in SOURCE.read_text().splitlines()[place["region"]["startLine"] - 1]


def test_github_gets_each_annotation_once(library):
    env = {"GITHUB_ACTIONS": "true", "GITHUB_WORKSPACE": str(library.parents[1])}
    line = next(n for n, text in enumerate(SOURCE.read_text().split("\n"), 1) if COMMENT in text)
    head = f"::error file={library.parent.name}/核 family.asc,line={line},title=core-race::"
    forking = FORK.format("launch(2)")
    for done in (run("run", code=forking, env=env), call(*python("launch(2)"), env=env)):
        (annotation,) = [each for each in done.stderr.splitlines() if each.startswith("::")]
        assert annotation.startswith(head) and "[core-race]%0A" in annotation
        assert urllib.parse.unquote(annotation[len(head) :]) in done.stderr
    assert "::error" not in call(*python("launch(2)")).stderr


@pytest.mark.parametrize("text", ["int main() {}", '{"version": 1}'])
def test_no_source_is_overwritten(tmp_path, text):
    source = tmp_path / "main.asc"
    source.write_text(text)
    for done in (
        call(ASCSIM, "run", "--report", source, source),
        call(ASCSIM, "cc", SOURCE, "-o", source),
        call(*python(""), env={"ASCSIM_REPORT": str(source)}),
    ):
        assert done.returncode == 2 and "main.asc" in done.stderr
    assert source.read_text() == text


def test_findings_name_the_lines_of_an_unloaded_library():
    done = call(
        *python(
            """import _ctypes
runtime, memory = ctypes.CDLL("libascsim.so"), ctypes.c_void_p(library.Launch(1))
_ctypes.dlclose(library._handle)
assert "family.so" not in open("/proc/self/maps").read()
runtime.aclrtFree(memory)"""
        )
    )
    assert done.returncode == 66, done.stderr
    assert "kernel fill" in done.stderr and "allocation from 核 family.asc" in done.stderr
    assert COMMENT in done.stderr and "fill<<<" in done.stderr


def test_a_fork_waits_for_another_threads_launch():
    code = """import threading
stop = threading.Event()
def loop():
    while not stop.is_set(): library.Launch(1)
thread = threading.Thread(target=loop)
thread.start()
for _ in range(10):
    if os.fork() == 0:
        launch(1)
        os._exit(0)
    assert os.wait()[1] == 0
stop.set()"""
    call(*python(code), check=True, timeout=60)


def test_there_can_be_more_allocations_than_mappings(tmp_path):
    report = tmp_path / "report.json"
    done = call(*python("print(library.Crowd(70000))"), env={"ASCSIM_REPORT": str(report)})
    assert (done.stdout, counts(report)) == ("0\n", {"out-of-bounds": 1})


def test_an_earlier_profile_is_replaced_whole_or_not_at_all(tmp_path):
    def files():
        return {path.name: path.read_bytes() for path in tmp_path.iterdir()}

    def fill_the_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(earlier["report.html"]) - 1,) * 2)

    run("profile", "-o", tmp_path, code="launch(1)", check=True)
    earlier = files()
    assert COMMENT in earlier["report.html"].decode()
    done = run("profile", "-o", tmp_path, code="launch(2)", preexec_fn=fill_the_disk)
    assert done.returncode == 1 and "cannot write" in done.stderr
    assert files() == earlier

    # The prediction waits for ever at a recording that is a pipe.
    script = 'mkfifo "$ASCSIM_RECORDING/0.steps"; echo "$ASCSIM_RECORDING"'
    command = [ASCSIM, "profile", "-o", tmp_path, "sh", "--", "-c", script]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        recording = Path(process.stdout.readline().strip())
        with open(recording / "0.steps", "w"):
            process.terminate()
            assert process.wait(timeout=20) == -signal.SIGTERM
    assert files() == earlier and not recording.exists()
