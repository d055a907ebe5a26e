"""ascsim's stand-in for torch_npu. It adds the device "npu", whose memory is the simulator's."""

from typing import Any

import torch

from . import npu

__version__ = torch.__version__.partition("+")[0] + "+ascsim"

_FORMAT_ND = 2

torch.utils.rename_privateuse1_backend("npu")
torch._register_device_module("npu", npu)
torch.utils.generate_methods_for_privateuse1_backend(for_storage=True)


def get_npu_format(tensor: torch.Tensor) -> int:
    return int(torch.ops.npu.get_npu_format(tensor))


def npu_format_cast(tensor: torch.Tensor, acl_format: int) -> torch.Tensor:
    allowed = npu.config.allow_internal_format or acl_format == _FORMAT_ND
    return torch.ops.npu.npu_format_cast(tensor, acl_format) if allowed else tensor


def __getattr__(name: str) -> Any:
    if name.lstrip("_").startswith("npu_"):
        raise npu.Unsupported(
            f"torch_npu.{name} is one of the vendor's built-in operators, which ascsim lacks"
        )
    raise npu.Unsupported(f"ascsim's torch_npu has no {name}")
