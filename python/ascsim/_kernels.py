"""`load`, and the kernels that it gives."""

from __future__ import annotations

import ctypes
import functools
import operator
import os
import sys
from typing import Any, Callable, Iterable, Mapping, Sequence

import numpy as np
import numpy.typing as npt

from . import _runtime, _types
from ._errors import ArgumentError
from ._library import Source
from ._memory import Memory
from ._templates import Template

_MAX_BLOCKS = 65535
_DEFAULT_CHIP = "Ascend910B1"
_Launch = ctypes.CFUNCTYPE(
    None,
    ctypes.c_void_p,  # The kernel.
    ctypes.c_char_p,  # Its arguments.
    ctypes.c_int64,  # Blocks.
    ctypes.c_void_p,  # The stream.
    ctypes.c_char_p,  # The launch's file,
    ctypes.c_int,  # and its line.
)

# Findings and profiles keep the pointer, so these are never dropped.
_file_name = functools.lru_cache(maxsize=None)(os.fsencode)


class _Compiled:
    """A kernel whose template arguments, if it has any, are settled."""

    def __init__(self, description: Mapping[str, Any], spelling: str) -> None:
        bound = description["bound"][spelling]
        self.chip: bytes = description["chip"].encode()
        self.types = [_types.parse(each) for each in bound["parameters"]]
        self.launch = functools.partial(_Launch(bound["launch"]), bound["kernel"])


class Kernel:
    """`kernel[blocks](arguments)` launches it, and returns when the launch has ended."""

    def __init__(
        self, source: Source, declaration: Mapping[str, Any], compiled: _Compiled | None
    ) -> None:
        self.name: str = declaration["name"]
        self._source = source
        self._compiled = compiled
        self._template = None if compiled else Template(declaration)
        self._instances: dict[str, _Compiled] = {}
        parameters = declaration["parameters"]
        self._signature = f"{self.name}({', '.join(each['spelling'] for each in parameters)})"
        self._names = [each["name"] or str(i + 1) for i, each in enumerate(parameters)]
        if compiled and len(compiled.types) != len(parameters):  # A parameter pack.
            self._names = [str(i + 1) for i in range(len(compiled.types))]
        self._labels = [f"{self.name}: parameter {name}" for name in self._names]

    def __repr__(self) -> str:
        return f"<kernel {self._signature}>"

    def __call__(self, *arguments: object, **named: object) -> None:
        raise ArgumentError(f"a launch needs a block count, as in {self.name}[8](...)")

    def __getitem__(self, blocks: int | tuple[int]) -> Callable[..., None]:
        try:
            (number,) = blocks if isinstance(blocks, tuple) else (blocks,)
            count = operator.index(number)
        except (TypeError, ValueError):
            count = 0
        if not 1 <= count <= _MAX_BLOCKS:
            raise ArgumentError(
                f"{self.name}: expected a block count from 1 to {_MAX_BLOCKS}, got {blocks!r}"
            )
        return functools.partial(self._launch, count)

    def _in_order(self, arguments: Sequence[object], named: Mapping[str, object]) -> list[object]:
        if len(arguments) > len(self._names):
            raise ArgumentError(
                f"{self._signature} takes {len(self._names)} arguments, got {len(arguments)}"
            )
        rest = self._names[len(arguments) :]
        for name in named:
            if name not in rest and not (self._template and name in self._template.names):
                problem = "two values for" if name in self._names else "no"
                raise ArgumentError(f"{self._signature} has {problem} parameter {name}")
        missing = [name for name in rest if name not in named]
        if missing:
            raise ArgumentError(f"{self._signature} has no value for {', '.join(missing)}")
        return [*arguments, *(named[name] for name in rest)]

    def _instance(self, values: Sequence[object], named: Mapping[str, object]) -> _Compiled:
        assert self._template is not None
        spelling = self._template.instance(named, values)
        if spelling not in self._instances:
            description = self._source.describe(f"--instance={spelling}")
            self._instances[spelling] = _Compiled(description, spelling)
        if len(self._instances[spelling].types) != len(values):
            raise ArgumentError(f'for a parameter pack, use kernels["{self.name}<...>"]')
        return self._instances[spelling]

    def _launch(self, blocks: int, /, *arguments: object, **named: object) -> None:
        __tracebackhide__ = True  # pytest shows the test's line instead.
        values: Sequence[object] = arguments
        if named or len(arguments) != len(self._names):
            values = self._in_order(arguments, named)
        compiled = self._compiled or self._instance(values, named)
        memory = Memory()
        fields = zip(compiled.types, values, self._labels)
        packed = b"".join([kind.pack(value, label, memory) for kind, value, label in fields])
        caller = sys._getframe(1)
        site = (_file_name(caller.f_code.co_filename), caller.f_lineno)
        start = functools.partial(compiled.launch, packed, blocks, memory.stream, *site)
        taken = _runtime.get().launch(start, compiled.chip, memory.ranges(), memory.stream)
        refused = memory.copy_back()
        if taken:
            _runtime.report(taken, stacklevel=2)
        if refused:
            raise ArgumentError(f"{refused[0]}: the kernel wrote to a read-only or broadcast array")


