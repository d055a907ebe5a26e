"""The four everyday examples on 64 MiB of input, against NumPy and against native SIMD.

The NumPy versions work in place on arrays that already exist, which is as fast as NumPy gets.
"""

from pathlib import Path
from typing import Callable, Dict, Iterator

import numpy as np
from harness import ASCSIM, CPUS, Row, call, medians, mode

HERE = Path(__file__).parent
SHAPE = (8192, 2048)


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


def rows(scratch: Path) -> Iterator[Row]:
    program, native = scratch / "side_by_side", scratch / "native.o"
    call("g++", "-O3", "-march=native", "-DNDEBUG", "-c", HERE / "native.cpp", "-o", native)
    call(ASCSIM, "cc", HERE / "side_by_side.asc", native, "-o", program)
    for name, version in numpy_versions().items():
        checked = float(call(program, name, 1, env=mode(False, 1)).split()[0])
        yield Row(f"{name}, 1 thread, checked", checked, medians(version, rounds=5)[0], "NumPy", 1)
        for threads in sorted({1, CPUS}):
            output = call(program, name, threads, env=mode(True, threads))
            fast, baseline = map(float, output.split())
            work = f"{name}, {threads} thread{'s' * (threads > 1)}, `--fast`"
            yield Row(work, fast, baseline, "native", 2)
