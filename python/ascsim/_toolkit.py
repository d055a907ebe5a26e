"""Finds the toolkit folder that this package belongs to."""

import functools
import os
import subprocess
import tempfile
from pathlib import Path

_PACKAGE = Path(__file__).absolute().parent
_IN_PREFIX = "lib/ascsim/toolkit"


def user_folder(variable: str, under_home: str) -> Path:
    """One of the two that the command uses too."""
    base = Path(os.environ.get(variable, ""))
    folder = (base if base.is_absolute() else Path.home() / under_home) / "ascsim"
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise OSError(f"{error}; set {variable} to a writable folder") from error
    return folder


def _unpacked(archive: Path) -> Path:
    """A wheel cannot hold the toolkit's links, so it holds the installed tree as an archive."""
    prefix = user_folder("XDG_DATA_HOME", ".local/share") / "trees" / archive.stem
    if prefix.is_dir():
        return prefix
    try:
        prefix.parent.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=prefix.parent) as draft:
            subprocess.run(["tar", "-xof", archive, "-C", draft], check=True)
            os.rename(Path(draft, "tree"), prefix)
    except (OSError, subprocess.CalledProcessError) as error:
        if not prefix.is_dir():  # Otherwise another process was first.
            raise OSError(
                f"cannot unpack ascsim into {prefix} ({error}); "
                "set XDG_DATA_HOME to a writable folder"
            ) from error
    return prefix


@functools.lru_cache(maxsize=None)
def root() -> Path:
    for archive in _PACKAGE.glob("tree-*.tar"):
        return _unpacked(archive) / _IN_PREFIX
    # A build folder links the package from the checkout, and the .deb links it from the toolkit.
    for packages in (_PACKAGE.parent.resolve(), _PACKAGE.resolve().parent):
        toolkit = packages.parent.parent
        if (toolkit / "lib64" / "libascsim.so").exists():
            return toolkit
    raise OSError(
        f"{_PACKAGE} is not part of a built ascsim; "
        'run eval "$(ascsim env)", or pip install the checkout'
    )


def command() -> Path:
    return root() / "bin" / "ascsim"
