#!/usr/bin/env python3
"""Fits the time model's parameters to measurements.tsv, and prints predicted against published."""

import argparse
import contextlib
import math
import statistics
import sys
import tempfile
from pathlib import Path
from typing import Dict, List, Optional, Set, Tuple

import numpy as np
import numpy.typing as npt

from rows import Figures, Model, Parameters, Row, load_rows, store, stored

Vector = npt.NDArray[np.float64]

# Residuals are logarithms of predicted over published. A pipe's busy time counts for less than the
# figure that a row is judged by, and the pull towards the start values for less still.
PIPE_WEIGHT = 0.25
START_WEIGHT = 0.015
# Beyond this a residual counts in proportion, not squared: a missing effect should show as one bad
# row, not bend every parameter.
OUTLIER = 0.04
NUDGE = 0.05
LONGEST_STEP = 0.7
ROUNDS = 6


class Fit:
    """Gauss-Newton on the logarithms of the parameters, always from their start values."""

    def __init__(self, model: Model, rows: List[Row], start: Parameters) -> None:
        self._model = model
        self._rows = rows
        self._names = list(start)
        self._start = np.log(np.array(list(start.values())))
        self._inert: Set[Tuple[str, int]] = set()

    def _parameters(self, point: Vector) -> Parameters:
        return {name: float(f"{math.exp(x):.4g}") for name, x in zip(self._names, point)}

    def _row_residuals(self, row: Row, point: Vector) -> Vector:
        predicted = self._model.predict(row, self._parameters(point))
        return np.array([
            math.log(predicted[figure] / value) * (1 if figure == row.judged else PIPE_WEIGHT)
            for figure, value in row.published.items()
            if predicted[figure] > 0 or figure == row.judged
        ])

    def _residuals(self, point: Vector) -> Vector:
        return np.concatenate([self._row_residuals(row, point) for row in self._rows])

    def _loss(self, point: Vector) -> float:
        robust = 2 * OUTLIER * (np.hypot(self._residuals(point), OUTLIER) - OUTLIER)
        return float(robust.sum() + np.square(START_WEIGHT * (point - self._start)).sum())

    def _row_slopes(self, row: Row, point: Vector) -> Vector:
        base = self._row_residuals(row, point)
        slopes = np.zeros((len(base), len(point)))
        for index, nudge in enumerate(NUDGE * np.eye(len(point))):
            if (row.name, index) in self._inert:
                continue
            slopes[:, index] = (self._row_residuals(row, point + nudge) - base) / NUDGE
            if np.abs(slopes[:, index]).max() < 1e-3:
                self._inert.add((row.name, index))
        return slopes

    def _step(self, point: Vector) -> Vector:
        residuals = self._residuals(point)
        slopes = np.concatenate([self._row_slopes(row, point) for row in self._rows])
        step = np.zeros(len(point))
        for _ in range(20):
            weights = np.sqrt(OUTLIER / np.hypot(residuals + slopes @ step, OUTLIER))
            matrix = np.vstack([slopes * weights[:, None], START_WEIGHT * np.eye(len(point))])
            target = np.concatenate([residuals * weights, START_WEIGHT * (point - self._start)])
            step = np.linalg.lstsq(matrix, -target, rcond=None)[0]
        return np.clip(step, -LONGEST_STEP, LONGEST_STEP)

    def run(self) -> Parameters:
        point = self._start
        for round_number in range(ROUNDS):
            # A parameter that had no effect on a row may gain one as the others move.
            if round_number == ROUNDS // 2:
                self._inert.clear()
            step = self._step(point)
            best = min((point + step * share for share in (0, 1, 0.5, 0.25)), key=self._loss)
            if np.array_equal(best, point):
                break
            point = best
        return self._parameters(point)


def hold_out(model: Model, rows: List[Row], start: Parameters) -> Dict[str, Figures]:
    """Each row as predicted by a fit that saw nothing of its family."""
    predictions = {}
    for family in dict.fromkeys(row.family for row in rows):
        print(f"fitting without {family}", file=sys.stderr)
        parameters = Fit(model, [row for row in rows if row.family != family], start).run()
        for row in rows:
            if row.family == family:
                predictions[row.name] = model.predict(row, parameters)
    return predictions


def summarise(title: str, rows: List[Row], predictions: Dict[str, Figures]) -> str:
    errors = [abs(row.error(predictions[row.name])) for row in rows]
    close = sum(error <= 0.25 for error in errors)
    return (
        f"{title}: median error {statistics.median(errors):.1%}; "
        f"{close} of {len(errors)} rows within 25%."
    )


def report(
    rows: List[Row], fitted: Dict[str, Figures], held_out: Optional[Dict[str, Figures]]
) -> None:
    print("| Row | What | Published, us | Predicted, us | In-fit error | Held-out error |")
    print("|---|---|--:|--:|--:|--:|")
    for row in rows:
        unseen = f"{row.error(held_out[row.name]):+.0%}" if held_out else ""
        print(
            f"| {row.name} | {row.description} | {row.published[row.judged]:,.2f} "
            f"| {fitted[row.name][row.judged]:,.2f} | {row.error(fitted[row.name]):+.0%} "
            f"| {unseen} |"
        )
    print()
    print(summarise("In-fit", rows, fitted))
    if held_out:
        print(summarise("Held out", rows, held_out))
    for figure in ("scalar_us", "vector_us", "mte2_us", "mte3_us"):
        errors = [
            abs(fitted[row.name][figure] / row.published[figure] - 1)
            for row in rows
            if figure in row.published
        ]
        if errors:
            print(f"{figure}, in-fit: median error {statistics.median(errors):.0%}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-fit", action="store_true", help="judge the stored parameters")
    parser.add_argument("--hold-out", action="store_true", help="also refit without each family")
    parser.add_argument("--write", action="store_true", help="store the fitted parameters")
    parser.add_argument("--rows", nargs="+", metavar="ID", help="use only these rows")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep and reuse recordings here")
    options = parser.parse_args()
    rows = [row for row in load_rows() if not options.rows or row.name in options.rows]
    if options.rows and len(rows) != len(set(options.rows)):
        parser.error("--rows takes ids from measurements.tsv")
    if options.write and (options.rows or options.no_fit):
        parser.error("--write needs a fit to all rows")
    if options.hold_out and len({row.family for row in rows}) < 2:
        parser.error("--hold-out needs rows of two families")

    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.keep or Path(scratch)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        with contextlib.closing(Model(folder, rows)) as model:
            start = stored("start")
            parameters = stored("value") if options.no_fit else Fit(model, rows, start).run()
            if options.write:
                store(parameters)
            fitted = {row.name: model.predict(row, parameters) for row in rows}
            report(rows, fitted, hold_out(model, rows, start) if options.hold_out else None)
    print()
    for name, value in parameters.items():
        print(f"{name} = {value:g}")


if __name__ == "__main__":
    main()
