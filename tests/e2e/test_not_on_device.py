"""Code that only builds here keeps building, with a warning on its line."""

import pytest
from conftest import ASCSIM, ROOT, call, findings_in

SOURCE = ROOT / "tests" / "e2e" / "machine" / "refused.asc"


@pytest.mark.parametrize("compiler", ["g++", "clang++-14"])
def test_exactly_the_marked_lines_get_a_warning(tmp_path, compiler):
    lines = enumerate(SOURCE.read_text().splitlines(), 1)
    marked = {number: line.split("// <- ")[1] for number, line in lines if "// <- " in line}
    program, report = tmp_path / "refused", tmp_path / "report.json"
    command = (ASCSIM, "cc", "--no-pointer-checks", SOURCE, "-o", program)
    built = call(*command, env={"ASCSIM_CXX": compiler}, check=True)
    call(program, env={"ASCSIM_REPORT": str(report)}, check=True)

    findings = findings_in(report)
    assert sorted(finding["sites"][0]["line"] for finding in findings) == sorted(marked)
    for finding in findings:
        site = finding["sites"][0]
        assert (finding["rule"], finding["severity"]) == ("not-on-device", "warning")
        assert marked[site["line"]] in finding["message"] + finding["fix"]
        assert f"{SOURCE}:{site['line']}: warning: {finding['message']}" in built.stderr
    for settings in ({"ASCSIM_FAST": "1"}, {"ASCSIM_CHECKS": "not-on-device=off"}):
        assert call(program, env=settings, check=True).stderr == ""
    assert call(program, env={"ASCSIM_CHECKS": "not-on-device=error"}).returncode == 66
