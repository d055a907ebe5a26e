"""What the package raises, and the entries of a report."""

from typing import List, Sequence, TypedDict


class Site(TypedDict):
    file: str
    line: int
    block: int
    core: str
    pipe: str
    note: str


class Finding(TypedDict):
    rule: str
    severity: str
    message: str
    kernel: str
    count: int
    sites: List[Site]
    fix: str


class _Findings(Exception):
    def __init__(self, text: str, findings: Sequence[Finding] = ()) -> None:
        super().__init__(text)
        self.findings = list(findings)


class KernelError(_Findings, RuntimeError):
    """A launch would go wrong on the chip. `findings` lists its errors, and then its warnings."""


class KernelWarning(_Findings, UserWarning):
    """A launch may go wrong on the chip. `findings` holds the one finding that says why."""


class CompileError(RuntimeError):
    """A source does not compile. The text is the compiler's."""


class ArgumentError(TypeError, ValueError):
    """A launch does not fit the kernel's signature."""


for _public in (KernelError, KernelWarning, CompileError, ArgumentError):
    _public.__module__ = "ascsim"
