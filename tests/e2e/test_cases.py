"""The whole programs in tests/cases: silent as they stand, and reported with -DBUG."""

import re

from conftest import ASCSIM, ROOT, call, findings_in

CASES = sorted((ROOT / "tests" / "cases").glob("*.asc"))
RULES = {case: case.read_text().splitlines()[0].split("rule: ")[1] for case in CASES}
IDIOMS = [case for case in CASES if case.stem.startswith("ok_")]
# The driver finds these, so they hold for the whole program.
AT_BUILD = [case for case in CASES if RULES[case] == "not-on-device"]


def run_all(cases, folder, *flags):
    """Builds the cases as one program, each in a namespace. Gives each one's run and findings."""
    head = f'#include "{CASES[0].parent}/harness.h"\n#include "kernel_operator.h"\n'
    main = "int main(int, char** argv) {\n"
    for index, case in enumerate(cases):
        head += f'namespace case{index} {{\n#include "{case}"\n}}\n'
        main += f"  if (std::atoi(argv[1]) == {index}) return case{index}::main();\n"
    (folder / "all.asc").write_text(head + main + "}\n")
    call(ASCSIM, "cc", *flags, "all.asc", "-o", "all", cwd=folder, check=True)
    report = folder / "report.json"
    for index, case in enumerate(cases):
        done = call(folder / "all", index, env={"ASCSIM_REPORT": str(report)})
        yield case, done, findings_in(report)


def test_correct_programs_get_no_error(tmp_path):
    for case, done, findings in run_all(CASES, tmp_path):
        assert (done.returncode, done.stdout) == (0, "PASS\n"), case.name + done.stderr
        may_warn = RULES[case] == "no-error"
        assert [finding["severity"] for finding in findings] == ["warning"] * may_warn, case.name
        assert may_warn or done.stderr == "", case.name


def test_each_bug_is_reported_on_its_line(tmp_path):
    at_run = [case for case in CASES if case not in IDIOMS + AT_BUILD]
    for group in [at_run] + [[case] for case in AT_BUILD]:
        for case, done, (first, *_) in run_all(group, tmp_path, "-DBUG"):
            lines = enumerate(case.read_text().splitlines(), 1)
            marked = {(str(case), number) for number, line in lines if "<- here" in line}
            assert first["rule"] == RULES[case], case.name
            assert done.returncode != 0 or first["severity"] == "warning", case.name
            assert marked & {(site["file"], site["line"]) for site in first["sites"]}, case.name
            headline = rf"^\S+:\d+: (error|warning): .+ \[{RULES[case]}\]$"
            assert re.search(headline, done.stderr, re.M), case.name
