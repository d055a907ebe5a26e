"""Compares the operator with PyTorch on the CPU."""

from pathlib import Path

import pytest
import torch
import torch_npu  # noqa: F401  (It adds the device.)

torch.ops.load_library(Path(__file__).parent / "build" / "libmy_op_torch.so")


def reference(x: torch.Tensor, y: torch.Tensor) -> torch.Tensor:
    return x + y


def test_it_matches_the_cpu() -> None:
    torch.manual_seed(0)
    # Nothing, less than 32 bytes, just over a tile, and several tiles and a tail on every core.
    for shape in [(0, 3), (1, 1), (17, 241), (1001, 999)]:
        x, y = torch.randn(shape), torch.randn(shape[::-1])
        z = torch.ops.my_op_ops.my_op_custom(x.npu(), y.npu().T)
        torch.testing.assert_close(z.cpu(), reference(x, y.T))


def test_it_refuses_other_shapes() -> None:
    with pytest.raises(RuntimeError, match="differ in shape"):
        torch.ops.my_op_ops.my_op_custom(torch.ones(2).npu(), torch.ones(3).npu())
