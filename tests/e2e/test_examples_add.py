"""The two Add programs in examples/ verify themselves, and the checker has nothing to say."""

from conftest import ASCSIM, ROOT, call

EXAMPLES = ROOT / "examples"


def assert_passes(done, sums):
    assert (done.returncode, done.stdout, done.stderr) == (0, f"PASS: {sums} sums\n", "")


def test_textbook_add():
    sources = sorted((EXAMPLES / "add_textbook").glob("*.cpp"))
    for mode in ([], ["--fast"]):
        assert_passes(call(ASCSIM, "run", *mode, *sources), 8 * 2048)


def test_add_with_tiling(tmp_path):
    program = tmp_path / "add_tiling"
    call(ASCSIM, "cc", EXAMPLES / "add_tiling.asc", "-o", program, check=True)
    one_tile_each = 48 * 4096
    for length in (0, 1, 32, 33, 48 * 32 + 1, one_tile_each, one_tile_each + 1, 1000003):
        for env in ({}, {"ASCSIM_FAST": "1"}, {"ASCSIM_SOC": "Ascend910B4"}):
            assert_passes(call(program, length, env=env), length)
    for bad in ("-1", "ten", "1.5", "", "9" * 30):
        done = call(program, bad)
        assert done.returncode in (1, 2) and "elements" in done.stderr
