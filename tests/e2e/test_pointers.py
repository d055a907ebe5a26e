"""Accesses through raw pointers are checked like GetValue and SetValue."""

import re

import pytest
from conftest import ASCSIM, ROOT, call, findings_in

SOURCE = ROOT / "tests" / "e2e" / "machine" / "pointers.asc"
LINES = SOURCE.read_text().splitlines()
MARKS = [
    (int(what), rule, number)
    for number, text in enumerate(LINES, 1)
    for what, rule in re.findall(r"(\d+) ([a-z-]+)", text.partition("<-")[2])
]


def run(program, what, tmp_path, **settings):
    report = tmp_path / "report.json"
    settings["ASCSIM_CHECKS"] = "not-on-device=off"  # The kernel calls memcpy on purpose.
    done = call(program, what, env={"ASCSIM_REPORT": str(report), **settings})
    return done, findings_in(report)


@pytest.mark.parametrize("compiler", ["g++", "clang++-14"])
def test_raw_pointers(compiler, tmp_path):
    program = tmp_path / "pointers"
    built = call(ASCSIM, "cc", SOURCE, "-o", program, env={"ASCSIM_CXX": compiler}, check=True)
    assert "hooks" not in built.stderr
    for what, printed in ((0, "7 0\n"), (10, "9 1\n"), (12, "2 1\n")):
        for settings in ({"ASCSIM_THREADS": "1"}, {"ASCSIM_THREADS": "2"}, {"ASCSIM_FAST": "1"}):
            done, findings = run(program, what, tmp_path, **settings)
            assert (done.stdout, findings) == (printed, [])

    assert len(MARKS) == 10
    for what, rule, line in MARKS:
        done, (finding,) = run(program, what, tmp_path)
        assert (done.returncode, finding["rule"]) == (66, rule), what
        assert line in [site["line"] for site in finding["sites"]], what
        assert finding["kernel"] == "uses<int, 64>"

    for what, words in ((13, "the bytes are equal"), (14, "a raw pointer writes")):
        done, (finding,) = run(program, what, tmp_path)
        assert (done.returncode, finding["severity"]) == (0, "warning")
        assert words in finding["message"]

    # A finding inside a helper names the call of that helper, and the kernel's argument.
    done, (finding,) = run(program, 9, tmp_path)
    assert ["what == 9" in LINES[call["line"] - 1] for call in finding["stack"]] == [True]
    assert "called from" in done.stderr and "(argument `data`)" in finding["message"]
