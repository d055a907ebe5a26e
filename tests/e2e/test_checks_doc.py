"""docs/checks.md shows real reports. With UPDATE_DOCS=1 this rewrites them instead of comparing."""

import os
import re

import pytest
from conftest import ASCSIM, ROOT, call, findings_in

PAGE = ROOT / "docs" / "checks.md"
SECTION = re.compile(r"### ([a-z-]+)\n.*?```diff\n(.*?)```\n\n```text\n(.*?)```", re.S)
EXAMPLES = {rule: (diff, report) for rule, diff, report in SECTION.findall(PAGE.read_text())}

HEAD = """#include <string>
#include "acl/acl.h"
#include "kernel_operator.h"
using namespace AscendC;
__aicore__ inline GlobalTensor<float> Gm(float* p) {
  GlobalTensor<float> t; t.SetGlobalBuffer(p); return t;
}
__aicore__ inline LocalTensor<float> Ub(uint32_t at) { return {TPosition::VECCALC, at, 256}; }
"""
MAIN = """#line 1 "main.cpp"
int main(int, char** argv) {
  aclrtSetDevice(0);
  float* arrays[2];
  for (auto& array : arrays) aclrtMalloc((void**)&array, 1024, ACL_MEM_MALLOC_HUGE_FIRST);
  for (auto& array : arrays) aclrtMemset(array, 1024, 0, 1024);
"""


def version(diff, sign):
    return "".join(line[1:] + "\n" for line in diff.splitlines() if line[0] in (" ", sign))


@pytest.fixture(scope="module")
def examples(tmp_path_factory):
    """One program with both versions of every example, each in a namespace and a file."""
    folder = tmp_path_factory.mktemp("checks")
    source, main = HEAD, MAIN
    for index, (rule, (diff, _)) in enumerate(EXAMPLES.items()):
        for sign, name in (("-", rule), ("+", f"{rule}-mended")):
            code, space = version(diff, sign), f"example{index}{'a' if sign == '-' else 'b'}"
            (folder / f"{name}.asc").write_text(code)
            source += f'namespace {space} {{\n#line 1 "{name}.asc"\n{code}}}\n'
            start = "host" if "void host" in code else "demo<<<1, nullptr, nullptr>>>"
            main += f'  if (argv[1] == std::string("{name}")) {space}::{start}'
            main += "(arrays[0], arrays[1]);\n"
    (folder / "all.asc").write_text(source + main + "  aclrtSynchronizeDevice();\n}\n")
    call(ASCSIM, "cc", "all.asc", "-o", "all", cwd=folder, check=True)
    return folder


def test_every_rule_has_an_example(examples):
    listed = call(examples / "all", env={"ASCSIM_CHECKS": "unknown=off"}).stderr
    assert set(listed.strip().split("there are all, ")[1].split(", ")) == set(EXAMPLES)


def test_reports_are_as_shown_and_the_fixes_work(examples):
    page = PAGE.read_text()
    for rule, (diff, shown) in EXAMPLES.items():
        settings = {"ASCSIM_REPORT": "report.json", "ASCSIM_TIMEOUT": str(int(rule == "timeout"))}
        settings["ASCSIM_TRACE_NAN"] = str(int(rule == "non-finite"))
        faulty = call("./all", rule, cwd=examples, env=settings)
        assert [finding["rule"] for finding in findings_in(examples / "report.json")] == [rule]
        assert faulty.returncode == (0 if rule in ("not-on-device", "non-finite") else 66)
        mended = call("./all", f"{rule}-mended", cwd=examples, env=settings)
        assert (mended.returncode, mended.stderr) == (0, ""), rule

        report = faulty.stderr.replace(f"{examples}/", "").rsplit("ascsim: ", 1)[0]
        frame = diff + "```\n\n```text\n{}```"
        if "UPDATE_DOCS" in os.environ:
            page = page.replace(
                frame.replace("{}```", shown + "```"), frame.replace("{}```", report + "```")
            )
            PAGE.write_text(page)
        else:
            assert report == shown
