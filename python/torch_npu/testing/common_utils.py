"""Inputs for operators' tests."""

from __future__ import annotations

from typing import Any, Sequence

import numpy as np
import torch

from .. import npu_format_cast


def create_common_tensor(
    item: Sequence[Any], minValue: float, maxValue: float, device: str | None = None
) -> tuple[torch.Tensor, torch.Tensor]:
    """The same random values on the CPU and the device. `item` is (dtype, format or -1, shape)."""
    dtype, npu_format, shape = item
    on_cpu = torch.from_numpy(np.random.uniform(minValue, maxValue, shape).astype(dtype))
    on_device = on_cpu.to(device or "npu")
    return on_cpu, on_device if npu_format == -1 else npu_format_cast(on_device, npu_format)
