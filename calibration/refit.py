#!/usr/bin/env python3
"""Fits the time model's parameters to measurements.tsv, and prints predicted against published."""

import argparse
import contextlib
import statistics
import sys
import tempfile
from pathlib import Path
from typing import Dict, List, Optional

from fit import Fitter
from rows import FIGURES, Figures, Model, Row, load_rows, store, stored_entries


def hold_out(model: Model, fitter: Fitter, rows: List[Row]) -> Dict[str, Figures]:
    """Each row as predicted by a fit that saw nothing of its family."""
    predictions = {}
    for family, kind in {row.family: row.program for row in rows}.items():
        parameters = fitter.fit([row for row in rows if row.family != family], kind)
        for row in rows:
            if row.family == family:
                predictions[row.name] = model.predict(row, parameters)
                print(f"{row.name}: {row.error(predictions[row.name]):+.0%}", file=sys.stderr)
    return predictions


def summarise(title: str, rows: List[Row], predictions: Dict[str, Figures]) -> None:
    for group in dict.fromkeys(row.group for row in rows):
        errors = [abs(row.error(predictions[row.name])) for row in rows if row.group == group]
        print(
            f"{title}, {group}: median error {statistics.median(errors):.1%}; "
            f"{sum(error <= 0.25 for error in errors)} of {len(errors)} rows within 25%; "
            f"worst {max(errors):.0%}."
        )


def write_table(
    path: Path, rows: List[Row], fitted: Dict[str, Figures], held_out: Dict[str, Figures]
) -> None:
    lines = ["id\tset\twhat\tpublished_us\tpredicted_us\tin_fit_error\theld_out_error\n"]
    for row in rows:
        times = [f"{figures[row.judged]:.2f}" for figures in (row.published, fitted[row.name])]
        errors = [f"{row.error(fit[row.name]):+.0%}" for fit in (fitted, held_out)]
        lines.append("\t".join([row.name, row.group, row.description, *times, *errors]) + "\n")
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
    summarise("In-fit", rows, fitted)
    if held_out:
        summarise("Held out", rows, held_out)
    for figure in FIGURES:
        errors = [
            abs(fitted[row.name][figure] / row.published[figure] - 1)
            for row in rows
            if figure in row.published and figure != row.judged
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
            fitter = Fitter(model)
            parameters = stored if options.no_fit else fitter.fit(rows)
            if options.write:
                store(parameters)
            fitted = {row.name: model.predict(row, parameters) for row in rows}
            held_out = hold_out(model, fitter, rows) if options.hold_out else None
            report(rows, fitted, held_out)
            if options.table and held_out:
                write_table(options.table, rows, fitted, held_out)
    print()
    for name, value in parameters.items():
        print(f"{name} = {value:g}")


if __name__ == "__main__":
    main()
