"""Ten times as many host calls, against the smaller number, with the checker on."""

from functools import partial
from pathlib import Path
from typing import Iterator, List

from harness import ASCSIM, Row, Word, call, medians


def rows(scratch: Path) -> Iterator[Row]:
    program = scratch / "calls"
    call(ASCSIM, "cc", Path(__file__).parent / "calls.asc", "-o", program)
    plain: List[Word] = [program]
    profiled: List[Word] = [ASCSIM, "profile", "-o", scratch / "profile", program, "--"]
    for command, work, count, label in (
        (plain, "events", 60_000, "live events"),
        (plain, "allocations", 1_000_000, "live allocations of 1 KiB"),
        (profiled, "rounds", 10_000, "profiled rounds of malloc, launch and free"),
    ):
        runs = (partial(call, *command, work, each) for each in (count, count // 10))
        many, few = medians(*runs, rounds=3)
        yield Row(f"{count:,} {label}", many, few, "a tenth as many", 12)
