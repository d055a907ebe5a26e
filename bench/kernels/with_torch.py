"""Usage: with_torch.py THREADS

Prints each kernel's name and the median seconds of PyTorch's own operators for the same work. They
write into an existing tensor wherever PyTorch lets them.
"""

import statistics
import sys
import timeit
from typing import Callable, Dict

import torch
from torch.nn import functional

ROWS = 8192


def versions() -> Dict[str, Callable[[], object]]:
    x = torch.rand(ROWS, 2048) * 8 - 4
    y = torch.empty_like(x)
    gamma, beta = x[0].clone(), x[1].clone()
    halves = x.half().repeat(1, 2)
    scaled, turned = torch.empty_like(halves), torch.empty(4096, ROWS, dtype=torch.half)
    gated = torch.empty(ROWS, 2048, dtype=torch.half)
    quantized = torch.empty(halves.shape, dtype=torch.int8)
    heads = [halves[: ROWS // 4, 64 * i :][None, None, :, :64].contiguous() / 2 for i in range(3)]
    aten = torch.ops.aten
    return {
        "softmax": lambda: aten._softmax.out(x, 1, False, out=y),
        "layer_norm": lambda: functional.layer_norm(x, (2048,), gamma, beta),
        "gelu": lambda: aten.gelu.out(x, approximate="tanh", out=y),
        "quantize": lambda: quantized.copy_(
            torch.mul(halves, 40, out=scaled).round_().clamp_(-128, 127)
        ),
        "swiglu": lambda: aten.silu.out(halves[:, :2048], out=gated).mul_(halves[:, 2048:]),
        "strided_rms_norm": lambda: functional.rms_norm(x.view(-1, 512), (512,), gamma[:512], 1e-5),
        "transpose": lambda: turned.copy_(halves.T),
        "attention": lambda: functional.scaled_dot_product_attention(*heads),
    }


def main() -> None:
    torch.set_num_threads(int(sys.argv[1]))
    for name, version in versions().items():
        version()
        print(name, statistics.median(timeit.repeat(version, number=1, repeat=5)))


if __name__ == "__main__":
    main()
