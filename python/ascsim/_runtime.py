"""The simulator's library: its options, its findings and its launches. See ascsim/ascsim.h."""

from __future__ import annotations

import contextlib
import ctypes
import json
import os
import sys
import threading
import warnings
from ctypes import c_char_p, c_int, c_size_t, c_void_p
from typing import Callable, Mapping, NamedTuple, Sequence

from . import _toolkit
from ._errors import Finding, KernelError, KernelWarning

_LIBRARY = "libascsim.so"
_FUNCTIONS: dict[str, tuple[type, list[type]]] = {
    "ascsim_last_error": (c_char_p, []),
    "ascsim_configure": (c_int, [c_char_p, c_char_p]),
    "ascsim_take_findings": (c_char_p, []),
    "ascsim_finding_text": (c_char_p, [c_size_t]),
    "ascsim_adopt": (c_int, [c_void_p, c_size_t]),
    "ascsim_release": (c_int, [c_void_p]),
    "ascsim_begin_profile": (c_int, []),
    "ascsim_end_profile": (c_char_p, [c_char_p]),
    "aclGetRecentErrMsg": (c_char_p, []),
    "aclrtGetSocName": (c_char_p, []),
    "aclrtGetDevice": (c_int, [c_void_p]),
    "aclrtSetDevice": (c_int, [c_int]),
    "aclrtSynchronizeStream": (c_int, [c_void_p]),
}


class Taken(NamedTuple):
    finding: Finding
    text: str


class Runtime:
    def __init__(self, library: ctypes.CDLL) -> None:
        for name, (result, parameters) in _FUNCTIONS.items():
            function = getattr(library, name)
            function.restype, function.argtypes = result, parameters
        self.library = library
        # One launch at a time, so that each gets its own findings.
        self._lock = threading.RLock()
        self._options: dict[str, str] = {}
        self._device = ctypes.byref(c_int())

    def error(self) -> str:
        return os.fsdecode(self.library.ascsim_last_error())

    def option(self, name: str) -> str:
        return self._options.get(name, os.environ.get(f"ASCSIM_{name.upper()}", ""))

    def set_option(self, name: str, value: str) -> None:
        if self.library.ascsim_configure(name.encode(), os.fsencode(value)) != 0:
            raise ValueError(f"{name}={value!r}: {self.error()}")
        self._options[name] = value

    def take(self) -> list[Taken]:
        """The findings since the last call."""
        report = self.library.ascsim_take_findings()
        if b'"rule"' not in report:
            return []
        return [
            Taken(finding, self.library.ascsim_finding_text(index).decode(errors="replace"))
            for index, finding in enumerate(json.loads(report)["findings"])
        ]

    def launch(
        self,
        start: Callable[[], None],
        chip: bytes,
        ranges: Sequence[tuple[int, int, str]],
        stream: int | None,
    ) -> list[Taken]:
        """Calls `start` with the ranges (begin, end, name) as GM, and waits for the stream."""
        library = self.library
        adopted = []
        with self._lock:
            if library.aclrtGetSocName() != chip:
                library.ascsim_configure(b"soc", chip)
            if library.aclrtGetDevice(self._device) != 0:
                library.aclrtSetDevice(0)
            if sys.stdout is not None:
                sys.stdout.flush()  # The kernel's printf has a buffer of its own.
            try:
                library.ascsim_configure(b"print", b"0")
                library.ascsim_configure(b"exit", b"0")
                for begin, end, name in ranges:
                    if library.ascsim_adopt(begin, end - begin) != 0:
                        raise ValueError(f"{name} cannot be device memory: {self.error()}")
                    adopted.append(begin)
                start()
            finally:
                failed = library.aclrtSynchronizeStream(stream) != 0
                for begin in adopted:
                    library.ascsim_release(begin)
                # Also after Ctrl-C, whose finding must not be blamed on the next launch.
                taken = self.take()
                library.ascsim_configure(b"print", b"")
                library.ascsim_configure(b"exit", self._options.get("exit", "").encode())
            if failed and not any(map(is_error, taken)):
                raise KernelError(os.fsdecode(library.aclGetRecentErrMsg()))
        return taken


_runtime: Runtime | None = None


def loaded() -> Runtime | None:
    """The runtime, if anything in this process has loaded it."""
    global _runtime
    if _runtime is None:
        with contextlib.suppress(OSError):
            _runtime = Runtime(ctypes.CDLL(_LIBRARY, os.RTLD_NOLOAD))
    return _runtime


def get() -> Runtime:
    global _runtime
    _runtime = loaded() or Runtime(ctypes.CDLL(str(_toolkit.root() / "lib64" / _LIBRARY)))
    return _runtime


def is_error(taken: Taken) -> bool:
    return taken.finding["severity"] == "error"


def report(taken: Sequence[Taken], stacklevel: int) -> None:
    """Raises if there is an error, and otherwise warns. Level 1 is the caller's line."""
    __tracebackhide__ = True  # For pytest.
    if any(map(is_error, taken)):
        ordered = sorted(taken, key=is_error, reverse=True)
        text = "".join(each.text for each in ordered).rstrip()
        raise KernelError(text, [each.finding for each in ordered])
    for each in taken:
        warnings.warn(KernelWarning(each.text.rstrip(), [each.finding]), stacklevel=stacklevel + 1)


def check() -> None:
    """Raises KernelError, or warns, for the findings of kernels that other code has launched.

    That is code such as a ctypes library or a PyTorch operator. Each finding is given once, and
    then no longer counts towards the exit code.
    """
    runtime = loaded()
    if runtime is not None:
        report(runtime.take(), stacklevel=2)


def configure(
    *,
    fast: bool | None = None,
    threads: int | None = None,
    timeout: float | None = None,
    checks: str | Mapping[str, str] | None = None,
    soc: str | None = None,
) -> contextlib.AbstractContextManager[object]:
    """Sets the options that the variables ASCSIM_FAST, ASCSIM_THREADS and so on set.

    They hold from now on. In a `with` statement, they hold until its end.
    """
    if isinstance(checks, Mapping):
        checks = ",".join(f"{rule}={level}" for rule, level in checks.items())
    values = {"fast": fast, "threads": threads, "timeout": timeout, "checks": checks, "soc": soc}
    runtime = get()
    with contextlib.ExitStack() as undo:
        for name, value in values.items():
            if value is not None:
                undo.callback(runtime.set_option, name, runtime.option(name))
                runtime.set_option(name, str(int(value) if isinstance(value, bool) else value))
        restore = undo.pop_all()
    return restore
