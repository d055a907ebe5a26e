"""Gauss-Newton on the logarithms of the parameters, always from their start values."""

import math
from typing import Dict, List, Tuple

import numpy as np
import numpy.typing as npt

from rows import Model, Parameters, Row, stored_entries

Vector = npt.NDArray[np.float64]

# Residuals are logarithms of predicted over published. A pipe's busy time counts for less than the
# figure that a row is judged by.
PIPE_WEIGHT = 0.15
# Each parameter is pulled towards its start value: firmly if that has a source, barely if a guess.
SOURCED_PULL = 0.15
GUESSED_PULL = 0.05
# Beyond this a residual counts less and less (Cauchy's loss): a missing effect should show as one
# bad row, not bend every parameter.
OUTLIER = 0.1
NUDGE = 0.05
LONGEST_STEP = 0.8
NO_EFFECT = 0.002
# For each round of a fit, which measuring of the slopes it uses. They change less as it settles.
ROUNDS = (0, 1, 2, 2, 2)


class Stage:
    """Fits the parameters of one kind of core to any choice of that kind's rows.

    Slopes cost most of the time, so each row's are measured only three times, by the first fit
    that needs them. They say how the model responds, and hold no published figure. Every fit
    replays its own rows at each of its own steps.
    """

    def __init__(self, model: Model, kind: str) -> None:
        entries = {name: it for name, it in stored_entries().items() if it["fitted_to"] == kind}
        self._others: Parameters = {}
        self._model = model
        self._names = list(entries)
        self._start = np.log(np.array([float(entry["start"]) for entry in entries.values()]))
        self._pull = np.array(
            [SOURCED_PULL if entry["start_source"] else GUESSED_PULL for entry in entries.values()]
        )
        self._slopes: Dict[Tuple[str, int], Vector] = {}

    def _parameters(self, point: Vector) -> Parameters:
        own = {name: float(f"{math.exp(x):.4g}") for name, x in zip(self._names, point)}
        return {**self._others, **own}

    def _row_residuals(self, row: Row, point: Vector) -> Vector:
        predicted = self._model.predict(row, self._parameters(point))
        return np.array([
            math.log(predicted[figure] / value) if predicted[figure] > 0 else 0
            for figure, value in row.published.items()
        ])

    def _residuals(self, rows: List[Row], point: Vector) -> Vector:
        return np.concatenate([self._row_residuals(row, point) for row in rows])

    @staticmethod
    def _weights(rows: List[Row]) -> Vector:
        return np.array(
            [1 if name == row.judged else PIPE_WEIGHT for row in rows for name in row.published]
        )

    def _loss(self, rows: List[Row], point: Vector) -> float:
        robust = OUTLIER**2 * np.log1p((self._residuals(rows, point) / OUTLIER) ** 2)
        pulled = self._pull * (point - self._start)
        return float((self._weights(rows) * robust).sum() + np.square(pulled).sum())

    def _row_slopes(self, row: Row, point: Vector, round_: int) -> Vector:
        if (row.name, round_) in self._slopes:
            return self._slopes[row.name, round_]
        base = self._row_residuals(row, point)
        slopes = np.zeros((len(base), len(point)))

        def change(indexes: List[int]) -> Vector:
            nudged = point.copy()
            nudged[indexes] += NUDGE
            return self._row_residuals(row, nudged) - base

        # Most parameters do nothing to a given row, and one replay shows that for many at once.
        def measure(indexes: List[int]) -> None:
            if len(indexes) == 1:
                slopes[:, indexes[0]] = change(indexes) / NUDGE
            elif indexes and np.abs(change(indexes)).max() > NO_EFFECT:
                measure(indexes[: len(indexes) // 2])
                measure(indexes[len(indexes) // 2:])

        earlier = np.abs(self._slopes.get((row.name, round_ - 1), slopes)).max(axis=0)
        active = earlier * NUDGE > NO_EFFECT
        for index in np.flatnonzero(active):
            measure([int(index)])
        # A rate and a cost could hide each other, so they go apart.
        for rates in (False, True):
            measure([
                index for index, name in enumerate(self._names)
                if not active[index] and rates == ("_per_" in name or name.endswith("_share"))
            ])
        self._slopes[row.name, round_] = slopes
        return slopes

    def _step(self, rows: List[Row], point: Vector, round_: int) -> Vector:
        residuals = self._residuals(rows, point)
        slopes = np.concatenate([self._row_slopes(row, point, round_) for row in rows])
        step = np.zeros(len(point))
        for _ in range(20):
            left = residuals + slopes @ step
            weights = np.sqrt(self._weights(rows)) * OUTLIER / np.hypot(left, OUTLIER)
            matrix = np.vstack([slopes * weights[:, None], np.diag(self._pull)])
            target = np.concatenate([residuals * weights, self._pull * (point - self._start)])
            step = np.linalg.lstsq(matrix, -target, rcond=None)[0]
        return np.clip(step, -LONGEST_STEP, LONGEST_STEP)

    def fit(self, rows: List[Row], others: Parameters) -> Parameters:
        self._others = others
        point = self._start
        for round_ in ROUNDS if rows else ():
            step = self._step(rows, point, round_)
            loss = self._loss(rows, point)
            trials = (point + step * share for share in (1, 0.4))
            point = next((at for at in trials if self._loss(rows, at) < loss), point)
        return self._parameters(point)


class Fitter:
    """Fits the launch, the vector cores and the memory system to the vector kernels alone, and then
    the cube to the kernels that use it. Those rest on ascsim's own Matmul and library, whose
    differences from the vendor's must not bend the rest.
    """

    def __init__(self, model: Model) -> None:
        self._stages = {kind: Stage(model, kind) for kind in ("vector", "cube")}

    def fit(self, rows: List[Row], last_stage: str = "cube") -> Parameters:
        parameters = {name: float(entry["start"]) for name, entry in stored_entries().items()}
        for kind, stage in self._stages.items():
            parameters = stage.fit([row for row in rows if row.program == kind], parameters)
            if kind == last_stage:
                break
        return parameters
