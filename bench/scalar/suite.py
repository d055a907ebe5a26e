"""Loops of GetValue and SetValue against the same over plain pointers, and checked."""

import statistics
from functools import partial
from pathlib import Path
from typing import Iterator, List

from harness import ASCSIM, Row, call, mode

ELEMENTS = 16000
PASSES = 200
STREAMED = 1_024_000  # Thirty times what the model of the data cache holds.
ROUNDS = 5


def rows(scratch: Path) -> Iterator[Row]:
    program = scratch / "loops"
    call(ASCSIM, "cc", Path(__file__).parent / "loops.asc", "-o", program)

    def seconds(fast: bool) -> List[float]:
        return [float(word) for word in call(program, ELEMENTS, PASSES, env=mode(fast, 1)).split()]

    fast, checked = seconds(True), seconds(False)
    for memory, at in (("UB", 0), ("cached GM", 2)):
        work = f"`GetValue` and `SetValue` on {memory}"
        yield Row(f"{work}, `--fast`", fast[at], fast[at + 1], "plain C++", 5)
        yield Row(f"{work}, checked", checked[at], fast[at], "`--fast`", 30 if at else None)

    yield from stream_rows(scratch / "streams", "over GM")
    yield from stream_rows(scratch / "raw_streams", "over GM through raw pointers", "-DRAW")


def stream_rows(program: Path, where: str, *flags: str) -> Iterator[Row]:
    call(ASCSIM, "cc", *flags, Path(__file__).parent / "streams.asc", "-o", program)
    for kind, work in (("scale", "A scalar loop"), ("sum", "A scalar sum")):
        for cores in (1, 8):
            run = partial(call, program, kind, STREAMED, cores)
            samples = [[float(run(env=mode(on, 1))) for on in (False, True)] for _ in range(ROUNDS)]
            slow, quick = (statistics.median(times) for times in zip(*samples))
            label = f"{work} {where}, {cores} core{'s' * (cores > 1)}, checked"
            yield Row(label, slow, quick, "`--fast`", 30)
