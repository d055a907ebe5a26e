"""Compares the operator with torch.add on the CPU, over types, broadcasts and views."""

import itertools
import os
from pathlib import Path
from typing import Callable, List, Sequence

import pytest
import torch
import torch_npu  # noqa: F401  (It adds the device.)

BUILD = Path(os.environ.get("CUSTOM_ADD_BUILD", Path(__file__).parent / "build"))
torch.ops.load_library(BUILD / "libcustom_add_torch.so")
add = torch.ops.custom_ops.add

FLOATS = [torch.float16, torch.bfloat16, torch.float32, torch.complex64]
TYPES = [*FLOATS, torch.int8, torch.uint8, torch.int16, torch.int32, torch.int64, torch.bool]
SHAPES = [(), (1,), (67,), (5, 1), (3, 1, 67), (3, 5, 67), (0, 1, 1, 1)]
VIEWS: List[Callable[[torch.Tensor], torch.Tensor]] = [
    lambda square: square,
    lambda square: square.T,
    lambda square: square[3].expand(40, 40),
    lambda square: square[:, 7:8],
    lambda square: square.flatten()[1::40],
    lambda square: square.view(4, 10, 40)[1:, 2:3],
]


def random(shape: Sequence[int], dtype: torch.dtype) -> torch.Tensor:
    if dtype in FLOATS:
        return torch.randn(shape, dtype=dtype)
    bits = torch.randint(-(2**62), 2**62, shape)
    return bits > 0 if dtype == torch.bool else bits.to(dtype)


def assert_same(z: torch.Tensor, expected: torch.Tensor) -> None:
    torch.testing.assert_close(z.cpu(), expected, rtol=0, atol=0)


def setup_function() -> None:
    torch.manual_seed(0)


def test_every_pair_of_types() -> None:
    for first, second in itertools.product(TYPES, repeat=2):
        x, y = random([3, 1001], first), random([1001], second)
        assert_same(add(x.npu(), y.npu()), torch.add(x, y))


def test_broadcasts() -> None:
    for first, second in itertools.product(SHAPES, repeat=2):
        x, y = random(first, torch.float32), random(second, torch.int16)
        assert_same(add(x.npu(), y.npu()), torch.add(x, y))
    assert_same(add(torch.tensor(0.5), torch.ones(2).half().npu()), torch.full([2], 1.5).half())


def test_views() -> None:
    for dtype, first, second in itertools.product(TYPES[2:6], VIEWS, VIEWS):
        x, y = random([40, 40], dtype), random([40, 40], dtype)
        assert_same(add(first(x.npu()), second(y.npu())), torch.add(first(x), second(y)))


def test_alpha() -> None:
    # The operator rounds the product, where PyTorch may not. With -2 there is nothing to round.
    for dtype in (torch.float16, torch.float32, torch.int32, torch.int64):
        x, y = random([100], dtype), random([100], dtype)
        assert_same(add(x.npu(), y.npu(), alpha=-2), torch.add(x, y, alpha=-2))


def test_shapes_alone() -> None:
    z = add(torch.empty(3, 1, device="meta"), torch.empty(4, dtype=torch.int8, device="meta"))
    assert (z.shape, z.dtype) == ((3, 4), torch.float32)


def test_refusals() -> None:
    x = torch.ones(3).npu()
    with pytest.raises(RuntimeError, match="must match the size"):
        add(x, x[:2])
    with pytest.raises(RuntimeError, match="on npu:0 and on cpu"):
        add(x, x.cpu())
    with pytest.raises(TypeError, match="cannot compute in Double"):
        add(x, x.double())
    with pytest.raises(RuntimeError, match="alpha must be an integer"):
        add(x.int(), x.int(), alpha=0.5)
