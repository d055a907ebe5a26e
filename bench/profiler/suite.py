"""`ascsim profile`, with its advice and every report, against a default run of the same program."""

from pathlib import Path
from typing import Iterator

from harness import ASCSIM, CPUS, ROOT, Row, call, medians, mode

OUTPUT_LIMIT = 20e6


def tile_rows(program: Path, folder: Path, tile: int) -> Iterator[Row]:
    profiled, default = medians(
        lambda: call(ASCSIM, "profile", "-o", folder, program, "--", tile),
        lambda: call(program, tile, env=mode(False, CPUS)),
    )
    work = f"Profiling half 8192 x 8192, tiles of {tile}"
    yield Row(work, profiled, default, "default run", 2)
    written = sum(path.stat().st_size for path in folder.iterdir())
    yield Row(f"{work}, output", written, OUTPUT_LIMIT, "20 MB", 1, "B")


def series_row(scratch: Path) -> Row:
    program = scratch / "series"
    call(ASCSIM, "cc", ROOT / "tests" / "e2e" / "profile" / "series.asc", "-o", program)
    launches = ["blocks=1", *(f"floats={i * 37 % 300 + 1}" for i in range(300))]
    profiled, default = medians(
        lambda: call(ASCSIM, "profile", "-o", scratch / "many", program, "--", *launches),
        lambda: call(program, *launches, env=mode(False, CPUS)),
    )
    return Row("Profiling 300 launches of 1 to 300 tiles", profiled, default, "default run", 2)


def rows(scratch: Path) -> Iterator[Row]:
    program = scratch / "add"
    call(ASCSIM, "cc", Path(__file__).parent / "add.asc", "-o", program)
    for tile in (16384, 4096):
        yield from tile_rows(program, scratch / "profile", tile)
    yield series_row(scratch)
