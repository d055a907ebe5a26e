"""Predicted times of the launches within a `with` statement."""

from __future__ import annotations

import contextlib
import html
import json
import os
import tempfile
from pathlib import Path
from typing import Any, Iterable, Iterator

from . import _runtime

_PRINTED_LAUNCHES = 30


class Profile:
    """It prints as a table, and shows as the profiler's page in a notebook."""

    def __init__(self) -> None:
        self._summary: dict[str, Any] | None = None
        self._page = ""

    @property
    def summary(self) -> dict[str, Any]:
        """The contents of summary.json."""
        if self._summary is None:
            raise RuntimeError("a profile is ready once its `with` statement has ended")
        return self._summary

    @property
    def launches(self) -> list[dict[str, Any]]:
        return list(self.summary["launches"])

    def __repr__(self) -> str:
        if self._summary is None:
            return "<profile, still recording>"
        launches = self.launches
        if not launches:
            return "No kernel was launched."
        notes = [self.summary["note"]]
        count = self.summary["all"]["launch_count"]
        if count > _PRINTED_LAUNCHES:
            launches.sort(key=lambda launch: (launch["ok"], -launch["task_us"]))
            del launches[_PRINTED_LAUNCHES:]
            notes.append(f"These are the failed and the slowest of {count} launches.")
        notes += [
            f"Launch {launch['launch']}: {launch['unmeasured']}."
            for launch in launches
            if "unmeasured" in launch
        ][:1]
        notes += [
            "{file}:{line}: {severity}: {message} [{rule}]".format(**finding)
            for finding in self.summary["findings"]
        ]
        times = [key for key in launches[0] if key.endswith("_us") and key != "core_us"]
        times = [key for key in times if any(launch[key] for launch in launches)]
        rows = [["kernel", "blocks", *times, "launch", "bottleneck"]]
        for launch in launches:
            figures = [launch["blocks"], *(f"{launch[key]:.2f}" for key in times), launch["launch"]]
            verdict = launch["bottleneck"] if launch["ok"] else "failed"
            rows.append([launch["kernel"], *map(str, figures), verdict])
        widths = [max(map(len, column)) for column in zip(*rows)]
        lines = [
            "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:-1], widths[1:]), row[-1]])
            for row in rows
        ]
        return "\n".join([*lines, *notes])

    def _repr_html_(self) -> str | None:
        if not self._page:
            return None
        # A frame keeps the page's styles and scripts apart from the notebook's.
        return (
            '<iframe sandbox="allow-scripts" style="width: 100%; height: 720px; border: 0" '
            f'srcdoc="{html.escape(self._page)}"></iframe>'
        )

    def _end(self, runtime: _runtime.Runtime, folder: str | os.PathLike[str] | None) -> None:
        end = runtime.library.ascsim_end_profile
        summary = None if folder is None else end(os.fsencode(folder))
        refusal = runtime.error() if folder is not None and summary is None else None
        # A folder that will not do leaves the recording running.
        with tempfile.TemporaryDirectory() as scratch:
            written = folder if folder is not None and summary is not None else scratch
            summary = summary or end(os.fsencode(scratch))
            if summary is not None:
                self._summary = json.loads(summary)
                self._page = Path(written, "report.html").read_text("utf-8", errors="replace")
        if refusal or summary is None:
            raise OSError(refusal or runtime.error())


def launch_numbers(launch: int | str | Iterable[int]) -> str:
    """As --launch takes them. Raises ValueError if it would not."""
    if isinstance(launch, str) or not isinstance(launch, Iterable):
        numbers = str(launch)
    else:
        numbers = ",".join(map(str, launch))
    runtime = _runtime.get()
    earlier = runtime.option("profile_launch")
    try:
        runtime.set_option("profile_launch", numbers)
    except ValueError:
        raise ValueError(f"launch={launch!r}: {runtime.error()}") from None
    runtime.set_option("profile_launch", earlier)
    return numbers


@contextlib.contextmanager
def profile(
    folder: str | os.PathLike[str] | None = None,
    *,
    launch: int | str | Iterable[int] = (),
    kernel: str = "",
) -> Iterator[Profile]:
    """Records every launch of this process, whatever makes it, and predicts the chip's times.

    With a folder, it also writes there what `ascsim profile` writes. Of many launches, only some
    get a timeline and advice; `launch` and `kernel` choose more, as --launch and --kernel do.
    """
    runtime = _runtime.get()
    with contextlib.ExitStack() as undo:
        for name, value in (("profile_launch", launch_numbers(launch)), ("profile_kernel", kernel)):
            undo.callback(runtime.set_option, name, runtime.option(name))
            runtime.set_option(name, value)
        if runtime.library.ascsim_begin_profile() != 0:
            raise RuntimeError(runtime.error())
        result = Profile()
        try:
            yield result
        except KeyboardInterrupt:
            folder = None  # Half a run must not replace an earlier profile.
            raise
        finally:
            result._end(runtime, folder)
