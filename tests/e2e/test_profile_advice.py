"""Each piece of advice is tested by following it: the gain must be the one that was promised."""

import re

import pytest
from profile_support import line_marked, profiler_fixture  # noqa: F401


def number_in(advice):
    return int(re.search(r"\d+", advice["fix"])[0])


# The rule, the line that it names, the faulty settings, and how to follow the advice.
CASES = [
    ("single-buffer", "LOAD", {"buffers": 1}, lambda _: {"buffers": 2}),
    ("single-buffer", "LOAD", {"buffers": 1, "adds": 4, "gap": 512}, lambda _: {"buffers": 2}),
    (
        "single-buffer",
        "LOAD",
        {"buffers": 1, "barriers": 1},
        lambda _: {"buffers": 2, "barriers": 0},
    ),
    ("small-tiles", "LOAD", {"tile": 128}, lambda advice: {"tile": 128 * number_in(advice)}),
    ("idle-cores", "LOAD", {"length": 1 << 22}, lambda advice: {"cores": number_in(advice)}),
    ("idle-cores", "LOAD", {"cores": 1}, lambda advice: {"cores": number_in(advice)}),
    ("unbalanced-cores", "LOAD", {"lopsided": 1, "cores": 8}, lambda _: {"lopsided": 0}),
    (
        "misaligned-bursts",
        "LOAD",
        {"skew": 8, "tile": 768, "buffers": 4, "cores": 48, "length": 768 * 4800},
        lambda _: {"skew": 0},
    ),
    ("bank-conflict", "ADD", {"gap": 512, "adds": 16}, lambda _: {"gap": 256}),
    ("l2-bypass", "LOAD", {"cores": 48, "length": 48 << 19}, lambda _: {"bypass": 1}),
    ("scalar-loop", "SCALAR", {"scalar": 1, "buffers": 1}, lambda _: {"scalar": 0}),
]


def advice_for(launch, rule):
    return [advice for advice in launch["advice"] if advice["rule"] == rule]


@pytest.mark.parametrize("rule, mark, faulty, follow", CASES)
def test_following_advice_gives_its_gain(profiler, rule, mark, faulty, follow):
    before = profiler.launch(**faulty)
    (advice,) = advice_for(before, rule)
    assert advice["file"].endswith("tunable.asc") and advice["line"] == line_marked(mark)
    after = profiler.launch(**{**faulty, **follow(advice)})
    gain = before["task_us"] / after["task_us"]
    assert gain > 1.1
    assert advice["gain"] == pytest.approx(gain, rel=0.1)
    assert advice_for(after, rule) == []


def test_a_kernel_at_the_memory_limit_gets_no_advice(profiler):
    # Its bank conflicts hide behind the loads, so curing them would gain nothing.
    launch = profiler.launch(cores=48, length=48 << 17, gap=512)
    assert (launch["bottleneck"], launch["advice"]) == ("hbm", [])
