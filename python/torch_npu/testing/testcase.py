"""The base class of operators' tests."""

from __future__ import annotations

import unittest
from typing import Any

import numpy as np
import torch


def _as_tensor(value: Any) -> torch.Tensor:
    if isinstance(value, torch.Tensor):
        return value.detach().cpu()
    return torch.from_numpy(np.array(value))


def _is_nested(value: object) -> bool:
    return isinstance(value, (list, tuple))


class TestCase(unittest.TestCase):
    precision = 1e-5

    def assertRtolEqual(self, x: Any, y: Any, prec: float = 1e-4, prec16: float = 1e-3) -> None:
        """Floats may differ by the precision, absolutely or relatively, and that share of them by
        more. `prec16` is for 16-bit floats. Other elements must be equal."""
        if _is_nested(x) and _is_nested(y):
            self.assertEqual(len(x), len(y), "the lengths differ")
            for pair in zip(x, y):
                self.assertRtolEqual(*pair, prec=prec, prec16=prec16)
            return
        x, y = _as_tensor(x), _as_tensor(y)
        self.assertEqual(tuple(x.shape), tuple(y.shape), "the shapes differ")
        self.assertEqual(x.dtype, y.dtype, "the types differ")
        limit = (prec16 if x.element_size() == 2 else prec) if x.is_floating_point() else 0
        wrong = (x != y) & ~(x.isnan() & y.isnan())
        if limit:
            x, y = x.double(), y.double()
            scale = torch.maximum(x.abs(), y.abs()).clamp(min=1)
            wrong &= ~((x - y).abs() / scale <= limit)
        if wrong.sum() > limit * x.numel():
            self.fail(f"{int(wrong.sum())} of {x.numel()} elements differ:\n{x[wrong]}\n{y[wrong]}")

    def assertEqual(
        self, first: Any, second: Any, msg: Any = None, prec: float | None = None, message: str = ""
    ) -> None:
        """Arrays and tensors may differ by `prec`, which may also come third."""
        if isinstance(msg, (int, float)):
            msg, prec = None, msg
        msg = msg or message or None
        if _is_nested(first) and _is_nested(second):
            super().assertEqual(len(first), len(second), msg)
            for pair in zip(first, second):
                self.assertEqual(*pair, msg, prec)
        elif any(isinstance(each, (torch.Tensor, np.ndarray, float)) for each in (first, second)):
            torch.testing.assert_close(
                _as_tensor(first),
                _as_tensor(second),
                atol=self.precision if prec is None else prec,
                rtol=0,
                equal_nan=True,
                check_dtype=False,
                msg=msg,
            )
        else:
            super().assertEqual(first, second, msg)


def run_tests() -> None:
    unittest.main()
