"""Makes a finding fail the test that caused it, however the kernel was launched."""

from __future__ import annotations

import os
import warnings
from typing import Any, Generator

import pytest

from . import _annotations, _runtime
from ._errors import KernelError, KernelWarning

# pytest has not begun to capture yet. See src/support/fatal.cpp.
os.environ["ASCSIM_UNCAPTURED_STDERR"] = f"{os.getpid()}:{os.dup(2)}"


def _take() -> list[_runtime.Taken]:
    runtime = _runtime.loaded()
    if runtime is None:
        return []
    if runtime.option("exit") != "0":
        runtime.set_option("exit", "0")  # One test must not end the whole session.
    return runtime.take()


def _fail_or_warn(taken: list[_runtime.Taken]) -> None:
    try:
        return _runtime.report(taken, stacklevel=1)
    except KernelError as error:
        text = str(error)
    pytest.fail(text, pytrace=False)


def _note(report: Any, raised: str, taken: list[_runtime.Taken]) -> None:
    if report.failed and _annotations.are_wanted():
        # xdist carries a report's attributes to the process that prints.
        report.ascsim_findings = "\n".join([raised, *(each.text for each in taken)])


# It runs before the other hooks, so that they see an ordinary failure, which xfail may expect.
@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_makereport(
    item: pytest.Item, call: pytest.CallInfo[None]
) -> Generator[None, Any, None]:
    taken = _take()
    raised = str(call.excinfo.value) if call.excinfo else ""
    if taken and call.excinfo and not call.excinfo.errisinstance(pytest.skip.Exception):
        # Shown whatever the capture mode, since they may be why the test failed.
        item.add_report_section(call.when, "findings", "".join(each.text for each in taken))
    elif taken:
        verdict = pytest.CallInfo.from_call(lambda: _fail_or_warn(taken), call.when)
        call.excinfo = verdict.excinfo or call.excinfo
    _note((yield).get_result(), raised, taken)


# For launches that a test file makes while it is imported.
@pytest.hookimpl(hookwrapper=True)
def pytest_make_collect_report() -> Generator[None, Any, None]:
    report = (yield).get_result()
    taken = _take()
    if report.failed:
        report.sections += [("findings", each.text) for each in taken]
    elif taken:
        verdict = pytest.CallInfo.from_call(lambda: _fail_or_warn(taken), "collect")
        if verdict.excinfo:
            report.outcome, report.result = "failed", []
            report.longrepr = str(verdict.excinfo.value)
    _note(report, "", taken)


class _Annotator:
    """Annotates, once each, the findings that failed a test or reached the summary."""

    def __init__(self) -> None:
        self._texts: list[str] = []

    def pytest_runtest_logreport(self, report: object) -> None:
        self._texts.append(getattr(report, "ascsim_findings", ""))

    pytest_collectreport = pytest_runtest_logreport

    def pytest_warning_recorded(self, warning_message: warnings.WarningMessage) -> None:
        if issubclass(warning_message.category, KernelWarning):
            self._texts.append(str(warning_message.message))

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        lines = _annotations.of("\n".join(self._texts))
        # One for each rule and line, since GitHub shows only a step's first ten.
        for line in {line.split("::")[1]: line for line in lines}.values():
            terminalreporter.write_line(line)


def pytest_configure(config: Any) -> None:
    if _annotations.are_wanted():
        config.pluginmanager.register(_Annotator())