class Kernels:
    """The kernels of one source, as attributes.

    `kernels["ns::name"]` also takes a qualified name, or an instance such as "name<half, 8>".
    """

    def __init__(self, source: Source) -> None:
        self._source = source
        self._description = source.describe()
        self._declared = {each["name"]: each for each in self._description["declared"]}
        self._kernels: dict[str, Kernel] = {}
        self._types: dict[str, _types.Type] = {}

    def __repr__(self) -> str:
        return f"<kernels of {self._source.path}: {', '.join(self._declared)}>"

    def __dir__(self) -> list[str]:
        return ["pack", *(name.rpartition("::")[2] for name in self._declared)]

    def __getattr__(self, name: str) -> Kernel:
        if name.startswith("__"):
            raise AttributeError(name)
        try:
            kernel = vars(self)[name] = self[name]
        except KeyError as error:
            raise AttributeError(error.args[0]) from None
        return kernel

    def __getitem__(self, spelling: str) -> Kernel:
        if spelling not in self._kernels:
            name, bracket, rest = spelling.partition("<")
            declaration = self._find(name.strip())
            qualified = declaration["name"] + bracket + rest
            compiled = None
            if bracket:
                compiled = _Compiled(self._source.describe(f"--instance={qualified}"), qualified)
            elif declaration["template"] is None:
                compiled = _Compiled(self._description, qualified)
            self._kernels[spelling] = Kernel(self._source, declaration, compiled)
        return self._kernels[spelling]

    def _find(self, name: str) -> Mapping[str, Any]:
        matches = [each for each in self._declared if each.endswith(f"::{name}")]
        matches = [name] if name in self._declared else matches
        path = self._source.path
        if not matches:
            known = ", ".join(self._declared) or "none"
            raise KeyError(f"{path} has no kernel {name}; it has {known}")
        if len(matches) > 1:
            raise KeyError(f'{path} has {" and ".join(matches)}; use kernels["{matches[0]}"]')
        declaration: Mapping[str, Any] = self._declared[matches[0]]
        if declaration["overloaded"]:
            raise KeyError(f"{path} overloads the kernel {name}; give each a name of its own")
        return declaration

    def pack(self, struct: str, fields: object) -> npt.NDArray[np.uint8]:
        """The bytes of one of the source's structs, for a parameter such as `GM_ADDR tiling`."""
        if struct not in self._types:
            described = self._source.describe(f"--type={struct}")["types"][struct]
            self._types[struct] = _types.parse(described)
        memory = Memory()
        data = self._types[struct].pack(fields, struct, memory)
        for _, _, name in memory.ranges():
            raise ArgumentError(f"{name}: an array is device memory only during its own launch")
        return np.frombuffer(bytearray(data), np.uint8)


def _definition(name: str, value: object) -> str:
    return name if value is None else f"{name}={int(value) if isinstance(value, bool) else value}"


def load(
    path: str | os.PathLike[str],
    defines: Mapping[str, object] | None = None,
    include_dirs: Iterable[str | os.PathLike[str]] = (),
    soc: str | None = None,
    flags: Iterable[str] = (),
) -> Kernels:
    """Compiles a source, or finds it in the cache, and gives its kernels.

    `soc` is the chip, by default that of ASCSIM_SOC or Ascend910B1. `flags` go to `ascsim cc`.
    """
    for name, items in (("include_dirs", include_dirs), ("flags", flags)):
        if isinstance(items, (str, os.PathLike)):
            raise TypeError(f"{name} takes a list; put brackets around {items!r}")
    source = os.fspath(path)
    os.stat(source)
    arguments = ["--soc", soc or _runtime.get().option("soc") or _DEFAULT_CHIP]
    if os.environ.get("ASCSIM_DEBUGGER") == "1":
        arguments.append("-O0")
    other_flags = list(flags)
    arguments += other_flags
    for name, value in (defines or {}).items():
        arguments += ["-D", _definition(name, value)]
    folders = [os.fspath(folder) for folder in include_dirs]
    for folder in folders:
        arguments += ["-I", folder]
    if os.path.splitext(source)[1] not in (".cpp", ".cc", ".cxx"):
        arguments += ["-x", "asc"]
    # The compiler would take these for an option, and for a file of options.
    arguments.append(os.path.join(".", source) if source.startswith(("-", "@")) else source)
    return Kernels(Source(source, arguments, None if other_flags else folders))
