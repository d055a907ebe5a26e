"""What the tests of ops/add share: its builds, and references for what it computes."""

import fcntl
import os
import shlex
from functools import lru_cache
from typing import NamedTuple, Optional

import numpy as np
import pytest

from conftest import ROOT, call, findings_in, in_toolkit

OPERATOR = ROOT / "ops" / "add"
CHIPS = {"910B": "dav-2201", "310P": "dav-2002", "310B": "dav-3002", "910A": "dav-1001"}
FLOATS = ["float16", "float32", "bfloat16"]
INTEGERS = [f"{sign}int{bits}" for bits in (8, 16, 32, 64) for sign in ("", "u")]
TYPES = FLOATS + INTEGERS + ["bool", "complex64"]
REFUSED = {"910B": [], "310B": [], "310P": ["bfloat16", "int64", "uint64"]}
REFUSED["910A"] = REFUSED["310P"] + ["int16", "uint16"]
UFUNCS = {"add": np.add, "sub": np.subtract, "mul": np.multiply, "div": np.divide}


@lru_cache
def build_for(chip, root):
    """The folder with that chip's programs. One build tree serves all the workers."""
    with open(root / "add.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        programs = root / f"add-{chip}"
        if not programs.exists():
            source = shlex.quote(str(ROOT / "tests" / "e2e" / "add_client"))
            script = f"""
                export ASCFLAGS=--cce-auto-sync=off  # The kernel orders its pipes itself.
                cmake -S {source} -B add-build -DCMAKE_ASC_ARCHITECTURES={CHIPS[chip]}
                cmake --build add-build
                mkdir add-{chip}
                cp add-build/client add-build/batch add-build/add/add_host add-{chip}"""
            assert in_toolkit(script, cwd=root, check=True).stderr == ""
        return programs


class Case(NamedTuple):
    """A call of LaunchAdd. The inputs may be any views, and `output` may name one of them."""

    x: np.ndarray
    y: np.ndarray
    op: str = "add"
    alpha: Optional[float] = None
    output: str = "z"

    def __str__(self):
        views = (f"{name_of(a)} {a.shape} strides {a.strides}" for a in (self.x, self.y))
        return f"{self.op} of {' and '.join(views)}, alpha {self.alpha}, into {self.output}"


def describe(view):
    """The words for batch.cpp, and the memory from the view's lowest element to its highest."""
    strides = [stride // view.itemsize for stride in view.strides]
    reaches = [stride * (length - 1) for stride, length in zip(strides, view.shape) if view.size]
    count = (1 + sum(map(abs, reaches))) * (view.size > 0)
    forwards = view[(..., *(slice(None, None, -1 if stride < 0 else 1) for stride in strides))]
    memory = np.lib.stride_tricks.as_strided(forwards, (count,), (view.itemsize,)).tobytes()
    first = -sum(reach for reach in reaches if reach < 0) * view.itemsize
    axes = [number for axis in zip(view.shape, strides) for number in axis]
    return [name_of(view), len(memory), first, view.ndim, *axes], memory


class Operator:
    """Runs the operator's programs in a test's folder."""

    def __init__(self, builds, folder):
        self.builds, self.folder = builds, folder

    def program(self, name="add_host", chip="910B"):
        return build_for(chip, self.builds) / name

    def run(self, *arguments, chip="910B", **options):
        return call(self.program(chip=chip), *arguments, cwd=self.folder, **options)

    def succeed(self, *arguments, name="add_host", chip="910B", env=None):
        """Requires the checker to be silent."""
        report = self.folder / "report.json"
        env = {"ASCSIM_REPORT": str(report), **(env or {})}
        done = call(self.program(name, chip), *arguments, cwd=self.folder, env=env)
        assert (done.returncode, done.stderr) == (0, ""), (chip, arguments, done.stderr)
        assert findings_in(report) == []
        return done.stdout

    def save(self, name, array):
        with open(self.folder / name, "wb") as file:
            np.save(file, array)

    def check(self, x, y, op="add", alpha=None, output="z.npy", **options):
        """Computes x op y and compares it with the reference."""
        self.save("x.npy", x)
        self.save("y.npy", y)
        flags = ["--op", op] + ["--dtype", "bfloat16"] * (is_bfloat16(x) or is_bfloat16(y))
        flags += [] if alpha is None else ["--alpha", repr(alpha)]
        self.succeed("x.npy", "y.npy", "-o", output, *flags, **options)
        context = f"{x.dtype} {x.shape} {y.shape} {flags} {output} {options}"
        assert_same(np.load(self.folder / output), reference(x, y, op, alpha), context)

    def launch(self, cases, **options):
        """Runs all the cases in one process, and gives the line that each of them prints."""
        with open(self.folder / "cases", "w") as lines, open(self.folder / "inputs", "wb") as data:
            for x, y, op, alpha, output in cases:
                print(list(UFUNCS).index(op), 1 if alpha is None else alpha, output, file=lines)
                for words, memory in map(describe, (x, y)):
                    print(*words, file=lines)
                    data.write(memory)
        printed = self.succeed("cases", "inputs", "results", name="batch", **options).splitlines()
        assert len(printed) == len(cases) > 0
        return printed

    def check_all(self, cases, **options):
        """Compares the result of each case with the reference."""
        printed = self.launch(cases, **options)
        with open(self.folder / "results", "rb") as results:
            for case, line in zip(cases, printed):
                expected = reference(*case[:4])
                assert line == f"ok {name_of(expected)} {expected.shape}", str(case)
                got = np.frombuffer(results.read(expected.nbytes), expected.dtype)
                assert_same(got.reshape(expected.shape), expected, str(case))


@pytest.fixture
def operator(tmp_path_factory, tmp_path):
    base = tmp_path_factory.getbasetemp()
    return Operator(base.parent if "PYTEST_XDIST_WORKER" in os.environ else base, tmp_path)


def dtype_of(name):
    """bfloat16 is two bytes of void, which is how ml_dtypes saves it."""
    return np.dtype("V2" if name == "bfloat16" else name)


def is_bfloat16(array):
    return array.dtype.kind == "V"


def name_of(array):
    return "bfloat16" if is_bfloat16(array) else array.dtype.name


def promoted(first, second):
    """NumPy 2 promotes arrays as every version promotes types. ml_dtypes treats bfloat16 as it
    does float16, except that the two together need float32."""
    if {first, second} == {"float16", "bfloat16"}:
        return "float32"
    name = np.promote_types(*(n.replace("bfloat", "float") for n in (first, second))).name
    return "bfloat16" if name == "float16" and "bfloat16" in (first, second) else name


def bits_of(array):
    return np.asarray(array).view(f"u{array.dtype.itemsize}")


def numbers_of(array):
    if not is_bfloat16(array):
        return array
    return np.asarray(bits_of(array).astype(np.uint32) << np.uint32(16)).view(np.float32)


def to_bfloat16(values):
    """From the definition: the nearest multiple of the last place, in float64."""
    values = np.asarray(values, np.float64)
    last_place = np.maximum(np.frexp(values)[1], -125) - 8
    rounded = np.ldexp(np.rint(np.ldexp(values, -last_place)), last_place).astype(np.float32)
    return np.asarray(bits_of(rounded) >> np.uint32(16), np.uint16).view("V2")


def reference(x, y, op="add", alpha=None):
    name = promoted(name_of(x), name_of(y))
    with np.errstate(all="ignore"):
        if name != "bfloat16":
            x, y = (numbers_of(array).astype(name) for array in (x, y))
            return np.asarray(UFUNCS[op](x, y if alpha is None else np.array(alpha, name) * y))
        if alpha is not None:
            y = reference(to_bfloat16(alpha), y, "mul")
        return to_bfloat16(UFUNCS[op](*(numbers_of(a).astype(np.float64) for a in (x, y))))


def assert_same(got, expected, context=""):
    """Bit for bit, except that any NaN will do for a NaN."""
    assert (got.dtype, got.shape) == (expected.dtype, expected.shape), context
    if got.dtype.kind == "c":
        got, expected = (np.stack([array.real, array.imag], -1) for array in (got, expected))
    both_nan = np.isnan(numbers_of(got)) & np.isnan(numbers_of(expected))
    wrong = np.flatnonzero((bits_of(got) != bits_of(expected)) & ~both_nan)
    assert wrong.size == 0, f"{context}: {wrong.size} elements differ, first {wrong[:5]}"


def random_array(generator, name, shape):
    """Any bit pattern for half of the elements, and moderate values, which round, for the rest."""
    dtype = dtype_of(name)
    count = int(np.prod(shape))
    if name == "complex64":
        return random_array(generator, "float32", 2 * count).view(dtype).reshape(shape)
    array = np.frombuffer(generator.bytes(count * dtype.itemsize + 4), dtype, count).copy()
    if name in FLOATS:
        moderate = generator.normal(0, 4, (count + 1) // 2)
        array[::2] = to_bfloat16(moderate) if name == "bfloat16" else moderate
    if name == "bool":
        array = array.view(np.uint8) > 127
    return array.reshape(shape)
