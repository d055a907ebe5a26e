"""Each piece of advice is tested by following it: the gain must be the one that was promised."""

import re

import pytest
from profile_support import TUNABLE, Profiler, build_once, line_marked

ADD, ROWS, PRODUCT = (TUNABLE.with_stem(name) for name in ("tunable", "by_rows", "product"))


def number_in(advice):
    return int(re.search(r"\d+", advice["fix"])[0])


def more_cores(advice):
    return {"cores": number_in(advice)}


def padded(advice):
    """Reads the layout that the advice gives, and leaves those gaps between the buffers."""
    old, new = (
        [int(address, 16) for address in re.findall(r"0x\w+", part)]
        for part in advice["fix"].split("the buffers at")[1].split("then start at")
    )
    assert re.search(rf"Add reads {old[0]:#x} and {old[1]:#x}", advice["message"])
    shifts = [after - before for before, after in zip(old, new)]
    return {f"pad{i}": shifts[i] - shifts[i - 1] for i in range(1, len(shifts))}


def two_buffers_and_early_loads(advice):
    assert "start each tile's loads before" in advice["fix"]
    return {"buffers": 2, "early": 1}


def base_tiles(advice):
    rows, columns = re.search(r"(\d+) x (\d+)", advice["fix"]).groups()
    return {"base_m": rows, "base_n": columns}


def keep_a(advice):
    assert advice["fix"].startswith("keep 128 KiB of A")  # 128 rows of 512 halves.
    return {"keep": 1}


# The rule, the line that it names, the faulty settings, and how to follow the advice.
OF_ADD = [
    ("single-buffer", "LOAD", {"buffers": 1}, {"buffers": 2}),
    ("single-buffer", "LOAD", {"buffers": 1, "adds": 4, "gap": 512}, {"buffers": 2}),
    ("single-buffer", "LOAD", {"buffers": 1, "barriers": 1}, {"buffers": 2, "barriers": 0}),
    ("small-tiles", "LOAD", {"tile": 128}, lambda advice: {"tile": 128 * number_in(advice)}),
    ("idle-cores", "LOAD", {"length": 1 << 22}, more_cores),
    ("idle-cores", "LOAD", {"cores": 1}, more_cores),
    ("unbalanced-cores", "LOAD", {"lopsided": 1, "cores": 8}, {"lopsided": 0}),
    (
        "misaligned-bursts",
        "LOAD",
        {"skew": 8, "tile": 768, "buffers": 4, "cores": 48, "length": 768 * 4800},
        {"skew": 0},
    ),
    ("bank-conflict", "ADD", {"gap": 512, "adds": 16}, {"gap": 256}),
    ("l2-bypass", "LOAD", {"cores": 48, "length": 48 << 19}, {"bypass": 1}),
    ("scalar-loop", "SCALAR", {"scalar": 1, "buffers": 1}, {"scalar": 0}),
]
# Both inputs, and the weights, come through one helper. Only with a very fast clock are these
# kernels bound by HBM, where alignment matters.
OF_ROWS = [
    ("single-buffer", "LOAD", {"buffers": 1}, two_buffers_and_early_loads),
    ("small-tiles", "LOAD", {"width": 256}, lambda advice: {"batch": number_in(advice)}),
    ("idle-cores", "LOAD", {}, more_cores),
    ("unbalanced-cores", "LOAD", {"lopsided": 1}, {"lopsided": 0}),
    (
        "misaligned-bursts",
        "LOAD",
        {"skew": 8, "width": 768, "cores": 48, "rows": 4800, "early": 1, "clock": 12000},
        {"skew": 0},
    ),
    ("bank-conflict", "ADD", {"adds": 8, "width": 4096, "rows": 64}, padded),
    ("l2-bypass", "LOAD", {"cores": 48, "rows": 5760, "width": 4096}, {"bypass": 1}),
]
OF_PRODUCTS = [
    ("single-buffer", "LOAD", {"buffers": 1}, {"buffers": 2}),
    ("small-base-tiles", "MMAD", {"base_m": 64, "base_n": 64}, base_tiles),
    ("small-base-k", "MMAD", {"base_k": 32}, lambda advice: {"base_k": number_in(advice)}),
    ("l1-reuse", "LOAD", {}, keep_a),
]
OF_BASIC_PRODUCT = [
    ("idle-cores", "LOAD", {}, more_cores),
    ("unbalanced-cores", "LOAD", {"lopsided": 1, "cores": 24, "m": 1536}, {"lopsided": 0}),
    ("misaligned-bursts", "LOAD", {"skew": 8, "cores": 16}, {"skew": 0}),
]


def cases(name, source, table, mark=None, **settings):
    return [
        pytest.param(source, rule, mark or own, {**faulty, **settings}, follow, id=f"{name}-{rule}")
        for rule, own, faulty, follow in table
    ]


LATE_LOAD = [("late-load", None, {}, {"early": 1})]
SCALAR_LOOP = [("scalar-loop", None, {"scalar": 1, "rows": 96}, {"scalar": 0})]
# With a deep L1, A stays there from one small base tile to the next.
SMALL = {"base_m": 32, "base_n": 32, "base_k": 32, "m": 512, "n": 512, "k": 256}
OF_DEEP_L1 = [
    ("small-base-tiles", None, SMALL, base_tiles),
    ("small-base-tiles", None, {"base_m": 64, "base_n": 64, "m": 512, "k": 1024}, base_tiles),
]
OF_MIXED = [
    ("small-tiles", "RELU", {"relu": 256}, lambda advice: {"relu": 256 * number_in(advice)}),
]
CASES = [
    *cases("add", ADD, OF_ADD),
    *cases("rms", ROWS, OF_ROWS),
    *cases("rms", ROWS, SCALAR_LOOP, "SCALE"),
    *cases("rms", ROWS, LATE_LOAD, "SQUARES"),
    *cases("softmax", ROWS, LATE_LOAD, "MOST", softmax=1),
    *cases("softmax", ROWS, OF_ROWS, softmax=1),
    *cases("softmax", ROWS, SCALAR_LOOP, "SUM", softmax=1),
    *cases("mmad", PRODUCT, OF_PRODUCTS + OF_BASIC_PRODUCT),
    *cases("matmul", PRODUCT, OF_PRODUCTS, "MATMUL", matmul=1),
    *cases("deep", PRODUCT, OF_DEEP_L1, "MATMUL", matmul=1, deep=1),
    *cases("mixed", PRODUCT, OF_MIXED, matmul=1, m=512, n=256),
]


