"""How the checker's time and memory grow, on the work that is hardest for it."""

import statistics
from pathlib import Path
from typing import Iterator, List, Tuple

from harness import ASCSIM, Row, call, mode

# The kind of work, its description, and two amounts of which the second is ten times the work.
WORK = [
    ("product", "a scalar matrix product", 97, 209),
    ("scatter", "random scalar loads", 200_000, 2_000_000),
    ("tiles", "tiles of 8 integers", 50_000, 500_000),
    ("chain", "chained flags", 400, 4000),
    ("sum", "blocks that add to one sum", 6553, 65535),
    ("events", "live events", 60_000, 600_000),
]
ROUNDS = 5


def measure(program: Path, kind: str, amount: int) -> Tuple[float, float]:
    seconds, peak = call(program, kind, amount, env=mode(False, 1)).split()
    return float(seconds), float(peak)


def rows(scratch: Path) -> Iterator[Row]:
    program = scratch / "costs"
    call(ASCSIM, "cc", Path(__file__).parent / "costs.asc", "-o", program)
    for kind, description, *amounts in WORK:
        samples: List[List[float]] = [[], []]
        for _ in range(ROUNDS):
            for amount, times in zip(amounts, samples):
                times.append(measure(program, kind, amount)[0])
        small, large = (statistics.median(times) for times in samples)
        yield Row(f"Ten times the work, checked: {description}", large, small, "a tenth", 12)
    peak = measure(program, "product", 208)[1]
    yield Row("Peak memory of a 208 x 208 scalar product, checked", peak, 100e6, "100 MB", 1, "B")
