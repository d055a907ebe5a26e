"""Loading and launching. tests/e2e/test_python.py runs these after `eval "$(ascsim env)"`."""

import dataclasses
import html
import json
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import ascsim
import numpy as np
import pytest

SOURCE = Path(__file__).with_name("kernels.asc")
TILING = {
    "flag": 1,
    "length": 2,
    "shape": [[0, 0], [3]],
    "pairs": [{"first": 0, "second": 0}, {"first": 0, "second": 4}],
    "nested": {"weight": 0.5},
    "as_int": 5,
}


@pytest.fixture(scope="module")
def kernels():
    return ascsim.load(SOURCE, defines={"SCALE": 5}, flags=["-O0", "-g0", "--no-pointer-checks"])


def ramp(count, dtype=np.float32):
    return np.arange(count).astype(dtype)


@pytest.mark.parametrize("fast", [False, True])
def test_arrays_change_in_place(kernels, fast):
    x, z = ramp(512), np.zeros(512, np.float32)
    with ascsim.configure(fast=fast):
        kernels.scale[8](x, z, waits=True, count=64)
        kernels.scale[(8,)](x, x, 64, True)
    assert (z == 5 * ramp(512)).all() and (x == z).all()


def test_a_contiguous_array_is_not_copied(kernels):
    x, out = ramp(100)[3:], np.zeros(1, np.uint64)
    for value, address in ((x, x.ctypes.data), (None, 0), (x[:0], 0)):
        kernels.address[1](value, out)
        assert out[0] == address


def test_views(kernels):
    base = ramp(128).reshape(8, 16)
    out = np.zeros((16, 16), np.float32)
    kernels.scale[1](base.T, out[:, ::2], 128, True)
    assert (out[:, ::2] == 5 * base.T).all() and not out[:, 1::2].any()
    shared = ramp(96)
    kernels.scale[1](shared[32:], shared[:64], 64, True)
    assert (shared[:64] == 5 * ramp(96)[32:]).all()


def test_a_read_only_array_stays_as_it_is(kernels):
    frozen, z = np.frombuffer(ramp(64).tobytes(), np.float32), np.zeros(64, np.float32)
    kernels.scale[1](frozen, z, 64, True)
    with pytest.raises(ascsim.ArgumentError, match="parameter z: the kernel wrote to a read-only"):
        kernels.scale[1](z, frozen, 64, True)
    assert (frozen == ramp(64)).all() and (z == 5 * frozen).all()


