"""What `import ascsim` adds to a launch, the time of a cached load, and built-in operators.

PyTorch is optional: set TORCH_PYTHON to an interpreter that has it.
"""

import os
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
    if "TORCH_PYTHON" in os.environ:
        output = call(os.environ["TORCH_PYTHON"], HERE / "torch_add.py", env=ENVIRONMENT)
        on_device, on_cpu = map(float, output.split())
        yield Row("`torch.add` of 64 MiB npu tensors", on_device, on_cpu, "CPU tensors", 1.5)
