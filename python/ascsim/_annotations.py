"""GitHub Actions' annotations, as src/check/report/annotation_format.cpp writes them.

They are made from findings' text, since that is all that xdist passes on of a warning.
"""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import Iterator

_FINDING = re.compile(
    r"^(?:ascsim|(?P<file>\S.*?):(?P<line>\d+)): (?P<severity>error|warning): "
    r".* \[(?P<rule>[a-z-]+)\]$(?:\n  .*)*",
    re.MULTILINE,
)


def are_wanted() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


def _escaped(text: str, special: str) -> str:
    return text.translate({ord(each): f"%{ord(each):02X}" for each in special})


def _path_in_checkout(file: str) -> str:
    try:
        checkout = Path(os.environ["GITHUB_WORKSPACE"]).resolve()
        return str(Path(file).resolve(strict=True).relative_to(checkout))
    except (KeyError, OSError, ValueError):
        return file


def of(text: str) -> Iterator[str]:
    """One line for each finding in the text."""
    for found in _FINDING.finditer(text):
        where = ""
        if found["file"]:
            file = _escaped(_path_in_checkout(found["file"]), "%\r\n:,")
            where = f"file={file},line={found['line']},"
        message = _escaped(found[0], "%\r\n")
        yield f"::{found['severity']} {where}title={found['rule']}::{message}"
