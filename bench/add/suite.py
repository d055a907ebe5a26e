"""A plain queue-based Add against a native loop, NumPy and PyTorch, and the cost of the checker.

PyTorch is optional: set TORCH_PYTHON to an interpreter that has it.
"""

import os
import statistics
import sys
from pathlib import Path
from typing import Iterator, List

from harness import ASCSIM, CPUS, Row, call, medians, mode

HERE = Path(__file__).parent
LARGE = 8192 * 8192
TILE_BYTES = 8192
NUMPY_NAMES = {"half": "float16", "float": "float32"}
HELLO = """#include <iostream>
#include <vector>
int main() { std::cout << "hello " << std::vector<int>(3).size() << std::endl; }
"""


def side_by_side(program: Path, dtype: str, elements: int, fast: bool, threads: int) -> List[float]:
    """The kernel's seconds, the native loop's, and the peak bytes."""
    tile = TILE_BYTES // (2 if dtype == "half" else 4)
    output = call(program, dtype, elements, 48, tile, 1, threads, env=mode(fast, threads))
    return [float(word) for word in output.split()]


def library(name: str, dtype: str, elements: int, calls: int, threads: int) -> float:
    python = os.environ["TORCH_PYTHON"] if name == "torch" else sys.executable
    return float(
        call(python, HERE / "frameworks.py", name, NUMPY_NAMES[dtype], elements, calls, threads)
    )


def large_rows(program: Path, dtype: str) -> Iterator[Row]:
    numpy = library("numpy", dtype, LARGE, 1, 1)
    for threads in sorted({1, CPUS}):
        work = f"{dtype} 8192 x 8192, {threads} thread{'s' * (threads > 1)}"
        fast, native, fast_peak = side_by_side(program, dtype, LARGE, True, threads)
        yield Row(f"{work}, `--fast`", fast, native, "native", 1.1)
        yield Row(f"{work}, `--fast`", fast, numpy, "NumPy", 1)
        if "TORCH_PYTHON" in os.environ:
            yield Row(
                f"{work}, `--fast`", fast, library("torch", dtype, LARGE, 1, threads), "PyTorch", 1
            )
        checked, native, peak = side_by_side(program, dtype, LARGE, False, threads)
        yield Row(f"{work}, checked", checked, native, "native", 2.2)
        if dtype == "half" and threads == CPUS:
            yield Row(f"{work}, checked, peak memory", peak, fast_peak, "`--fast`", 1.25, "B")


def small_rows(program: Path) -> Iterator[Row]:
    numpy = library("numpy", "half", 8 * 2048, 200, 1)
    for threads in sorted({1, CPUS}):
        output = call(program, "half", 8 * 2048, 8, 128, 2000, threads, env=mode(True, threads))
        fast, native = (float(word) for word in output.split()[:2])
        work = f"half 8 x 2048, tiles of 128, {threads} thread{'s' * (threads > 1)}, `--fast`"
        yield Row(work, fast, native, "native", 10)
        yield Row(work, fast, numpy, "NumPy", 1)


def small_part_rows(program: Path) -> Iterator[Row]:
    """What the tiles of 128 cost before any call has moved or added anything."""
    native, *parts = map(float, call(program, env=mode(True, 1)).split())
    names = ("with no tiles", "with only the queue calls", "with only bare copies and adds")
    for name, seconds in zip(names, parts):
        yield Row(f"half 8 x 2048, tiles of 128, {name}", seconds, native, "native", None)


def growth_rows(program: Path, many: Path) -> Iterator[Row]:
    for fast, name in ((True, "`--fast`"), (False, "checked")):
        large, small = (side_by_side(program, "half", n * LARGE, fast, CPUS)[0] for n in (10, 1))
        yield Row(f"Ten times the elements, {name}", large, small, "8192 x 8192", 11)

    def seconds(tiles: int, launches: int) -> float:
        return statistics.median(
            float(call(many, tiles, launches, env=mode(False, CPUS))) for _ in range(5)
        )

    yield Row(
        "Ten times the instructions, 48 cores, checked",
        seconds(960000, 1),
        seconds(96000, 1),
        "96,000 tiles",
        11,
    )
    yield Row(
        "Ten times the launches, 48 cores, checked",
        seconds(48, 5000),
        seconds(48, 500),
        "500 launches",
        11,
    )


def rows(scratch: Path) -> Iterator[Row]:
    program, many, hello = scratch / "side_by_side", scratch / "many", scratch / "hello.cpp"
    hello.write_text(HELLO)
    call(ASCSIM, "cc", "-march=native", HERE / "side_by_side.asc", "-o", program)
    for dtype in NUMPY_NAMES:
        yield from large_rows(program, dtype)
    yield from small_rows(program)
    call(ASCSIM, "cc", "-march=native", HERE / "small_parts.asc", "-o", scratch / "small_parts")
    yield from small_part_rows(scratch / "small_parts")
    kernel, baseline = medians(
        lambda: call(ASCSIM, "cc", HERE / "many.asc", "-o", many),
        lambda: call("g++", "-O2", hello, "-o", scratch / "hello"),
    )
    yield Row(
        "Compiling and linking a small kernel with its host", kernel, baseline, "hello world", 3
    )
    yield from growth_rows(program, many)