@pytest.mark.parametrize("offset", range(0, 16, 3))
def test_cache_lines_count_from_an_arrays_start(kernels, offset):
    x, y = np.zeros(200, np.int32)[offset : offset + 128].reshape(2, 64)
    kernels.lines[4](x, y)
    assert (x == np.arange(64) // 16).all() and (y == np.arange(64) % 16).all()


def test_scalars(kernels):
    out, array = np.zeros(7), ascsim.to_bfloat16([0, -1.5])
    kernels.scalars[1](out, -128, 2**63, 0.1, 1 + 3 / 256, np.float64(0.1), True, array)
    assert list(out) == [-128, 2**63, np.float16(0.1), 1 + 4 / 256, np.float32(0.1), 1, -1.5]


def test_bfloat16_rounds_to_nearest_even():
    values = [1 + 1 / 256, 1 + 3 / 256, 1 + 1.01 / 256, -np.inf, np.finfo(np.float32).max, -0.0]
    assert list(ascsim.to_bfloat16(values)) == [0x3F80, 0x3F82, 0x3F81, 0xFF80, 0x7F80, 0x8000]
    nans = np.array([0x7F800001, 0xFFFFFFFF], np.uint32).view(np.float32)
    assert np.isnan(ascsim.from_bfloat16(ascsim.to_bfloat16(nans))).all()


def test_structs(kernels):
    out = np.zeros(3)
    as_class = dataclasses.make_dataclass("Tiling", TILING)(**TILING)
    packed = kernels.pack("outer::inner::Tiling", TILING)
    kernels.structs[1](out, TILING, as_class, packed)
    assert list(out) == [54321.5] * 3
    kernels["outer::inner::structs"][1](out, packed, packed.tobytes(), packed)
    assert list(out) == [54321.5] * 3


def test_templates(kernels):
    x, z = ramp(64, np.float16), np.zeros(64, np.float16)
    kernels.scale_any[1](x, z, 64)
    assert (z == 3 * x).all()
    with pytest.raises(ascsim.ArgumentError, match="x: expected an array of float16, .* float32"):
        kernels.scale_any[1](ramp(64), z, 64, T=np.float16)
    out = np.zeros(32, np.int32)
    kernels.sides[1](out, kValue=7)
    kernels["sides<7>"][1](out[1:])
    assert list(out[[0, 1, 16, 17]]) == [7, 7, -7, -7]


X, OUT, BITS = ramp(64), np.zeros(7), np.zeros(2, np.uint16)
MISMATCHES = [
    ("scale", (X, X, 64), "has no value for waits"),
    ("scale", (X, X, 64, True, 0), "takes 4 arguments, got 5"),
    ("scale", ([1.0], X, 64, True), "parameter x: expected an array or a tensor, got list"),
    ("scale", (X, 4096, 64, True), "parameter z: expected an array or a tensor, got int 4096"),
    ("scale", (X.astype(">f4"), X, 64, True), "parameter x: the device has no elements of type"),
    ("scale", (X.astype(object), X, 64, True), "parameter x: the device has no elements of type"),
    ("scale", (X, X, 64.0, True), r"parameter count: expected an integer \(uint32\), got float"),
    ("scale", (X, X, -1, True), "parameter count: -1 is outside the range of uint32"),
    ("scale", (X, X, X, True), "parameter count: expected an integer"),
    ("scale", (X, X, 64, 2), "parameter waits: 2 is outside the range of bool"),
    ("scale", (X, TILING, 64, True), "parameter z: .* pass kernels.pack"),
    ("scalars", (X, 0, 0, 0, 0, 0, 0, BITS), "parameter out: expected an array of float64"),
    ("scalars", (OUT, 128, 0, 0, 0, 0, 0, BITS), "parameter small: 128 is outside"),
    ("scalars", (OUT, 0, 0, 1e5, 0, 0, 0, BITS), "parameter h: .* outside the range of float16"),
    ("scalars", (OUT, 0, 0, 0, 3.4e38, 0, 0, BITS), "parameter b: .* range of bfloat16"),
    ("scalars", (OUT, 0, 0, 0, 0, "1", 0, BITS), "parameter f: expected a real number"),
    ("scalars", (OUT, 0, 0, 0, 0, 0, 0, BITS.view("f2")), "array: expected an array of bfloat16"),
    ("structs", (OUT, {"flag": 1}, None, None), "by_value: no value for length, shape, pairs"),
    ("structs", (OUT, {**TILING, "size": 1}, None, None), "there is no member 'size'; it has flag"),
    ("structs", (OUT, {**TILING, "shape": [[1, 2, 3]]}, None, None), r"shape\[0\]: .* at most 2"),
    ("structs", (OUT, TILING, {**TILING, "nested": 1}, None), "typed.nested: expected a dict"),
    ("structs", (OUT, b"abc", None, None), "by_value: expected 40 bytes, got 3"),
    ("sides", (X,), "template parameter kValue has no value"),
]


@pytest.mark.parametrize("name, arguments, message", MISMATCHES)
def test_a_mismatch_names_the_parameter(kernels, name, arguments, message):
    with pytest.raises(ascsim.ArgumentError, match=message):
        kernels[name][1](*arguments)


def test_other_mistakes(kernels, tmp_path):
    for blocks in (0, 65536, 1.0, (2, 2)):
        with pytest.raises(ascsim.ArgumentError, match="expected a block count"):
            kernels.scale[blocks]
    with pytest.raises(TypeError, match=r"as in scale\[8\]"):
        kernels.scale(X, X, 64, True)
    with pytest.raises(TypeError, match="has two values for parameter x"):
        kernels.scale[1](X, X, 64, True, x=X)
    with pytest.raises(AttributeError, match="has no kernel add; it has address, lines"):
        kernels.add
    with pytest.raises(AttributeError, match="overloads the kernel twice"):
        kernels.twice
    with pytest.raises(ValueError, match="threads='0': expected a number from 1"):
        ascsim.configure(threads=0)
    with pytest.raises(FileNotFoundError):
        ascsim.load(tmp_path / "absent.asc")
    with pytest.raises(ascsim.CompileError, match="unknown chip Ascend1"):
        ascsim.load(SOURCE, soc="Ascend1")


def test_edits_headers_and_chips(kernels, tmp_path, monkeypatch):
    source, header = tmp_path / "-a b.asc", tmp_path / "a $#" / "value.h"
    source.write_text('#include "value.h"\n__global__ __aicore__ void k(int* out) { *out = V; }')
    header.parent.mkdir()
    header.write_text("#define V unknown_name")
    with pytest.raises(ascsim.CompileError, match=r"a b.asc:2.*error.*unknown_name"):
        ascsim.load(source, include_dirs=[header.parent])
    out = np.zeros(1, np.int32)
    beside = source.with_name("value.h")
    for file, text, value in ((header, "__NPU_ARCH__", 2002), (header, 1, 1), (beside, 2, 2)):
        file.write_text(f"#define V {text}")
        time.sleep(0.03)  # A file that has only just changed is read again anyway.
        ascsim.load(source, include_dirs=[header.parent], soc="Ascend310P3").k[1](out)
        assert out[0] == value
    monkeypatch.setattr(subprocess, "run", None)
    ascsim.load(source, include_dirs=[header.parent], soc="Ascend310P3")
    kernels.scale[1](ramp(64), ramp(64), 64, True)


def test_an_error_raises_every_time(kernels, capfd):
    x = ramp(64)
    for _ in range(3):
        with pytest.raises(ascsim.KernelError, match=r"(?s)\[pipe-race\].*\| Muls\(") as caught:
            kernels.scale[1](x, x, 64, False)
        assert [(f["rule"], f["kernel"]) for f in caught.value.findings] == [("pipe-race", "scale")]
        with pytest.raises(ascsim.KernelError, match="the 252-byte GM allocation") as caught:
            kernels.scale[1](ramp(64), x[:63], 64, True)
        assert caught.value.findings[0]["rule"] == "out-of-bounds"
        kernels.scale[1](ramp(64), x, 64, True)
        assert (x == 5 * ramp(64)).all()
    assert pickle.loads(pickle.dumps(caught.value)).findings == caught.value.findings
    assert capfd.readouterr().err == ""


def test_a_warning_is_pythons(kernels):
    with ascsim.configure(checks={"pipe-race": "warning"}):
        with pytest.warns(ascsim.KernelWarning, match="warning: pipe V") as caught:
            kernels.scale[1](ramp(64), ramp(64), 64, False)
    assert (caught[0].filename, caught[0].lineno) == (__file__, sys._getframe().f_lineno - 1)
    assert caught[0].message.findings[0]["rule"] == "pipe-race"


def test_unwritten_data_in_an_array_is_told(kernels):
    with pytest.warns(ascsim.KernelWarning, match="never written reaches the host"):
        kernels.unwritten[1](ramp(64))


def test_a_launch_that_never_ends(kernels):
    with ascsim.configure(timeout=0.05), pytest.raises(ascsim.KernelError, match="timeout"):
        kernels.spin[1]()
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
        kernels.spin[1]()
    kernels.scale[1](ramp(64), ramp(64), 64, True)


def test_each_thread_gets_its_own_findings(kernels):
    shared = ramp(64)

    def passes(waits):
        try:
            kernels.scale[1](shared, ramp(64), 64, waits)
        except ascsim.KernelError:
            return False
        return True

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(passes, [True, False] * 20)) == [True, False] * 20


