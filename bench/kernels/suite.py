"""Everyday kernels on 64 MiB of input, against native SIMD, NumPy and PyTorch.

The NumPy versions work in place on arrays that already exist, which is as fast as NumPy gets.
PyTorch is optional: set TORCH_PYTHON to an interpreter that has it.
"""

import itertools
import os
from pathlib import Path
from typing import Callable, Dict, Iterable, Iterator, Optional, Tuple

import numpy as np
from harness import ASCSIM, CPUS, Row, call, medians, mode

HERE = Path(__file__).parent
SHAPE = (8192, 2048)
HAS_AVX512 = "avx512f" in Path("/proc/cpuinfo").read_text()
EVERYDAY_WITH_AVX2 = 2
EVERYDAY = 1.5 if HAS_AVX512 else EVERYDAY_WITH_AVX2
# The targets against native code, with --fast and checked.
TARGETS: Dict[str, Tuple[Optional[float], Optional[float]]] = {
    "softmax": (EVERYDAY, None),
    "layer_norm": (EVERYDAY, None),
    "gelu": (EVERYDAY, None),
    "quantize": (EVERYDAY, None),
    "swiglu": (2, 4),
    "strided_rms_norm": (2.5, 8),
    "transpose": (None, None),
    "attention": (None, None),
}


def numpy_versions() -> Dict[str, Callable[[], object]]:
    random = np.random.default_rng(1)
    x = random.random(SHAPE, dtype=np.float32) * 8 - 4
    y = np.ones_like(x)
    gamma, beta = x[0].copy(), x[1].copy()
    halves = np.tile(x.astype(np.float16), 2)
    scaled = np.ones(halves.shape, np.float32)
    quantized = np.ones(halves.shape, np.int8)

    def softmax() -> None:
        np.subtract(x, x.max(axis=1, keepdims=True), out=y)
        np.exp(y, out=y)
        np.multiply(y, 1 / y.sum(axis=1, keepdims=True), out=y)

    def layer_norm() -> None:
        np.subtract(x, x.mean(axis=1, keepdims=True), out=y)
        variance = np.einsum("ij,ij->i", y, y)[:, None] / SHAPE[1]
        np.multiply(y, 1 / np.sqrt(variance + np.float32(1e-5)), out=y)
        np.add(np.multiply(y, gamma, out=y), beta, out=y)

    def gelu() -> None:
        np.multiply(np.multiply(x, x, out=y), np.float32(-1.5957691 * 0.044715), out=y)
        np.multiply(np.add(y, np.float32(-1.5957691), out=y), x, out=y)
        np.divide(x, np.add(np.exp(y, out=y), np.float32(1), out=y), out=y)

    def quantize() -> None:
        np.multiply(halves, np.float32(40), out=scaled, dtype=np.float32)
        np.clip(np.rint(scaled, out=scaled), -128, 127, out=scaled)
        np.copyto(quantized, scaled, casting="unsafe")

    return {version.__name__: version for version in (softmax, layer_norm, gelu, quantize)}


def seconds(program: Path, name: str, fast: bool, threads: int) -> Iterator[float]:
    """The kernel's, and then the native version's."""
    return map(float, call(program, name, threads, env=mode(fast, threads)).split())


def torch_seconds(threads: int) -> Dict[str, float]:
    if "TORCH_PYTHON" not in os.environ:
        return {}
    lines = call(os.environ["TORCH_PYTHON"], HERE / "with_torch.py", threads).splitlines()
    return {name: float(taken) for name, taken in map(str.split, lines)}


def build(program: Path, processor: str, *flags: str) -> Path:
    native = program.with_suffix(".o")
    call("g++", "-O3", f"-march={processor}", "-DNDEBUG", "-c", HERE / "native.cpp", "-o", native)
    call(ASCSIM, "cc", HERE / "side_by_side.asc", native, *flags, "-o", program)
    return program


def threads_in_words(threads: int) -> str:
    return f"{threads} thread{'s' * (threads > 1)}"


def avx2_rows(scratch: Path, names: Iterable[str]) -> Iterator[Row]:
    program = build(scratch / "with_avx2", "skylake", "-DWITHOUT_AVX512", "-lhwy")
    for threads, name in itertools.product(sorted({1, CPUS}), names):
        fast, baseline = seconds(program, name, True, threads)
        work = f"{name}, {threads_in_words(threads)}, AVX2, `--fast`"
        yield Row(work, fast, baseline, "native", EVERYDAY_WITH_AVX2)


def rows(scratch: Path) -> Iterator[Row]:
    program = build(scratch / "side_by_side", "native")
    with_numpy = numpy_versions()
    for threads in sorted({1, CPUS}):
        with_torch = torch_seconds(threads)
        for name, (fast_target, checked_target) in TARGETS.items():
            work = f"{name}, {threads_in_words(threads)}"
            fast, baseline = seconds(program, name, True, threads)
            yield Row(f"{work}, `--fast`", fast, baseline, "native", fast_target)
            if name in with_torch:
                target = 1 if name in with_numpy else None
                yield Row(f"{work}, `--fast`", fast, with_torch[name], "PyTorch", target)
            checked, baseline = seconds(program, name, False, threads)
            yield Row(f"{work}, checked", checked, baseline, "native", checked_target)
            if threads == 1 and name in with_numpy:
                numpy = medians(with_numpy[name], rounds=5)[0]
                yield Row(f"{work}, checked", checked, numpy, "NumPy", 1)
    if HAS_AVX512:
        yield from avx2_rows(scratch, with_numpy)
