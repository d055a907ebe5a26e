"""C++ types, as share/python/binding.h describes them. Each checks a value and gives its bytes."""

from __future__ import annotations

import ctypes
import dataclasses
import math
import numbers
import operator
import struct
import sys
from collections.abc import Mapping, Sequence
from typing import Any, Dict, cast

import numpy as np

from ._bfloat16 import from_bfloat16, to_bfloat16
from ._errors import ArgumentError
from ._memory import Memory, element_name, is_tensor

Description = Dict[str, Any]


class Type:
    """One that only its bytes can stand for."""

    def __init__(self, description: Description) -> None:
        self.size: int = description["bytes"]
        self.name = f"{description['kind']}{8 * self.size}"

    def pack(self, value: Any, name: str, memory: Memory) -> bytes:
        return self._raw(value, name, f"{self.size} bytes")

    def holds(self, element: str, size: int) -> bool:
        """Whether a pointer to this type may point to `size` bytes of such elements."""
        return size % self.size == 0

    def _raw(self, value: Any, name: str, expected: str) -> bytes:
        try:
            data = memoryview(value).tobytes()
        except (TypeError, ValueError):
            raise _mismatch(name, expected, value) from None
        if len(data) != self.size:
            raise ArgumentError(f"{name}: expected {self.size} bytes, got {len(data)}")
        return data


def _mismatch(name: str, expected: str, value: object) -> ArgumentError:
    shown = f" {value!r}" if isinstance(value, numbers.Number) else ""
    return ArgumentError(f"{name}: expected {expected}, got {type(value).__name__}{shown}")


class Integer(Type):
    def __init__(self, description: Description) -> None:
        super().__init__(description)
        kind, bits = description["kind"], 8 * self.size
        self._signed = kind == "int"
        self._least = -(1 << bits - 1) if self._signed else 0
        self._most = 1 if kind == "bool" else self._least + (1 << bits) - 1
        if kind == "bool":
            self.name = "bool"

    def pack(self, value: Any, name: str, memory: Memory) -> bytes:
        try:
            number = int(value) if isinstance(value, np.bool_) else operator.index(value)
        except TypeError:
            raise _mismatch(name, f"an integer ({self.name})", value) from None
        if not self._least <= number <= self._most:
            raise ArgumentError(
                f"{name}: {number} is outside the range of {self.name}, "
                f"{self._least} to {self._most}"
            )
        return number.to_bytes(self.size, sys.byteorder, signed=self._signed)

    def holds(self, element: str, size: int) -> bool:
        return self.name in (element, "uint8")  # GM_ADDR points to uint8_t.


class Real(Type):
    _FORMATS = {"float16": "e", "float32": "f", "float64": "d"}

    def pack(self, value: Any, name: str, memory: Memory) -> bytes:
        is_scalar = isinstance(value, (float, int, numbers.Real)) or getattr(value, "ndim", 1) == 0
        if not is_scalar or isinstance(value, np.complexfloating):
            raise _mismatch(name, f"a real number ({self.name})", value)
        try:
            return self._encode(float(value))
        except OverflowError:
            raise ArgumentError(f"{name}: {value} is outside the range of {self.name}") from None
        except (TypeError, ValueError):
            raise _mismatch(name, f"a real number ({self.name})", value) from None

    def _encode(self, value: float) -> bytes:
        if self.name in self._FORMATS:
            return struct.pack("=" + self._FORMATS[self.name], value)
        if self.name != "bfloat16":
            return np.longdouble(value).tobytes()
        bits = to_bfloat16(struct.unpack("=f", struct.pack("=f", value)))
        if math.isfinite(value) and not np.isfinite(from_bfloat16(bits)[0]):
            raise OverflowError
        return bits.tobytes()

    def holds(self, element: str, size: int) -> bool:
        return element == self.name or (self.name, element) == ("bfloat16", "uint16")


