"""Runs the suites named on the command line, or all of them, and prints one table.

A suite is a folder here whose suite.py has `rows(scratch: Path) -> Iterator[Row]`.
"""

import importlib
import sys
import tempfile
from pathlib import Path


def quantity(value: float, unit: str) -> str:
    if unit == "B":
        return f"{value / 2**20:.0f} MiB"
    for scale, name in ((1, "s"), (1e-3, "ms")):
        if value >= scale:
            return f"{value / scale:.4g} {name}"
    return f"{value / 1e-6:.4g} us"


def main() -> None:
    known = sorted(path.parent.name for path in Path(__file__).parent.glob("*/suite.py"))
    chosen = sys.argv[1:] or known
    if not set(chosen) <= set(known):
        sys.exit(f"usage: bench/run.sh [SUITE...], where the suites are {', '.join(known)}")
    print("| Work | Measured | Baseline | Ratio | Target | Met |\n|---|---|---|---|---|---|")
    for name in chosen:
        with tempfile.TemporaryDirectory() as scratch:
            for row in importlib.import_module(f"{name}.suite").rows(Path(scratch)):
                print(
                    f"| {row.work} | {quantity(row.measured, row.unit)} "
                    f"| {row.baseline_name}, {quantity(row.baseline, row.unit)} | {row.ratio:.2f} "
                    f"| {row.limit:g} | {'yes' if row.ratio <= row.limit else 'no'} |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