def test_a_profile(kernels, tmp_path):
    x = ramp(4096)
    with ascsim.profile(tmp_path / "out") as profile:
        kernels.scale[8](x, ramp(4096), 512, True)
        kernels.scale[1](x, ramp(4096), 64, True)
    assert profile.summary == json.loads((tmp_path / "out" / "summary.json").read_text())
    assert [launch["loaded_bytes"] for launch in profile.launches] == [16384, 256]
    titles, first = (line.split() for line in str(profile).splitlines()[:2])
    assert titles[:3] == ["kernel", "blocks", "task_us"]
    assert first[:3] == ["scale", "8", f"{profile.launches[0]['task_us']:.2f}"]
    page = (tmp_path / "out" / "report.html").read_text()
    assert html.escape(page) in profile._repr_html_()
    with pytest.raises(KeyboardInterrupt), ascsim.profile(tmp_path / "out"):
        raise KeyboardInterrupt
    assert (tmp_path / "out" / "report.html").read_text() == page


def test_a_profile_survives_a_bad_folder(kernels):
    with pytest.raises(OSError), ascsim.profile(SOURCE) as profile:
        kernels.scale[1](ramp(64), ramp(64), 64, True)
    assert len(profile.launches) == 1
    with ascsim.profile() as profile:
        pass
    assert str(profile) == "No kernel was launched."


