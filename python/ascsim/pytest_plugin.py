"""Makes a finding fail the test that caused it, however the kernel was launched."""

from __future__ import annotations

from typing import Any, Generator

import pytest

from . import _runtime
from ._errors import KernelError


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


# It runs before the other hooks, so that they see an ordinary failure, which xfail may expect.
@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_makereport(
    item: pytest.Item, call: pytest.CallInfo[None]
) -> Generator[None, None, None]:
    taken = _take()
    if taken and call.excinfo and not call.excinfo.errisinstance(pytest.skip.Exception):
        # Shown whatever the capture mode, since they may be why the test failed.
        item.add_report_section(call.when, "findings", "".join(each.text for each in taken))
    elif taken:
        verdict = pytest.CallInfo.from_call(lambda: _fail_or_warn(taken), call.when)
        call.excinfo = verdict.excinfo or call.excinfo
    yield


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
