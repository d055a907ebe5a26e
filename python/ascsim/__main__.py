"""The `ascsim` command of a pip installation, and `python -m ascsim`."""

import os
import signal
import sys

from . import _toolkit


def main() -> None:
    try:
        command = _toolkit.command()
    except OSError as error:
        sys.exit(f"ascsim: error: {error}")
    # Python ignores these, and a program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(command, [str(command), *sys.argv[1:]])


if __name__ == "__main__":
    main()
