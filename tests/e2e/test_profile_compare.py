"""`ascsim compare` on runs that sums would flatter."""

import json
import re

import pytest
from conftest import ASCSIM, call
from profile_support import series_fixture, summary_in  # noqa: F401


def compare(*folders, limit=None):
    return call(ASCSIM, "compare", *folders, *([] if limit is None else ["--max-slowdown", limit]))


@pytest.mark.parametrize(
    "words, status, cause",
    [
        ("fault", 66, "[out-of-bounds]"),
        ("race=2", 66, "[pipe-race]"),
        ("floats status=3", 3, "status 3"),
    ],
)
def test_a_failed_run_is_no_speed_up(series, words, status, cause):
    sound, failed = series("floats=20"), series(words, "--with-checker", status=status)
    for folders, letter in (((sound, failed), "B"), ((failed, sound), "A")):
        done = compare(*folders)
        assert done.returncode == 0 and "%" not in done.stdout
        assert f"{letter} failed" in done.stdout and cause in done.stdout
        assert compare(*folders, limit=1e6).returncode == 1


def test_a_warning_is_told_and_passes(series):
    warned = series("race", "--with-checker", "--check=pipe-race=warning")
    done = compare(series("floats"), warned, limit=10)
    assert done.returncode == 0 and "[pipe-race]" in done.stdout


@pytest.mark.parametrize(
    "before, after, complaint",
    [
        ("floats=200 floats=2", "floats=200 floats=8", "twice<float>, launch 2: "),
        ("floats=4 again=7", "floats=4 again=3", "8 launches in A and 4 in B"),
        ("floats=4 halves=4", "floats=4", "1 launch in A and 0 in B"),
        ("floats=4 halves=40", "floats=40 halves=4", "twice<float>: "),
        ("floats=4 floats=40 halves", "halves floats=40 floats=4", None),
    ],
)
def test_launches_are_judged_one_by_one(series, before, after, complaint):
    folders = [series(words, "--l2=cold") for words in (before, after)]
    was, now = (summary_in(folder)["all"]["total_us"] for folder in folders)
    assert now < 1.1 * was
    done = compare(*folders, limit=10)
    assert done.returncode == (1 if complaint else 0) and (complaint or "") in done.stderr


def test_the_launches_that_changed_are_listed(series):
    before = series("floats=4 again=11 floats=40 floats=4", "--l2=cold")
    after = series("floats=4 again=11 floats=4 floats=8", "--l2=cold")
    table = compare(before, after).stdout
    assert re.findall(r"launch (\d+) .* ([+-])\d", table) == [("14", "+"), ("13", "-")]
    assert "12 launches are unchanged" in table


def test_more_than_two_profiles(series):
    folders = [series(f"floats={tiles}") for tiles in (8, 4, 16)]
    first, *others = (summary_in(folder)["all"]["total_us"] for folder in folders)
    done = compare(*folders, limit=10)
    for letter, folder, time in zip("BC", folders[1:], others):
        row = [letter, str(folder), "1", f"{time:.2f}", f"{100 * (time / first - 1):+.1f}%"]
        assert row in [line.split() for line in done.stdout.splitlines()]
    assert done.returncode == 1 and re.findall(r"slower in (\w)", done.stderr) == ["C"]
    assert compare(folders[0]).returncode == 2


def test_instances_pair_up_with_a_profile_that_does_not_name_them(series, tmp_path):
    new = series("floats=4 halves=40")
    summary = summary_in(new)
    old = {"version": 1, "soc": summary["soc"], "launches": summary["launches"]}
    (tmp_path / "summary.json").write_text(re.sub(r"twice<\S*>", "twice", json.dumps(old)))
    done = compare(tmp_path, new, limit=0)
    assert done.returncode == 0 and "2 launches are unchanged" in done.stdout
