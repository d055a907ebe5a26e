"""What the benchmark suites share: building programs, timing them, and a row of the table."""

import os
import statistics
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Dict, List, Optional, Union

ROOT = Path(__file__).resolve().parents[1]
BUILD = Path(os.environ.get("ASCSIM_BUILD_DIR", ROOT / "build")).resolve()
ASCSIM = BUILD / "bin" / "ascsim"
CPUS = len(os.sched_getaffinity(0))

Word = Union[str, int, Path]


@dataclass
class Row:
    """A measurement as a multiple of its baseline, which was taken in the same run."""

    work: str
    measured: float
    baseline: float
    baseline_name: str
    limit: Optional[float]  # The highest ratio that meets the target, if there is one.
    unit: str = "s"  # Or "B".

    @property
    def ratio(self) -> float:
        return self.measured / self.baseline


def call(*command: Word, env: Optional[Dict[str, str]] = None, cwd: Optional[Path] = None) -> str:
    """Runs a command that must succeed, and gives its output."""
    words = [str(word) for word in command]
    environment = {**os.environ, **(env or {})}
    return subprocess.run(
        words, env=environment, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True
    ).stdout


def mode(fast: bool, threads: int) -> Dict[str, str]:
    return {"ASCSIM_FAST": str(int(fast)), "ASCSIM_THREADS": str(threads)}


def medians(*actions: Callable[[], object], rounds: int = 7) -> List[float]:
    """Each action's median seconds. They take turns, so that noise hits all of them alike."""
    samples: List[List[float]] = [[] for _ in actions]
    for _ in range(rounds):
        for action, times in zip(actions, samples):
            start = time.perf_counter()
            action()
            times.append(time.perf_counter() - start)
    return [statistics.median(times) for times in samples]
