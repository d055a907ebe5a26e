"""Spells the template arguments of a launch as C++."""

from __future__ import annotations

import numbers
import re
from typing import Any, Mapping, Sequence

import numpy as np

from ._errors import ArgumentError
from ._memory import element_name

_TYPES = {
    "bool": "bool",
    "float16": "half",
    "bfloat16": "bfloat16_t",
    "float32": "float",
    "float64": "double",
    **{f"{sign}int{bits}": f"{sign}int{bits}_t" for sign in ("", "u") for bits in (8, 16, 32, 64)},
}


def _spell_type(value: Any, name: str) -> str:
    if isinstance(value, str):
        return _TYPES.get(value, value)
    if isinstance(value, type) and issubclass(value, np.generic):
        value = np.dtype(value)
    if type(value).__name__ == "dtype" or isinstance(value, np.dtype):
        if element_name(value) in _TYPES:
            return _TYPES[element_name(value)]
    raise ArgumentError(f"{name}: expected a dtype of the device or a C++ type's name, got {value}")


def _spell_value(value: Any, name: str) -> str:
    if isinstance(value, (bool, np.bool_)):
        return "true" if value else "false"
    if isinstance(value, numbers.Integral):
        return str(int(value))
    if isinstance(value, str):
        return value
    raise ArgumentError(f"{name}: expected an integer, a bool or C++ text, got {value!r}")


class Template:
    def __init__(self, declaration: Mapping[str, Any]) -> None:
        self._kernel: str = declaration["name"]
        self._parameters: list[dict[str, Any]] = declaration["template"]
        self.names = [each["name"] for each in self._parameters]
        # For each type, the kernel's parameters that are pointers to it.
        self._pointers = {
            name: [
                index
                for index, each in enumerate(declaration["parameters"])
                if re.fullmatch(rf"(const )?{re.escape(name)}( const)? ?\*[\w ]*", each["spelling"])
            ]
            for name in self.names
        }

    def instance(self, given: Mapping[str, Any], arguments: Sequence[Any]) -> str:
        spelled = [self._spell(each, given, arguments) for each in self._parameters]
        # Defaults are left to the compiler where it can be, since they may name other parameters.
        while spelled and spelled[-1] is None:
            spelled.pop()
        texts = [text or each["default"] for text, each in zip(spelled, self._parameters)]
        return f"{self._kernel}<{', '.join(texts)}>"

    def _spell(
        self, parameter: Mapping[str, Any], given: Mapping[str, Any], arguments: Sequence[Any]
    ) -> str | None:
        name = parameter["name"]
        label = f"{self._kernel}: template parameter {name}"
        if name in given:
            return (_spell_type if parameter["is_type"] else _spell_value)(given[name], label)
        for index in self._pointers[name]:
            if hasattr(arguments[index], "dtype"):
                return _spell_type(arguments[index].dtype, label)
        if parameter["default"] is not None:
            return None
        how = f"pass {name}=..." if name else f'use kernels["{self._kernel}<...>"]'
        raise ArgumentError(f"{label} has no value; {how}")
