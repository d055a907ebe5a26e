"""Importing this sends code that names the device "cuda" to the device "npu"."""

from __future__ import annotations

import functools
from typing import Any, Callable

import torch

from .. import npu

_FACTORIES = """
    arange as_tensor empty empty_like empty_strided eye full full_like linspace logspace normal ones
    ones_like rand rand_like randint randint_like randn randn_like randperm scalar_tensor tensor
    tril_indices triu_indices zeros zeros_like
"""
_METHODS = "new_empty new_empty_strided new_full new_ones new_tensor new_zeros to"
_QUERIES = """
    Event Stream current_device current_stream default_stream device device_count empty_cache
    get_device_name get_device_properties is_available manual_seed manual_seed_all
    max_memory_allocated mem_get_info memory_allocated reset_peak_memory_stats set_device
    set_stream stream synchronize
"""


def _moved(value: Any) -> Any:
    if isinstance(value, (str, torch.device)) and str(value).partition(":")[0] == "cuda":
        return torch.device(str(value).replace("cuda", "npu"))
    return value


def _redirected(function: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(function)
    def call(*arguments: Any, **named: Any) -> Any:
        return function(*map(_moved, arguments), **{key: _moved(named[key]) for key in named})

    return call


for _owner, _names in ((torch, _FACTORIES), (torch.Tensor, _METHODS), (torch.nn.Module, "to")):
    for _name in _names.split():
        setattr(_owner, _name, _redirected(getattr(_owner, _name)))
for _name in _QUERIES.split():
    _twin = getattr(npu, _name)
    setattr(torch.cuda, _name, _twin if isinstance(_twin, type) else _redirected(_twin))
torch.Tensor.cuda = _redirected(torch.Tensor.npu)
torch.Tensor.is_cuda = torch.Tensor.is_npu
torch.nn.Module.cuda = _redirected(torch.nn.Module.npu)
