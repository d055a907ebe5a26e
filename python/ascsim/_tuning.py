"""`tune`: profiles a function for every combination of some values, and ranks them."""

from __future__ import annotations

import contextlib
import itertools
import json
import os
import signal
import subprocess
import sys
import sysconfig
import tempfile
import traceback
from pathlib import Path
from typing import Any, Callable, Iterable, Iterator, Mapping

from . import _runtime, _toolkit
from ._errors import CompileError
from ._jobs import run_jobs
from ._profile import launch_numbers, profile

_BAR_WIDTH = 30


class Tuning:
    """`best` and `runs` are as in tuning.json, with the values as they were given.

    It prints as the ranked table.
    """

    def __init__(self, runs: list[dict[str, Any]], table: str) -> None:
        self.runs = runs
        sound = [run for run in runs if run["ok"]]
        fastest = min(sound, key=lambda run: float(run["task_us"]), default=None)
        self.best: dict[str, Any] | None = None if fastest is None else fastest["values"]
        self._table = table

    def __str__(self) -> str:
        return self._table

    def __repr__(self) -> str:
        return f"<tuning of {len(self.runs)} variants; the best is {self.best}>"


def _combinations(vary: Mapping[str, Iterable[Any]]) -> list[dict[str, Any]]:
    lists = {}
    for name, values in vary.items():
        if isinstance(values, (str, bytes)) or not isinstance(values, Iterable):
            raise TypeError(f"{name} takes a list; put brackets around {values!r}")
        lists[name] = list(values)
        if not lists[name]:
            raise ValueError(f"{name} has no values")
    if not lists:
        raise ValueError("there is nothing to vary")
    return [dict(zip(lists, values)) for values in itertools.product(*lists.values())]


def _place_of(error: BaseException) -> str:
    """The innermost line outside ascsim and installed libraries, or else outside ascsim."""
    own = os.path.dirname(__file__) + os.sep
    libraries = (sysconfig.get_path("stdlib") + os.sep, "site-packages", "dist-packages")
    frames = traceback.extract_tb(error.__traceback__)
    outside = [frame for frame in frames if not frame.filename.startswith(own)]
    users = [frame for frame in outside if not any(part in frame.filename for part in libraries)]
    for frame in (users or outside)[-1:]:
        return f" at {os.path.basename(frame.filename)}:{frame.lineno}"
    return ""


def _cause_of(error: BaseException) -> str:
    lines = [line.strip() for line in str(error).splitlines() if line.strip()]
    if isinstance(error, CompileError):
        errors = [line for line in lines if "error: " in line]
        return ": ".join(["it does not compile", *errors[:1]])
    return ": ".join([f"it raised {type(error).__name__}{_place_of(error)}", *lines[:1]])


def _rank(folder: Path, count: int, *options: str) -> str:
    """See src/driver/commands/rank.cpp."""
    command = [str(_toolkit.command()), "rank", "--output", str(folder), f"--runs={count}"]
    done = subprocess.run([*command, *options], capture_output=True, text=True, errors="replace")
    if done.returncode != 0:
        raise OSError(done.stderr.strip().replace("ascsim: error: ", "", 1))
    return done.stdout


@contextlib.contextmanager
def _progress(count: int, quiet: bool) -> Iterator[Callable[[], None]]:
    """Gives what to call as each variant ends. A terminal or a notebook gets a bar."""
    redraws = not quiet and (sys.stderr.isatty() or "ipykernel" in sys.modules)
    turns = itertools.count(0 if redraws else 1)

    def show() -> None:
        done = next(turns)
        bar = ("#" * (_BAR_WIDTH * done // count)).ljust(_BAR_WIDTH, ".")
        text = f"\r[{bar}] {done}/{count}" if redraws else f"[{done}/{count}]\n"
        print("" if quiet else text, end="", file=sys.stderr, flush=True)

    if redraws:
        show()
    try:
        yield show
    finally:
        if redraws:
            print(file=sys.stderr)


def _try(work: Callable[[], None], folder: Path) -> None:
    """Runs in a child, and leaves its output and any cause of failure in the folder."""
    with open(os.devnull) as nothing, open(folder / "output.txt", "a") as output:
        os.dup2(nothing.fileno(), 0)
        for stream in (1, 2):
            os.dup2(output.fileno(), stream)
    sys.stdout = sys.stderr = open(1, "w", buffering=1, errors="backslashreplace", closefd=False)
    try:
        work()
    except BaseException as error:
        traceback.print_exc()
        (folder / "cause.txt").write_text(_cause_of(error), "utf-8", errors="replace")
    finally:
        _runtime.get().take()  # Findings that nobody takes would count against the parent.
        sys.stdout.flush()


def tune(
    function: Callable[..., object],
    vary: Mapping[str, Iterable[Any]],
    folder: str | os.PathLike[str] | None = None,
    *,
    jobs: int | None = None,
    checker: bool = True,
    launch: int | str | Iterable[int] = (),
    kernel: str = "",
    quiet: bool = False,
) -> Tuning:
    """Profiles `function(NAME=value, ...)` for every combination, and prints a ranked table.

    Each call runs in a forked copy of this process, `jobs` at a time, so what it changes is lost.
    One that raises, crashes or has an error finding never wins. `launch` and `kernel` choose the
    launches that count. With a folder, it also writes there what `ascsim tune` writes.
    """
    if not callable(function):
        raise TypeError(f"tune takes a function that launches kernels, not {function!r}")
    if jobs is not None and jobs < 1:
        raise ValueError(f"jobs must be at least 1, not {jobs}")
    variants = _combinations(vary)
    numbers = launch_numbers(launch)  # Bad numbers are the caller's mistake, and no variant's.
    runtime = _runtime.get()
    processors = len(os.sched_getaffinity(0))
    at_once = min(jobs or processors, len(variants))

    with contextlib.ExitStack() as stack:
        if folder is None:
            target = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        else:
            target = Path(folder)
        _rank(target, len(variants))
        draft = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=target))).absolute()
        places = [draft / f"run-{i + 1}" for i in range(len(variants))]
        for place, values in zip(places, variants):
            place.mkdir()
            texts = (str(text).replace("\0", "?") for item in values.items() for text in item)
            (place / "values").write_text("\0".join([*texts, ""]), "utf-8", errors="replace")

        def call(index: int) -> None:
            os.environ["TMPDIR"] = str(draft)  # The recording goes even if the child is killed.
            threads = None if runtime.option("threads") else max(1, processors // at_once)
            _runtime.configure(fast=not checker, threads=threads)
            with profile(places[index], launch=numbers, kernel=kernel):
                function(**variants[index])

        with _progress(len(variants), quiet) as advance:

            def ended(index: int, status: int) -> None:
                if status != 0:
                    how = f"status {status}" if status > 0 else signal.strsignal(-status)
                    (places[index] / "cause.txt").write_text(f"its process ended: {how}")
                advance()

            run_jobs(len(variants), at_once, lambda i: _try(lambda: call(i), places[i]), ended)
        options = ["--draft", str(draft), *(["--temporary"] if folder is None else [])]
        table = _rank(target, len(variants), *options).rstrip()
        runs = json.loads((target / "tuning.json").read_text("utf-8"))["runs"]

    result = Tuning([{**run, "values": values} for run, values in zip(runs, variants)], table)
    if not quiet:
        print(result)
    return result
