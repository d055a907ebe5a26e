"""A large Matmul against PyTorch's float32 product, and the time to compile a small one.

PyTorch is optional: set TORCH_PYTHON to an interpreter that has it.
"""

import os
from pathlib import Path
from typing import Iterator, List

from add.suite import HELLO
from harness import ASCSIM, CPUS, ROOT, Row, call, medians, mode

SIDE = 2048
TORCH = """
import statistics, sys, timeit, torch
side, threads = map(int, sys.argv[1:])
torch.set_num_threads(threads)
a, b, c = (torch.ones(side, side) for _ in range(3))
print(statistics.median(timeit.repeat(lambda: torch.mm(a, b, out=c), number=1, repeat=5)))
"""


def measure(program: Path, dtype: str, fast: bool, threads: int) -> List[float]:
    """The seconds and the peak bytes."""
    return [float(word) for word in call(program, dtype, SIDE, env=mode(fast, threads)).split()]


def rows(scratch: Path) -> Iterator[Row]:
    program, hello = scratch / "product", scratch / "hello.cpp"
    call(ASCSIM, "cc", Path(__file__).parent / "product.asc", "-o", program)
    for threads in sorted({1, CPUS}):
        work = f"Matmul {SIDE} x {SIDE} x {SIDE}, {threads} thread{'s' * (threads > 1)}"
        fast, fast_peak = measure(program, "half", True, threads)
        checked, peak = measure(program, "half", False, threads)
        if "TORCH_PYTHON" in os.environ:
            torch = float(call(os.environ["TORCH_PYTHON"], "-c", TORCH, SIDE, threads))
            yield Row(f"{work}, half, `--fast`", fast, torch, "PyTorch", 1.5)
            yield Row(f"{work}, half, checked", checked, torch, "PyTorch", 2.5)
        yield Row(f"{work}, half, checked, peak memory", peak, fast_peak, "`--fast`", 1.25, "B")
        integers = measure(program, "int8", True, threads)[0]
        yield Row(f"{work}, int8, `--fast`", integers, fast, "half", 1)
    hello.write_text(HELLO)
    kernel, baseline = medians(
        lambda: call(ASCSIM, "cc", ROOT / "examples/matmul/main.asc", "-o", scratch / "small"),
        lambda: call("g++", "-O2", hello, "-o", scratch / "hello"),
    )
    yield Row("Compiling and linking `examples/matmul`", kernel, baseline, "hello world", 5)
