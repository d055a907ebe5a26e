"""Prints the seconds of a built-in Add of 64 MiB tensors on the device "npu", and on the CPU."""

import torch
import torch_npu  # noqa: F401  (It adds the device.)
from harness import medians

x, y = torch.rand(2, 16 << 20)
x_npu, y_npu = x.npu(), y.npu()
print(*medians(lambda: x_npu + y_npu, lambda: x + y, rounds=31))
