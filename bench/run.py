"""Runs the suites named on the command line, or all of them, and prints one table.

A suite is a folder here whose suite.py has `rows(scratch: Path) -> Iterator[Row]`.
"""

import importlib
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import List


def quantity(value: float, unit: str) -> str:
    if unit == "B":
        return f"{value / 2**20:.0f} MiB"
    for scale, name in ((1, "s"), (1e-3, "ms")):
        if value >= scale:
            return f"{value / scale:.4g} {name}"
    return f"{value / 1e-6:.4g} us"


def print_row(cells: List[str], tsv: bool) -> None:
    line = "\t".join(cells).replace("`", "") if tsv else f"| {' | '.join(cells)} |"
    print(line, flush=True)


def run_suite(name: str, tsv: bool) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for row in importlib.import_module(f"{name}.suite").rows(Path(scratch)):
            baseline = f"{row.baseline_name}, {quantity(row.baseline, row.unit)}"
            verdict = [f"{row.ratio:.3g}", "", ""]
            if row.limit is not None:
                verdict[1:] = f"{row.limit:g}", "yes" if row.ratio <= row.limit else "no"
            print_row([row.work, quantity(row.measured, row.unit), baseline, *verdict], tsv)


def main() -> None:
    known = sorted(path.parent.name for path in Path(__file__).parent.glob("*/suite.py"))
    tsv = "--tsv" in sys.argv
    chosen = [word for word in sys.argv[1:] if word != "--tsv"] or known
    if not set(chosen) <= set(known):
        sys.exit(f"usage: bench/run.sh [--tsv] [SUITE...], where the suites are {', '.join(known)}")
    titles = ["Work", "Measured", "Baseline", "Ratio", "Target", "Met"]
    print_row([title.lower() for title in titles] if tsv else titles, tsv)
    if not tsv:
        print("|---" * len(titles) + "|")
    # A program's peak memory starts from its parent's, so each suite gets a fresh process.
    for name in chosen:
        with ProcessPoolExecutor(1) as process:
            process.submit(run_suite, name, tsv).result()


if __name__ == "__main__":
    main()
