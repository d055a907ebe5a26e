"""The model against published measurements, the refit script, and the folklore example."""

import csv
import re
import statistics
import sys
from dataclasses import replace

import pytest
from conftest import ASCSIM, ROOT, call
from profile_support import build_once, summary_in

sys.path.append(str(ROOT / "calibration"))
from rows import load_rows  # noqa: E402

MANUAL = (ROOT / "docs" / "time-model.md").read_text()
ROWS = {row.name: row for row in load_rows()}
# These repeat what others show, at several times the cost.
COSTLY = {"add3b", "copy1", "copy2", "copy5", "copy7", "nd2nz2", "pto_add_buf1", "pto_add_buf2"}
OF_OTHER_SETS = (
    "tq1 tq128 tq4096 tq1024_one polar256k polar4m polar8m complex_half "
    "mm1 basic1 qgmm2 l1copy2 l1copy3 unit1 w_matmul ct_quant0 ct_quant3 ct_row0"
)


def table_in(path):
    return {row["id"]: row for row in csv.DictReader(path.read_text().splitlines(), delimiter="\t")}


@pytest.fixture(name="predict")
def predict_fixture(tmp_path_factory, tmp_path):
    def predict(row, *more_arguments):
        source = ROOT / "calibration" / "kernels" / f"{row.program}.asc"
        program = build_once(source, tmp_path_factory, "--no-pointer-checks")  # They use none.
        command = [program, "--", *row.arguments, *more_arguments]
        chip = ["--soc", row.soc, "--clock-mhz", row.clock_mhz]
        call(ASCSIM, "profile", *chip, "-o", tmp_path, *command, check=True)
        launches = summary_in(tmp_path)["launches"]
        return sum(weight * launch[row.judged] for weight, launch in zip(row.launches, launches))

    return predict


def assert_same_order(rows, predicted):
    for slower in rows:
        for faster in rows:
            if slower.published["task_us"] > 1.05 * faster.published["task_us"]:
                assert predicted[slower.name] > predicted[faster.name], (slower.name, faster.name)


def test_predictions_match_published_figures(predict):
    streaming = [row.name for row in ROWS.values() if row.group == "streaming"]
    names = [name for name in streaming if name not in COSTLY] + OF_OTHER_SETS.split()
    rows = [ROWS[name] for name in names]
    table = table_in(ROOT / "docs" / "timing.tsv")
    predicted = {row.name: predict(row) for row in rows}
    for row in rows:
        documented = float(table[row.name]["predicted_us"])
        assert documented == pytest.approx(predicted[row.name], abs=0.006 * sum(row.launches))

    errors = {row.name: abs(row.error({row.judged: predicted[row.name]})) for row in rows}
    assert statistics.median(errors.values()) <= 0.05
    assert {name: error for name, error in errors.items() if error > 0.25} == {}
    steps = [row for row in rows if row.family == "add"]
    assert len(steps) == 7 and all(errors[row.name] <= 0.15 for row in steps)
    assert_same_order(steps, predicted)


def test_the_matmul_steps_keep_their_order(predict):
    steps = [row for row in ROWS.values() if row.family == "matmul"]
    assert len(steps) == 9
    predicted = {row.name: predict(row, "k=2048") for row in steps}
    assert_same_order(steps, predicted)
    assert predicted["mm8"] < predicted["mm7"]


def test_mdl_gains_on_norm_what_the_guide_says(predict):
    rows = [ROWS["g_norm"], ROWS["g_mdl"]]
    slow, fast = (row.published[row.judged] for row in rows)
    norm, mdl = (predict(replace(row, published={"task_us": 0})) for row in rows)
    assert norm / mdl == pytest.approx(slow / fast, rel=0.1)


def test_the_manual_sums_up_the_table():
    table = table_in(ROOT / "docs" / "timing.tsv")
    assert list(table) == list(ROWS)
    for group in {row.group for row in ROWS.values()}:
        rows = [row for row in table.values() if row["set"] == group]
        held_out = [abs(float(row["held_out_error"].rstrip("%"))) for row in rows]
        (line,) = re.findall(rf"^\| `{group}` \|.*", MANUAL, re.M)
        count, _, median, worst = (float(cell.strip(" %")) for cell in line.split("|")[3:7])
        assert (count, worst) == (len(rows), max(held_out))
        assert median == pytest.approx(statistics.median(held_out), abs=0.75)


def test_the_refit_learns_from_one_family_what_another_needs(tmp_path):
    rows = ["bank1", "bank2", "bank5", "empty2", "empty40", "w_relu_b1", "w_relu_b4", "w_relu_b16"]
    script = ROOT / "calibration" / "refit.py"
    options = ["--hold-out", "--table", tmp_path / "table", "--rows", *rows]
    output = call(sys.executable, script, *options, check=True).stdout
    written, stored = table_in(tmp_path / "table"), table_in(ROOT / "docs" / "timing.tsv")
    assert set(written) == set(rows) and list(written["bank1"]) == list(stored["bank1"])
    fitted = {name: float(value) for name, value in re.findall(r"^(\w+) = (.*)$", output, re.M)}
    # By hand: bank1 is 64 repeats in 86 cycles, and the empty rows lie on 590 + 42 ns a core.
    assert fitted["startup_cycles"] == pytest.approx(22, rel=0.05)
    assert fitted["block_start_ns"] == pytest.approx(42, rel=0.1)
    in_fit, held_out = (float(n) for n in re.findall(r"error ([\d.]+)%; \d+ of 8", output))
    assert in_fit < held_out < 25


def test_the_folklore_table_is_what_the_example_gives(tmp_path):
    table = re.findall(r"^\| ([\d,]+) \| (\d+) \| ([\d,]+) \| (.*) \|$", MANUAL, re.M)
    assert len(table) >= 8
    source = ROOT / "examples" / "folklore" / "main.asc"
    for *case, figures in table:
        arguments = [number.replace(",", "") for number in case]
        done = call(ASCSIM, "profile", "-o", tmp_path, source, "--", *arguments, check=True)
        assert done.stdout.count("PASS") == 4
        neither, *others = (launch["task_us"] for launch in summary_in(tmp_path)["launches"])
        gains = [f"{neither / time:.2f}" for time in others]
        assert figures == " | ".join([f"{neither:,.1f}", *gains])
    call(ASCSIM, "run", source, "--", 16384, 4, 512, check=True)