class Array(Type):
    def __init__(self, description: Description) -> None:
        super().__init__(description)
        self._element = parse(description["of"])

    def pack(self, value: Any, name: str, memory: Memory) -> bytes:
        count = self.size // self._element.size
        listed = isinstance(value, Sequence) or getattr(value, "ndim", 0) > 0
        if not listed or isinstance(value, str):
            raise _mismatch(name, f"a sequence of at most {count} elements", value)
        if len(value) > count:
            raise ArgumentError(f"{name}: expected at most {count} elements, got {len(value)}")
        packed = (self._element.pack(each, f"{name}[{i}]", memory) for i, each in enumerate(value))
        return b"".join(packed).ljust(self.size, b"\0")


class Struct(Type):
    def __init__(self, description: Description) -> None:
        super().__init__(description)
        self.name = f"a struct of {self.size} bytes"
        members = sorted(description["members"], key=lambda member: int(member[1]))
        self._members = {member: (offset, parse(kind)) for member, offset, kind in members}

    def pack(self, value: Any, name: str, memory: Memory) -> bytes:
        fields = fields_of(value)
        if fields is None:
            return self._raw(value, name, f"a dict with {', '.join(self._members)}")
        data = bytearray(self.size)
        for member, each in fields.items():
            if member not in self._members:
                known = ", ".join(self._members)
                raise ArgumentError(f"{name}: there is no member {member!r}; it has {known}")
            offset, kind = self._members[member]
            data[offset : offset + kind.size] = kind.pack(each, f"{name}.{member}", memory)
        if len(fields) < len(self._members):
            # The members of a union start at one offset, and any one of them will do.
            given = {self._members[member][0] for member in fields}
            missing = [member for member, (at, _) in self._members.items() if at not in given]
            if missing:
                raise ArgumentError(f"{name}: no value for {', '.join(missing)}")
        return bytes(data)


def fields_of(value: Any) -> Mapping[str, Any] | None:
    if isinstance(value, Mapping):
        return value
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return dict(zip(getattr(value, "_fields"), value))
    return None


class Pointer(Type):
    def __init__(self, description: Description) -> None:
        super().__init__(description)
        self._target = parse(description.get("to", {"kind": "opaque", "bytes": 1}))
        self._is_const = bool(description.get("const"))

    def pack(self, value: Any, name: str, memory: Memory) -> bytes:
        return self._address(value, name, memory).to_bytes(self.size, sys.byteorder)

    def _address(self, value: Any, name: str, memory: Memory) -> int:
        if isinstance(value, np.ndarray):
            self._require_elements(value.dtype, value.nbytes, name)
            return memory.place_array(value, name, self._is_const)
        if is_tensor(value):
            self._require_elements(value.dtype, value.numel() * value.element_size(), name)
            return memory.place_tensor(value, name, self._is_const)
        if value is None or isinstance(value, ctypes.c_void_p):
            return getattr(value, "value", None) or 0
        if fields_of(value) is not None:
            if not isinstance(self._target, Struct):
                raise ArgumentError(
                    f"{name}: the pointer's type names no struct; "
                    'pass kernels.pack("StructName", fields) in place of the fields'
                )
            value = bytearray(self._target.pack(value, name, memory))
        if not isinstance(value, (bytes, bytearray, memoryview, np.void, ctypes.Structure)):
            raise _mismatch(name, "an array or a tensor", value)
        data = np.frombuffer(cast(bytes, value), np.uint8)
        self._require_elements(data.dtype, data.nbytes, name)
        return memory.place_array(data, name, self._is_const)

    def _require_elements(self, dtype: object, size: int, name: str) -> None:
        element = element_name(dtype)
        if not self._target.holds(element, size):
            raise ArgumentError(
                f"{name}: expected an array of {self._target.name}, "
                f"got {size} bytes of {element}"
            )


_KINDS: dict[str, type[Type]] = {
    "bool": Integer,
    "int": Integer,
    "uint": Integer,
    "float": Real,
    "bfloat": Real,
    "array": Array,
    "struct": Struct,
    "pointer": Pointer,
    "opaque": Type,
}


def parse(description: Description) -> Type:
    return _KINDS[description["kind"]](description)
