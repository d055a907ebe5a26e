"""Usage: check.py [--update]

Counts the instructions that some kernels take under callgrind, and compares them with counts.tsv.
Unlike times, the counts do not vary with the machine's load. They hold for Debian 12's g++ on
x86-64, where valgrind offers AVX2. --update stores the new counts.
"""

import csv
import re
import sys
import tempfile
from pathlib import Path
from typing import Dict, Iterator, Tuple

from harness import ASCSIM, call, mode

HERE = Path(__file__).parent
STORED = HERE / "counts.tsv"
MARGIN = 0.08

Key = Tuple[str, str]


def measure(scratch: Path) -> Iterator[Tuple[Key, int]]:
    native = scratch / "native.o"
    call("g++", "-march=skylake", "-c", HERE.parent / "kernels/native.cpp", "-o", native)
    call(ASCSIM, "cc", HERE / "kernels.asc", native, "-o", scratch / "kernels")
    call(ASCSIM, "cc", HERE / "raw_pointers.asc", "-o", scratch / "raw_pointers")
    for name in ("fast", "checked"):
        for program in ("kernels", "raw_pointers"):
            dumps = f"--callgrind-out-file={scratch / name}-{program}"
            options = ["-q", "--tool=callgrind", dumps]
            call("valgrind", *options, scratch / program, env=mode(name == "fast", 1))
        for dump in sorted(scratch.glob(f"{name}-*.*")):
            fields = dict(re.findall(r"^(?:desc: )?(Trigger|totals): (.*)", dump.read_text(), re.M))
            yield (fields["Trigger"].removeprefix("Client Request: "), name), int(fields["totals"])


def complaints(stored: Dict[Key, int], counts: Dict[Key, int]) -> Iterator[str]:
    """A count that has fallen must be stored too, or the gain could be lost unnoticed."""
    for key in sorted(stored.keys() | counts.keys()):
        before, now = stored.get(key, 0), counts.get(key, 0)
        if abs(now - before) > MARGIN * before:
            yield f"{', '.join(key)}: {now:,} instructions, where {before:,} are stored"


def main() -> None:
    if sys.argv[1:] not in ([], ["--update"]):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        counts = dict(measure(Path(scratch)))
    if sys.argv[1:]:
        lines = (f"{kernel}\t{name}\t{count}\n" for (kernel, name), count in sorted(counts.items()))
        STORED.write_text("kernel\tmode\tinstructions\n" + "".join(lines))
    with STORED.open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    stored = {(row["kernel"], row["mode"]): int(row["instructions"]) for row in rows}
    if found := list(complaints(stored, counts)):
        sys.exit("\n".join([*found, "If that is meant, run bench/counts.sh --update"]))
    print(f"{len(counts)} instruction counts are within {MARGIN:.0%} of the stored ones")


if __name__ == "__main__":
    main()
