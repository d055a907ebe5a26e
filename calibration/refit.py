#!/usr/bin/env python3
"""Fits the time model's parameters to measurements.tsv, and prints predicted against published."""

import argparse
import contextlib
import math
import statistics
import sys
import tempfile
from pathlib import Path
from typing import Dict, List, Optional

import numpy as np
import numpy.typing as npt

from rows import Figures, Model, Parameters, Row, load_rows, store, stored_entries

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
ROUNDS = 5


class Fit:
    """Gauss-Newton on the logarithms of the parameters, always from their start values."""

    def __init__(self, model: Model, rows: List[Row]) -> None:
        entries = stored_entries()
        self._model = model
        self._rows = rows
        self._names = list(entries)
        self._start = np.log(np.array([float(entry["start"]) for entry in entries.values()]))
        self._pull = np.array(
            [SOURCED_PULL if entry["start_source"] else GUESSED_PULL for entry in entries.values()]
        )
        self._weights = np.array(
            [1 if name == row.judged else PIPE_WEIGHT for row in rows for name in row.published]
        )
        self._inert: Dict[str, npt.NDArray[np.bool_]] = {}

    def _parameters(self, point: Vector) -> Parameters:
        return {name: float(f"{math.exp(x):.4g}") for name, x in zip(self._names, point)}

    def _row_residuals(self, row: Row, point: Vector) -> Vector:
        predicted = self._model.predict(row, self._parameters(point))
        return np.array([
            math.log(predicted[figure] / value) if predicted[figure] > 0 else 0
            for figure, value in row.published.items()
        ])

    def _residuals(self, point: Vector) -> Vector:
        return np.concatenate([self._row_residuals(row, point) for row in self._rows])

    def _loss(self, point: Vector) -> float:
        robust = self._weights * OUTLIER**2 * np.log1p((self._residuals(point) / OUTLIER) ** 2)
        return float(robust.sum() + np.square(self._pull * (point - self._start)).sum())

    def _row_slopes(self, row: Row, point: Vector) -> Vector:
        base = self._row_residuals(row, point)
        slopes = np.zeros((len(base), len(point)))
        # Most parameters do nothing to a given row, and one replay shows whether that still holds.
        inert = self._inert.get(row.name, np.zeros(len(point), dtype=bool))
        if np.abs(self._row_residuals(row, point + NUDGE * inert) - base).max() > 3 * NO_EFFECT:
            inert = np.zeros_like(inert)
        for index, nudge in enumerate(NUDGE * np.eye(len(point))):
            if not inert[index]:
                slopes[:, index] = (self._row_residuals(row, point + nudge) - base) / NUDGE
        self._inert[row.name] = np.abs(slopes).max(axis=0) * NUDGE < NO_EFFECT
        return slopes

    def _step(self, point: Vector) -> Vector:
        residuals = self._residuals(point)
        slopes = np.concatenate([self._row_slopes(row, point) for row in self._rows])
        step = np.zeros(len(point))
        for _ in range(20):
            left = residuals + slopes @ step
            weights = np.sqrt(self._weights) * OUTLIER / np.hypot(left, OUTLIER)
            matrix = np.vstack([slopes * weights[:, None], np.diag(self._pull)])
            target = np.concatenate([residuals * weights, self._pull * (point - self._start)])
            step = np.linalg.lstsq(matrix, -target, rcond=None)[0]
        return np.clip(step, -LONGEST_STEP, LONGEST_STEP)

    def run(self) -> Parameters:
        point = self._start
        for _ in range(ROUNDS):
            step = self._step(point)
            trials = (point + step * share for share in (1, 0.5, 0.25))
            better = next((at for at in trials if self._loss(at) < self._loss(point)), None)
            if better is None:
                break
            point = better
        return self._parameters(point)


def hold_out(model: Model, rows: List[Row]) -> Dict[str, Figures]:
    """Each row as predicted by a fit that saw nothing of its family."""
    predictions = {}
    for family in dict.fromkeys(row.family for row in rows):
        parameters = Fit(model, [row for row in rows if row.family != family]).run()
        for row in rows:
            if row.family == family:
                predictions[row.name] = model.predict(row, parameters)
                print(f"{row.name}: {row.error(predictions[row.name]):+.0%}", file=sys.stderr)
    return predictions


def summarise(title: str, rows: List[Row], predictions: Dict[str, Figures]) -> str:
    errors = [abs(row.error(predictions[row.name])) for row in rows]
    close = sum(error <= 0.25 for error in errors)
    return (
        f"{title}: median error {statistics.median(errors):.1%}; "
        f"{close} of {len(errors)} rows within 25%."
    )


def write_table(
    path: Path, rows: List[Row], fitted: Dict[str, Figures], held_out: Dict[str, Figures]
) -> None:
    lines = ["id\twhat\tpublished_us\tpredicted_us\tin_fit_error\theld_out_error\n"]
    for row in rows:
        times = [f"{figures[row.judged]:.2f}" for figures in (row.published, fitted[row.name])]
        errors = [f"{row.error(fit[row.name]):+.0%}" for fit in (fitted, held_out)]
        lines.append("\t".join([row.name, row.description, *times, *errors]) + "\n")
    path.write_text("".join(lines))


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
    parser.add_argument("--table", type=Path, metavar="FILE", help="write the rows here, as TSV")
    options = parser.parse_args()
    if options.table and not options.hold_out:
        parser.error("--table needs --hold-out")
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
            stored = {name: float(entry["value"]) for name, entry in stored_entries().items()}
            parameters = stored if options.no_fit else Fit(model, rows).run()
            if options.write:
                store(parameters)
            fitted = {row.name: model.predict(row, parameters) for row in rows}
            held_out = hold_out(model, rows) if options.hold_out else None
            report(rows, fitted, held_out)
            if options.table and held_out:
                write_table(options.table, rows, fitted, held_out)
    print()
    for name, value in parameters.items():
        print(f"{name} = {value:g}")


if __name__ == "__main__":
    main()
