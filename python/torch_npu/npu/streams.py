"""Streams and events. PyTorch's own classes do the work."""

from __future__ import annotations

import contextlib
import ctypes
from typing import Any, Iterator

import torch

from .._backend import library


class Stream(torch.Stream):
    def __new__(cls, device: object = None, priority: int = 0, **identity: int) -> Any:
        if identity:
            return super().__new__(cls, **identity)
        return super().__new__(cls, "npu", priority=priority)

    @property
    def npu_stream(self) -> int:
        """The aclrtStream."""
        return int(library.torch_npu_stream_handle(self.stream_id))

    @property
    def _as_parameter_(self) -> object:
        return ctypes.c_void_p(self.npu_stream)

    def record_event(self, event: Event | None = None) -> Event:
        event = event or Event()
        event.record(self)
        return event


class Event(torch.Event):
    def __new__(cls, enable_timing: bool = False, blocking: bool = False) -> Any:
        # `elapsed_time` refuses an instance of a subclass.
        return torch.Event("npu", enable_timing=enable_timing, blocking=blocking)


def _stream(stream_id: int) -> Stream:
    kind = torch.accelerator.current_stream().device_type
    return Stream(stream_id=stream_id, device_index=0, device_type=kind)


def current_stream(device: object = None) -> Stream:
    return _stream(torch.accelerator.current_stream().stream_id)


def default_stream(device: object = None) -> Stream:
    return _stream(0)


def set_stream(stream: torch.Stream | None) -> None:
    if stream is not None:
        torch.accelerator.set_stream(stream)


@contextlib.contextmanager
def stream(stream: torch.Stream | None) -> Iterator[None]:
    earlier = current_stream()
    set_stream(stream)
    try:
        yield
    finally:
        set_stream(earlier)
