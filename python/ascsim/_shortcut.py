"""Finds a library again without running the preprocessor, which is most of a cached build."""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
import re
import time
from pathlib import Path
from typing import Sequence

from . import _toolkit

_VARIABLES = ("PATH", "ASCSIM_CXX", "CPATH", "CPLUS_INCLUDE_PATH")
# A file system's clock lags by up to a tick.
_CLOCK_SLACK_NS = 20_000_000


def _stamp(path: str) -> list[int] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return [status.st_ctime_ns, status.st_ino, status.st_size]


def _prerequisites(rules: str) -> list[str]:
    words = re.findall(r"(?:\\[ #]|\S)+", rules.replace("\\\n", " "))
    return [re.sub(r"\\([ #])|\$(\$)", r"\1\2", word) for word in words if not word.endswith(":")]


class Shortcut:
    """It holds while no file that was read has changed, nor a folder where one could be hidden."""

    def __init__(self, command: Sequence[str], directory: str, include_dirs: Sequence[str]) -> None:
        key = json.dumps([command, directory, [os.environ.get(name) for name in _VARIABLES]])
        programs = _toolkit.user_folder("XDG_CACHE_HOME", ".cache") / "programs"
        self._file = programs / f"{hashlib.sha256(key.encode()).hexdigest()}.json"
        self._directory = directory
        self._include_dirs = include_dirs
        self._began = time.time_ns() - _CLOCK_SLACK_NS

    def library(self) -> str | None:
        with contextlib.suppress(OSError, ValueError):
            library, stamps = json.loads(self._file.read_text())
            if all(_stamp(path) == stamp for path, stamp in stamps.items()):
                for used in (library, self._file):
                    os.utime(used)  # The cache keeps what was used last.
                return str(library)
        return None

    def remember(self, library: str, rules: Path) -> None:
        """`rules` is the compiler's list of dependencies, for make."""
        files = _prerequisites(os.fsdecode(rules.read_bytes()))
        paths = {*files, *(os.path.dirname(file) for file in files), *self._include_dirs}
        stamps = {path: _stamp(path) for path in (os.path.join(self._directory, p) for p in paths)}
        # One that has changed meanwhile may have been read before that.
        if all(stamp is None or stamp[0] < self._began for stamp in stamps.values()):
            with contextlib.suppress(OSError):
                self._file.write_text(json.dumps([library, stamps]))