def test_a_profile_of_many_launches(kernels):
    x, z = np.ones(4096, "f4"), np.zeros(4096, "f4")
    with ascsim.profile(launch=[40]) as profile:
        for count in range(8, 808, 8):
            kernels.scale[1](x, z, count, True)
        with pytest.raises(ascsim.KernelError):
            kernels.scale[1](x, z, 8, False)
    assert profile.launches[39]["detailed"] and not profile.launches[40]["detailed"]
    lines = str(profile).splitlines()
    assert len(lines) < 40 and lines[1].endswith("101  failed") and "[pipe-race]" in lines[-1]
    with pytest.raises(ValueError, match="^launch=0: .*from 1"), ascsim.profile(launch=0):
        pass
    with pytest.raises(ValueError, match="^launch=0: .*from 1"):
        ascsim.tune(print, {"end": [""]}, launch=0)


def test_tuning(kernels, tmp_path, capsys):
    x, z = np.ones(1 << 15, "f4"), np.zeros(1 << 15, "f4")

    def run(blocks):
        print("trying", blocks)
        if blocks == "broken":
            ascsim.load(SOURCE, flags=["-include", "missing.h"])
        if blocks == "crash":
            os.kill(os.getpid(), signal.SIGKILL)
        count = 8 if blocks == "race" else blocks
        kernels.scale[count](x, z, len(x) // count, blocks != "race")
        assert blocks != 16, "wrong sums"

    causes = {16: "wrong sums", "race": "[pipe-race]", "broken": "missing.h", "crash": "Killed"}
    with ascsim.configure(fast=True):
        tuning = ascsim.tune(run, {"blocks": [1, 4, *causes]}, tmp_path)
    assert not z.any() and capsys.readouterr().out == f"{tuning}\n"
    assert tuning.best == {"blocks": 4}
    assert json.loads((tmp_path / "tuning.json").read_text())["best"] == {"blocks": "4"}
    assert (tmp_path / "run-2" / "output.txt").read_text() == "trying 4\n"
    for failed, cause in zip(tuning.runs[2:], causes.values(), strict=True):
        assert not failed["ok"] and cause in failed["cause"] and cause in str(tuning)
    assert f"at test_launch.py:{run.__code__.co_firstlineno + 8}: " in tuning.runs[2]["cause"]
    with ascsim.profile() as profile:
        run(4)
    assert tuning.runs[1]["task_us"] == profile.launches[0]["task_us"]
    assert ascsim.tune(run, {"blocks": ["race"]}, quiet=True).best is None

    (tmp_path / "tuning.json").write_text("mine")
    with pytest.raises(OSError, match="in the way"):
        ascsim.tune(run, {"blocks": [1]}, tmp_path)
    for vary in ({}, {"blocks": []}, {"blocks": 4}, {"blocks": "48"}):
        with pytest.raises((TypeError, ValueError)):
            ascsim.tune(run, vary)
