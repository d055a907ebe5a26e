"""Runs pieces of work side by side, each in a forked copy of this process.

multiprocessing would refuse to do so within one of its own workers.
"""

from __future__ import annotations

import os
import signal
import sys
import time
from typing import Callable

_POLL_SECONDS = 0.005


def _start(index: int, work: Callable[[int], None]) -> int:
    sys.stdout.flush()
    sys.stderr.flush()
    child = os.fork()
    if child != 0:
        return child
    status = 1
    try:
        work(index)
        status = 0
    finally:
        os._exit(status)


def run_jobs(
    count: int, at_once: int, work: Callable[[int], None], ended: Callable[[int, int], None]
) -> None:
    """Calls work(index) in a child, and then ended(index, status) here.

    The status is the exit code, or minus the signal. After an exception, no child is left.
    """
    waiting = list(reversed(range(count)))
    running: dict[int, int] = {}
    try:
        while waiting or running:
            while waiting and len(running) < at_once:
                index = waiting.pop()
                running[_start(index, work)] = index
            time.sleep(_POLL_SECONDS)
            for child in list(running):
                reaped, status = os.waitpid(child, os.WNOHANG)
                if reaped != 0:
                    signal_number = os.WTERMSIG(status) if os.WIFSIGNALED(status) else 0
                    ended(running.pop(child), -signal_number or os.WEXITSTATUS(status))
    finally:
        for child in running:
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)