@pytest.fixture(name="profiler_of")
def profiler_of_fixture(tmp_path_factory, tmp_path):
    return lambda source: Profiler(build_once(source, tmp_path_factory), tmp_path / "profile")


def advice_for(launch, rule):
    return [advice for advice in launch["advice"] if advice["rule"] == rule]


@pytest.mark.parametrize("source, rule, mark, faulty, follow", CASES)
def test_following_advice_gives_its_gain(profiler_of, source, rule, mark, faulty, follow):
    profiler = profiler_of(source)
    options = [f"--clock-mhz={faulty['clock']}"] if "clock" in faulty else []
    before = profiler.launch(*options, **faulty)
    (advice,) = advice_for(before, rule)
    assert advice["file"].endswith(source.name) and advice["line"] == line_marked(mark, source)
    changes = follow(advice) if callable(follow) else follow
    after = profiler.launch(*options, **{**faulty, **changes})
    gain = before["task_us"] / after["task_us"]
    assert gain > 1.05
    assert gain == pytest.approx(advice["gain"], rel=0.1 if source == ADD else 0.15)
    assert advice_for(after, rule) == []


def test_a_kernel_at_the_memory_limit_gets_no_advice(profiler_of):
    # Its bank conflicts hide behind the loads, so curing them would gain nothing.
    launch = profiler_of(ADD).launch(cores=48, length=48 << 17, gap=512)
    assert (launch["bottleneck"], launch["advice"]) == ("hbm", [])


def test_the_longest_wait_is_named_with_its_cause(profiler_of):
    wait = profiler_of(ROWS).launch(buffers=1)["longest_wait"]
    assert (wait["pipe"], wait["line"]) == ("S", line_marked("SQUARES", ROWS))
    assert wait["why"].startswith("S waits here for ReduceSum at")
    assert f"DataCopy at by_rows.asc:{line_marked('LOAD', ROWS)} to bring its data" in wait["why"]


def test_matmuls_waits_are_told_by_their_jobs(profiler_of):
    launch = profiler_of(PRODUCT).launch(matmul=1, m=512, n=256)
    line = launch["lines"][0]
    assert line["what"] == "Matmul"
    split = {each["pipe"]: each["busy_us"] for each in (line, *line["other_pipes"])}
    for pipe, key in (("MTE2", "mte2_us"), ("MTE1", "mte1_us"), ("M", "cube_us")):
        assert split[pipe] == pytest.approx(launch["by_kind"]["cube"][key], abs=1e-3)
    assert "for Matmul's loads from GM into L1 to bring" in launch["longest_wait"]["why"]


@pytest.mark.parametrize(
    "base_n, base_k, fields",
    [(128, 64, "dbL0A dbL0B dbL0C"), (256, 64, "dbL0A dbL0B"), (256, 128, "")],
)
def test_only_fields_with_room_are_to_be_doubled(profiler_of, base_n, base_k, fields):
    settings = {"matmul": 1, "buffers": 1, "m": 1024, "n": 512, "base_n": base_n, "base_k": base_k}
    (advice,) = advice_for(profiler_of(PRODUCT).launch(**settings), "single-buffer")
    assert re.findall(r"dbL0\w", advice["fix"]) == fields.split() and "depthA1" in advice["fix"]


def test_a_library_call_is_named_and_charged_to_the_vector_pipe(profiler_of):
    lines = profiler_of(ROWS).launch(softmax=1, library=1, rows=16)["lines"]
    assert [line["pipe"] for line in lines if line["what"] == "Sigmoid"] == ["V"]


def test_plain_cpp_takes_time_and_is_said_to_be_a_guess(profiler_of):
    profiler = profiler_of(ROWS)
    none, some, more = (profiler.launch(softmax=1, rows=8, turns=n * 10000) for n in range(3))
    extra = some["task_us"] - none["task_us"]
    assert extra > 10 and more["task_us"] - some["task_us"] == pytest.approx(extra, rel=0.01)
    costliest = more["lines"][0]
    assert (costliest["line"], costliest["what"]) == (line_marked("PLAIN", ROWS), "plain C++")
    assert none["unmeasured_share"] < 0.2 and more["unmeasured_share"] > 0.8
    assert "arithmetic in plain C++" in profiler.run(softmax=1, rows=8, turns=10000).stdout


@pytest.mark.parametrize(
    "source, settings",
    [
        (ROWS, {"softmax": 1, "library": 1, "rows": 16}),
        (ROWS, {"softmax": 1, "scalar": 1, "turns": 50, "rows": 80}),
        (PRODUCT, {"m": 256, "n": 256}),
        (PRODUCT, {"m": 512, "n": 256, "matmul": 1}),
    ],
)
def test_neither_the_checker_nor_threads_change_a_profile(profiler_of, source, settings):
    profiler = profiler_of(source)
    checked = profiler.launch("--with-checker", "--threads", 3, **settings)
    assert profiler.launch("--threads", 1, **settings) == checked
