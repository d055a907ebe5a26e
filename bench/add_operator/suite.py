"""ops/add: its predicted time on Ascend910B1, its speed on the CPU, and the memory of add_host."""

import csv
import itertools
import json
import sys
from pathlib import Path
from typing import Iterator, List

import numpy as np

from harness import ASCSIM, CPUS, ROOT, Row, call, medians, mode

HERE = Path(__file__).parent
SIDE = 8192
UB_BYTES = 192 * 1024
PEAK_OF_CHILD = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024)"
)


def build(folder: Path) -> None:
    script = 'eval "$("$1" env)" && cmake -S "$2" -B "$3" && cmake --build "$3" --parallel "$4"'
    call("bash", "-c", script, "build", ASCSIM, HERE, folder, CPUS)


def profile(folder: Path, program: Path, *arguments: str) -> List[float]:
    """Each launch's predicted seconds, starting with an empty L2."""
    reports = folder / "profile"
    call(ASCSIM, "profile", "--l2", "cold", "-o", reports, program, "--", *arguments)
    launches = json.loads((reports / "summary.json").read_text())["launches"]
    return [launch["task_us"] * 1e-6 for launch in launches]


def predict(folder: Path, launches: List[str]) -> List[float]:
    (folder / "launches.txt").write_text("\n".join(launches))
    return profile(folder, folder / "launches", str(folder / "launches.txt"))


def vendors_best(folder: Path) -> float:
    with open(ROOT / "calibration" / "measurements.tsv", encoding="utf-8") as file:
        row = next(row for row in csv.DictReader(file, delimiter="\t") if row["id"] == "add6")
    (seconds,) = profile(folder, folder / "rows", *row["command"].split()[1:])
    return seconds


def sweep(elements: int) -> Iterator[str]:
    """Launches of the plain kernel. To save time, large arrays skip few cores and short tiles."""
    bypass = int(6 * elements > 192 << 20)
    all_cores = (1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 24, 32, 40, 48)
    for cores, buffers in itertools.product(all_cores, (1, 2, 3, 4)):
        if cores * 256 > elements or (elements >= 1 << 22 and cores < 24):
            continue
        share = -(-elements // 256 // cores) * 256
        fitting = (UB_BYTES - 256) // (6 * buffers) // 256 * 256
        wanted = [-(-share // 512) * 256, *(1 << power for power in range(9, 16))]
        for tile in {min(share, fitting, length) for length in wanted}:
            fills_buffers = (buffers - 1) * tile < share
            if fills_buffers and (elements // tile <= 2048 or tile == fitting):
                yield f"plain {elements} {cores} {tile} {buffers} {bypass}"


def matrix(rows: int, columns: int, dtype: str = "float16", transposed: bool = False) -> str:
    return f"{dtype} {rows} {columns} " + (f"1 {rows}" if transposed else f"{columns} 1")


def same_shape(rows: int, columns: int, dtype: str = "float16") -> str:
    return f"operator {matrix(rows, columns, dtype)} {matrix(rows, columns, dtype)}"


def shape_rows(folder: Path) -> Iterator[Row]:
    """Broadcast and transposed inputs, beside dense inputs of z's shape."""
    for rows, columns, kind, limit in [
        (SIDE, SIDE, "a row", 1),
        (SIDE, SIDE, "a column", 1),
        (SIDE, SIDE, "a transposed input", 2),
        *((4200000 // length, length, "a column", 1.3) for length in (3, 17, 100, 1000, 1001)),
        *((4200000 // length, length, "a row", 1.3) for length in (3, 1000, 1001)),
    ]:
        y_shape = {"a row": (1, columns), "a column": (rows, 1)}.get(kind, (rows, columns))
        y = matrix(*y_shape, transposed="transposed" in kind)
        launches = [f"operator {matrix(rows, columns)} {y}", same_shape(rows, columns)]
        ours, same = predict(folder, launches)
        work = f"Predicted: half {rows} x {columns} plus {kind}"
        yield Row(work, ours, same, "same shape", limit)


def type_rows(folder: Path) -> Iterator[Row]:
    """Beside a float32 Add whose three arrays hold as many bytes."""
    pairs = (("int64", "int64"), ("float32", "float16"))
    for (first, second), power in itertools.product(pairs, (20, 24)):
        count = 1 << power
        all_bytes = count * (2 * np.dtype(first).itemsize + np.dtype(second).itemsize)
        launch = f"operator {matrix(1, count, first)} {matrix(1, count, second)}"
        ours, floats = predict(folder, [launch, same_shape(1, all_bytes // 12, "float32")])
        work = f"Predicted: {first} plus {second}, 2^{power} elements"
        yield Row(work, ours, floats, "float32 of as many bytes", 1.3)


def predicted_rows(folder: Path) -> Iterator[Row]:
    (same,) = predict(folder, [same_shape(SIDE, SIDE)])
    yield Row("Predicted: half 8192 x 8192", same, vendors_best(folder), "the vendor's best", 1)
    yield from shape_rows(folder)
    yield from type_rows(folder)
    for power in range(10, 27):
        count = 1 << power
        plain = sorted(sweep(count))
        ours, *others = predict(folder, [same_shape(1, count), *plain])
        best, launch = min(zip(others, plain))
        cores, tile, buffers = launch.split()[2:5]
        name = f"best of {len(plain)} (cores {cores}, tile {tile}, buffers {buffers})"
        yield Row(f"Predicted: half, 2^{power} elements", ours, best, name, 1.05)


def cpu_rows(folder: Path) -> Iterator[Row]:
    for dtype, threads in itertools.product(("float16", "float32"), sorted({1, CPUS})):
        for fast, name, limit in ((True, "`--fast`", 1.15), (False, "checked", 4)):
            output = call(folder / "on_cpu", dtype, SIDE * SIDE, threads, env=mode(fast, threads))
            ours, native = (float(word) for word in output.split())
            work = f"`LaunchAdd`, {dtype} 8192 x 8192, {threads} thread{'s' * (threads > 1)}"
            yield Row(f"{work}, {name}", ours, native, "native", limit)


def memory_rows(folder: Path) -> Iterator[Row]:
    array = np.ones((SIDE, SIDE), np.float16)
    for name, stored in (("C", array), ("Fortran", array.T)):
        np.save(folder / "x.npy", stored)
        command = [folder / "add" / "add_host", folder / "x.npy", folder / "x.npy"]
        peak = call(sys.executable, "-c", PEAK_OF_CHILD, *command, "-o", "/dev/null")
        work = f"Peak memory of `add_host`, half 8192 x 8192 in {name} order, checked"
        arrays = 3 * array.nbytes
        yield Row(work, int(peak), arrays, "three arrays", round(1.3 + (64 << 20) / arrays, 2), "B")


def profiling_row(folder: Path) -> Row:
    np.save(folder / "x.npy", np.ones((SIDE, SIDE), np.float16))
    program = folder / "add" / "add_host"
    arguments = (str(folder / "x.npy"), str(folder / "x.npy"), "-o", "/dev/null")
    profiled, default = medians(
        lambda: profile(folder, program, *arguments),
        lambda: call(program, *arguments, env=mode(False, CPUS)),
    )
    return Row("Profiling `add_host`, half 8192 x 8192", profiled, default, "default run", 2)


def rows(scratch: Path) -> Iterator[Row]:
    build(scratch)
    yield from cpu_rows(scratch)
    yield from memory_rows(scratch)
    yield profiling_row(scratch)
    yield from predicted_rows(scratch)
