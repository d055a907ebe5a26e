"""Compiles a source through `ascsim bind`, and reads the library's description of itself."""

from __future__ import annotations

import contextlib
import ctypes
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, Sequence

from . import _runtime, _toolkit
from ._errors import CompileError
from ._shortcut import Shortcut

_Sink = ctypes.CFUNCTYPE(None, ctypes.c_char_p)


class Source:
    def __init__(
        self, path: str, arguments: Sequence[str], include_dirs: Sequence[str] | None
    ) -> None:
        """`include_dirs` is None if the arguments may name other folders, or libraries."""
        self.path = path
        self._arguments = arguments
        self._include_dirs = include_dirs
        # A template is compiled at its first launch, when the process may have moved on.
        self._directory = os.getcwd()

    def _build(self, requests: Sequence[str]) -> str:
        command = [str(_toolkit.command()), "bind", *requests, "--", *self._arguments]
        shortcut = None
        if self._include_dirs is not None:
            with contextlib.suppress(OSError):  # The command has a cache even without a home.
                shortcut = Shortcut(command, self._directory, self._include_dirs)
        library = shortcut.library() if shortcut else None
        if library is not None:
            return library
        with tempfile.NamedTemporaryFile() as rules:
            done = subprocess.run(
                [*command, "-MD", "-MF", rules.name, "-MT", "library"],
                cwd=self._directory,
                stdin=subprocess.DEVNULL,
                capture_output=True,
            )
            messages = done.stderr.decode(errors="replace")
            if done.returncode != 0:
                raise CompileError(f"{self.path} does not compile:\n{messages.rstrip()}")
            if messages:
                print(messages, end="", file=sys.stderr)
            library = os.fsdecode(done.stdout)
            if shortcut:
                shortcut.remember(library, Path(rules.name))
        return library

    def describe(self, *requests: str) -> dict[str, Any]:
        """The JSON of src/driver/rewrite/binding.h. The library stays loaded."""
        path = self._build(requests)
        _runtime.get()
        try:
            library = ctypes.CDLL(path)
        except OSError as error:
            raise CompileError(f"{self.path} does not link: {error}") from None
        parts: list[bytes] = []
        library.ascsim_describe.restype = None
        library.ascsim_describe(_Sink(parts.append))
        return dict(json.loads(b"".join(parts)))
