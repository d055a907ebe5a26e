"""Turns the arrays and tensors of one launch into ranges of device memory."""

from __future__ import annotations

import functools
import sys
from typing import Any

import numpy as np
import numpy.typing as npt

from ._errors import ArgumentError

Array = npt.NDArray[Any]


def is_tensor(value: object) -> bool:
    torch = sys.modules.get("torch")
    return torch is not None and isinstance(value, torch.Tensor)


@functools.lru_cache(maxsize=None)
def element_name(dtype: object) -> str:
    """A dtype of NumPy or of PyTorch, in the spelling that they share."""
    return str(dtype).replace("torch.", "")


def _bytes_of(array: Array) -> Array:
    return array.reshape(-1).view(np.uint8)


class Memory:
    def __init__(self) -> None:
        self.stream: int | None = None  # PyTorch's current one, if a tensor is on the device.
        self._ranges: list[tuple[int, int, str]] = []
        self._kept: list[Array] = []
        self._copies: list[tuple[Array, Array, Array, str]] = []

    def place_array(self, array: Array, name: str, only_read: bool = False) -> int:
        """The address that the kernel gets. `only_read` is the kernel's promise not to write."""
        flags = array.flags
        if array.dtype.hasobject or not array.dtype.isnative:
            raise ArgumentError(f"{name}: the device has no elements of type {array.dtype}")
        if not (flags.c_contiguous and flags.aligned and (flags.writeable or only_read)):
            copy = np.array(array, order="C", subok=False)
            if not only_read:
                self._copies.append((array, copy, _bytes_of(copy).copy(), name))
            array = copy
        self._kept.append(array)
        return self._add(array.__array_interface__["data"][0], array.nbytes, name)

    def place_tensor(self, tensor: Any, name: str, only_read: bool) -> int:
        torch = sys.modules["torch"]
        if tensor.layout != torch.strided or tensor.is_conj() or tensor.is_neg():
            raise ArgumentError(f"{name}: expected a plain dense tensor")
        if tensor.is_cpu and tensor.is_contiguous():
            return self._add(tensor.data_ptr(), tensor.numel() * tensor.element_size(), name)
        if tensor.is_cpu:
            # NumPy lacks some of PyTorch's types, but has one of each size.
            alike = {1: torch.int8, 2: torch.int16}.get(tensor.element_size(), tensor.dtype)
            return self.place_array(tensor.detach().view(alike).numpy(), name, only_read)
        if tensor.device.type != "npu" or not tensor.is_contiguous():
            raise ArgumentError(f"{name}: expected a CPU tensor, or a contiguous npu tensor")
        self.stream = torch.npu.current_stream().npu_stream
        return int(tensor.data_ptr())

    def _add(self, begin: int, size: int, name: str) -> int:
        if size == 0:
            return 0
        self._ranges.append((begin, begin + size, name))
        return begin

    def ranges(self) -> list[tuple[int, int, str]]:
        """Views that overlap share one range."""
        merged: list[tuple[int, int, str]] = []
        for begin, end, name in sorted(self._ranges):
            if merged and begin < merged[-1][1]:
                merged[-1] = (merged[-1][0], max(end, merged[-1][1]), merged[-1][2])
            else:
                merged.append((begin, end, name))
        return merged

    def copy_back(self) -> list[str]:
        """Brings back what the kernel changed in copies. Gives the arrays that cannot take it."""
        refused = []
        for array, copy, before, name in self._copies:
            if np.array_equal(_bytes_of(copy), before):
                continue
            repeats = any(step == 0 and size > 1 for step, size in zip(array.strides, array.shape))
            if repeats or not array.flags.writeable:
                refused.append(name)
            else:
                array[...] = copy
        return refused
