"""A loop of GetValue and SetValue against the same loop over plain pointers."""

from pathlib import Path
from typing import Iterator

from harness import ASCSIM, Row, call, mode

ELEMENTS = 16000
PASSES = 1000


def rows(scratch: Path) -> Iterator[Row]:
    program = scratch / "loops"
    call(ASCSIM, "cc", Path(__file__).parent / "loops.asc", "-o", program)
    lines = call(program, ELEMENTS, PASSES, env=mode(True, 1)).splitlines()
    for memory, line in zip(("UB", "GM"), lines):
        simulated, plain = (float(word) for word in line.split())
        work = f"`GetValue` and `SetValue` on {memory}, `--fast`"
        yield Row(work, simulated, plain, "plain C++", 5)
