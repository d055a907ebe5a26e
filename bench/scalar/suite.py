"""A loop of GetValue and SetValue against the same loop over plain pointers, and checked."""

from pathlib import Path
from typing import Iterator, List

from harness import ASCSIM, Row, call, mode

ELEMENTS = 16000
PASSES = 200


def rows(scratch: Path) -> Iterator[Row]:
    program = scratch / "loops"
    call(ASCSIM, "cc", Path(__file__).parent / "loops.asc", "-o", program)

    def seconds(fast: bool) -> List[float]:
        return [float(word) for word in call(program, ELEMENTS, PASSES, env=mode(fast, 1)).split()]

    fast, checked = seconds(True), seconds(False)
    for memory, at, target in (("UB", 0, None), ("GM", 2, 30)):
        work = f"`GetValue` and `SetValue` on {memory}"
        yield Row(f"{work}, `--fast`", fast[at], fast[at + 1], "plain C++", 5)
        yield Row(f"{work}, checked", checked[at], fast[at], "`--fast`", target)
