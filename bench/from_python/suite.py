"""What `import ascsim` adds to a launch, and the time of a cached load."""

import sys
from pathlib import Path
from typing import Iterator

from harness import ASCSIM, BUILD, ROOT, Row, call

HERE = Path(__file__).parent
PACKAGES = BUILD / "lib/ascsim/toolkit/python/site-packages"
ENVIRONMENT = {"PYTHONPATH": f"{PACKAGES}:{ROOT / 'bench'}"}


def rows(scratch: Path) -> Iterator[Row]:
    call(ASCSIM, "cc", "-shared", HERE / "empty.asc", "-o", scratch / "empty.so")
    output = call(sys.executable, HERE / "launches.py", scratch / "empty.so", env=ENVIRONMENT)
    python, native, load = map(float, output.split())
    work = "A launch from Python on three 64 MiB arrays, less one from C++"
    yield Row(work, python - native, 50e-6, "limit", 1)
    yield Row("A cached `ascsim.load` of the textbook Add", load, 0.2, "limit", 1)
