"""torch.npu: the one simulated device."""

from __future__ import annotations

import contextlib
import ctypes
import types
from typing import Any, Iterator

import torch

from .._backend import library
from .random import (  # noqa: F401
    get_rng_state,
    initial_seed,
    manual_seed,
    manual_seed_all,
    seed,
    set_rng_state,
)
from .streams import Event, Stream, current_stream, default_stream, set_stream, stream  # noqa: F401

# Of aclrtDevAttr.
_ATTRIBUTES = {
    "cube_core_num": 102,
    "vector_core_num": 201,
    "total_memory": 301,
    "L2_cache_size": 302,
}

config = types.SimpleNamespace(allow_internal_format=True)


class Unsupported(AttributeError, NotImplementedError):
    """Code that asks with `hasattr` goes on, and other code learns what is missing."""


def is_available() -> bool:
    return True


def is_initialized() -> bool:
    return True


def is_bf16_supported() -> bool:
    return bool(get_device_name().startswith(("Ascend910B", "Ascend910_93")))


def is_current_stream_capturing() -> bool:
    return False


def _is_in_bad_fork() -> bool:
    return False


def init() -> None:
    """The device is ready once the package is imported."""


def set_compile_mode(jit_compile: bool = False) -> None:
    """It concerns only the vendor's built-in operators."""


def device_count() -> int:
    return 1


def current_device() -> int:
    return 0


def set_device(device: torch.device | str | int | None) -> None:
    wanted = torch.device(f"npu:{device}" if isinstance(device, int) else device or "npu")
    if wanted.type != "npu" or wanted.index not in (0, None):
        raise RuntimeError(f"there is no {wanted}; the only device is npu:0")


@contextlib.contextmanager
def device(device: torch.device | str | int | None) -> Iterator[None]:
    set_device(device)
    yield


def synchronize(device: object = None) -> None:
    torch.accelerator.synchronize()


def get_device_name(device: object = None) -> str:
    return str(library.aclrtGetSocName().decode())


def get_device_properties(device: object = None) -> types.SimpleNamespace:
    properties = types.SimpleNamespace(name=get_device_name())
    for name, attribute in _ATTRIBUTES.items():
        value = ctypes.c_int64()
        library.aclrtGetDeviceInfo(0, attribute, ctypes.byref(value))
        setattr(properties, name, value.value)
    return properties


def memory_allocated(device: object = None) -> int:
    return int(library.torch_npu_memory_usage(False).allocated)


def max_memory_allocated(device: object = None) -> int:
    return int(library.torch_npu_memory_usage(False).peak)


def reset_peak_memory_stats(device: object = None) -> None:
    library.torch_npu_memory_usage(True)


def mem_get_info(device: object = None) -> tuple[int, int]:
    total = get_device_properties().total_memory
    return total - memory_allocated(), total


# Nothing is cached, so no more is reserved than is allocated.
memory_reserved = memory_allocated
max_memory_reserved = max_memory_allocated
empty_cache = synchronize


def __getattr__(name: str) -> Any:
    raise Unsupported(f"ascsim's torch.npu has no {name}")
