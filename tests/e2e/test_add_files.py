"""add_host on users' files: every form that NumPy saves, and every kind of bad input."""

import gzip
import io
import os
import pickle
import resource
import struct
import subprocess
import zipfile

import numpy as np
import pytest

import add_support
from add_support import REFUSED, TYPES, assert_same, dtype_of, numbers_of, random_array, reference
from add_support import to_bfloat16
from conftest import call

operator = add_support.operator
ROW = np.arange(6, dtype=np.float32)
PRECIOUS = b"an earlier result"


def saved(array, version=None):
    file = io.BytesIO()
    np.lib.format.write_array(file, np.asanyarray(array), version)
    return file.getvalue()


def with_header(text, data=ROW.tobytes()):
    return b"\x93NUMPY\1\0" + struct.pack("<H", len(text)) + text.encode("latin1") + data


def claiming(shape, descr="'<f4'"):
    return with_header(f"{{'descr': {descr}, 'fortran_order': False, 'shape': {shape}}}")


def archive():
    file = io.BytesIO()
    np.savez(file, ROW)
    return file.getvalue()


def zipped(name):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as members:
        members.writestr(name, ROW.tobytes())
    return file.getvalue()


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)], ids=str)
def test_every_npy_form(operator, tmp_path, version):
    generator = np.random.default_rng(4)
    for shape in [(), (0,), (3, 0, 2), (5,), (37, 19), (2, 3, 1, 4, 5)]:
        for name, byte_order, order in [
            ("float32", ">", "C"),
            ("float16", ">", "F"),
            ("int32", "<", "F"),
            ("int8", "|", "F"),
            ("int64", ">", "F"),
            ("complex64", ">", "C"),
        ]:
            x, y = (random_array(generator, name, shape) for _ in range(2))
            stored = x.astype(x.dtype.newbyteorder(byte_order), order=order)
            (tmp_path / "x data.bin").write_bytes(saved(stored, version))
            operator.save("数据", y)
            operator.succeed("x data.bin", "数据", "-o", "z.npy")
            assert_same(np.load(tmp_path / "z.npy"), reference(x, y), f"{name} {shape}")


@pytest.mark.parametrize("shape", [(1031, 1033), (2, 1100003), (70, 90, 171)], ids=str)
def test_fortran_order_beyond_the_staging_buffer(operator, tmp_path, shape):
    x = np.arange(np.prod(shape), dtype=np.int32).reshape(shape)
    operator.save("x.npy", x.astype(">i4", order="F"))
    operator.save("y.npy", np.int32(1))
    operator.succeed("x.npy", "y.npy", "-o", "z.npy")
    assert (tmp_path / "z.npy").read_bytes() == saved(x + 1)


@pytest.mark.parametrize(
    "content",
    [
        with_header('{"shape":(6L,),"fortran_order":True,"descr":"=f4"}\r\n'),
        with_header("{ 'descr' : 'f4' , 'fortran_order' : False , 'shape' : ( 1 , 6 , ) , }"),
        saved(ROW) + saved(ROW + 1),
    ],
    ids=["python2", "spaces", "two-arrays"],
)
def test_headers_that_numpy_reads_too(operator, tmp_path, content):
    (tmp_path / "x").write_bytes(content)
    operator.succeed("x", "x", "-o", "z")
    assert (tmp_path / "z").read_bytes() == (2 * ROW).tobytes()


def test_raw_files(operator, tmp_path):
    x = np.arange(4097, dtype=np.int16)
    x.tofile(tmp_path / "-x.bin")
    operator.succeed("--dtype=int16", "--output", "z.NPY", "--", "-x.bin", "-x.bin")
    assert_same(np.load(tmp_path / "z.NPY"), x + x)
    operator.save("y", x.reshape(17, 241))
    operator.succeed("./-x.bin", "y", "-o", "z.npy")
    assert_same(np.load(tmp_path / "z.npy"), (x + x).reshape(17, 241))
    ROW.tofile(tmp_path / "row")
    operator.succeed("row", "row", "-o", "z.bin")
    assert (tmp_path / "z.bin").read_bytes() == (2 * ROW).tobytes()


def test_files_of_two_types(operator, tmp_path):
    generator = np.random.default_rng(5)
    x = random_array(generator, "float32", (37, 19))
    for name in ("float16", "bfloat16", "bool"):
        y = random_array(generator, name, x.shape)
        for output in ("x.npy", "y.npy"):
            operator.check(np.asfortranarray(x), y, "sub", output=output)
        y.tofile(tmp_path / "raw")
        operator.save("x.npy", x)
        operator.succeed("x.npy", "raw", "-o", "z.npy", "--dtype", name)
        assert_same(np.load(tmp_path / "z.npy"), reference(x, y), name)


def test_any_byte_but_zero_is_true(operator):
    flags = np.arange(256, dtype=np.uint8).view(bool)
    operator.check(flags, flags[:, None], "mul")
    operator.check(flags, np.int16(5))


def cast(array, name):
    with np.errstate(all="ignore"):
        numbers = numbers_of(array)
        return to_bfloat16(numbers) if name == "bfloat16" else numbers.astype(name)


def assert_casts(operator, array, name):
    """Adds a -0, which changes no value."""
    operator.save("x", array)
    operator.save("zero", np.array(-0.0 if array.dtype.kind != "c" else complex(-0.0, -0.0)))
    flags = ["--dtype", "bfloat16"] * (array.dtype.kind == "V")
    operator.succeed("x", "zero", "-o", "z.npy", "--cast", name, *flags)
    expected = reference(cast(array, name), cast(np.load(operator.folder / "zero"), name))
    assert_same(np.load(operator.folder / "z.npy"), expected, f"{array.dtype} to {name}")


def test_cast_rounds_float64_once(operator):
    # Every tie between two halves or two bfloat16s, and the float64s on both sides of it.
    patterns = np.arange(1 << 16, dtype=np.uint16)
    with np.errstate(invalid="ignore"):
        grids = [numbers_of(patterns.view(t)).astype(float) for t in ("f2", "V2")]
        ties = np.concatenate([(grid[1:] + grid[:-1]) / 2 for grid in grids] + [[65520, 1e300]])
    near = [np.nextafter(ties, -np.inf), ties, np.nextafter(ties, np.inf)]
    for name in ("float16", "bfloat16", "float32"):
        assert_casts(operator, np.array(near, ">f8", order="F"), name)
    for source in ("f2", "V2"):
        assert_casts(operator, patterns.view(source), "float32")


def test_cast_from_and_to_every_type(operator, tmp_path):
    generator = np.random.default_rng(6)
    for name in TYPES:
        assert_casts(operator, generator.uniform(-0.99, 127.99, 99), name)
        assert_casts(operator, random_array(generator, name, 99), "complex64")
        if "int" in name:
            assert_casts(operator, random_array(generator, "int64", 99), name)
    assert_casts(operator, np.array([-128.9, -1.5]), "int8")
    assert_casts(operator, generator.normal(size=600000).view(complex), "complex64")
    np.arange(5.0).tofile(tmp_path / "raw")
    operator.succeed("raw", "raw", "-o", "z", "--dtype", "float64", "--cast", "float32")
    assert (tmp_path / "z").read_bytes() == (2 * ROW[:5]).tobytes()


def test_the_output_keeps_links_and_modes_and_may_be_a_pipe(operator, tmp_path):
    ROW.tofile(tmp_path / "x")
    (tmp_path / "link").symlink_to("target")
    operator.succeed("x", "x", "-o", "link")
    (tmp_path / "target").chmod(0o640)
    operator.succeed("x", "link", "-o", "link")
    assert (tmp_path / "link").is_symlink()
    assert (tmp_path / "target").stat().st_mode & 0o777 == 0o640
    assert (tmp_path / "target").read_bytes() == (3 * ROW).tobytes()
    command = [operator.program(), "x", "x", "-o", "/dev/stdout"]
    assert subprocess.check_output(command, cwd=tmp_path) == (2 * ROW).tobytes()
    (tmp_path / "log").write_bytes(PRECIOUS)
    with open(tmp_path / "log", "ab") as log:
        subprocess.run(command, cwd=tmp_path, stdout=log, check=True)
    assert (tmp_path / "log").read_bytes() == PRECIOUS + (2 * ROW).tobytes()


def assert_refused(operator, arguments, *words, status=1, **options):
    """One line with those words, and the folder as it was."""
    (operator.folder / "z").write_bytes(PRECIOUS)
    before = sorted(os.listdir(operator.folder))
    done = operator.run(*arguments.split(" "), timeout=20, **options)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (status, "", 1), done.stderr
    assert all(word in done.stderr for word in ("add_host: error: ", *words)), done.stderr
    assert (operator.folder / "z").read_bytes() == PRECIOUS
    assert sorted(os.listdir(operator.folder)) == before


BAD_FILES = {
    "empty": (b"", "truncated"),
    "no magic": (ROW.tobytes(), "not a .npy file"),
    "version": (saved(ROW).replace(b"NUMPY\1", b"NUMPY\4"), "version 4.0"),
    "short data": (saved(ROW)[:-1], "needs 24 bytes, but the file holds 23"),
    "huge claim": (claiming("(1000000, 1000000)"), "needs 4000000000000 bytes"),
    "overflowing claim": (claiming("(4294967296, 4294967296)"), "too large"),
    "overflowing and empty": (claiming("(0, 18446744073709551615)"), "too large"),
    "overflowing length": (claiming("(99999999999999999999,)"), "damaged"),
    "negative length": (claiming("(-6,)"), "damaged"),
    "too many axes": (claiming((1,) * 65), "64 dimensions"),
    "huge header": (b"\x93NUMPY\2\0\xff\xff\xff\xff{", "4294967295 bytes long"),
    "missing key": (with_header("{'descr': '<f4', 'shape': (6,)}"), "fortran_order"),
    "open quote": (with_header("{'descr"), "closing quote"),
    "control characters": (claiming("(6,)", "'<\n\x1b'"), "unsupported type '??'"),
    "bytes that are no text": (claiming("(6,)", "'\xff\0f'"), "unsupported type '??f'; the types"),
    "float64": (saved(ROW.astype(float)), "cannot compute in float64; --cast TYPE converts"),
    "complex128": (saved(ROW.astype(complex)), "cannot compute in complex128; --cast TYPE"),
    "float128": (claiming("(1,)", "'<f16'"), "unsupported type float128"),
    "objects": (saved(ROW.astype(object)), "unsupported type object"),
    "strings": (saved(["ab"]), "unsupported type 'U2'"),
    "records": (saved(np.zeros(6, [("a", "f4")])), "structured"),
    "void": (saved(np.zeros(6, "V2")), "--dtype bfloat16"),
    "npz": (archive(), ".npz archive"),
    "other type": (saved(ROW.astype(np.int32)), "promotes float32 and int32; --cast TYPE"),
    "other shape": (saved(ROW[:4]), "shapes (6,) and (4,) do not broadcast"),
}


@pytest.mark.parametrize("kind", BAD_FILES)
def test_bad_files(operator, tmp_path, kind):
    content, cause = BAD_FILES[kind]
    operator.save("good.npy", ROW)
    (tmp_path / "bad.npy").write_bytes(content)
    assert_refused(operator, "good.npy bad.npy -o z", "bad.npy", cause)


def test_text_is_not_taken_for_raw_elements(operator, tmp_path):
    table = "长,宽\r\n1.5,2\r\n3,-4e2\r\n"
    encoded = [table.encode(encoding) for encoding in ("utf-8", "utf-16", "gbk")]
    for content in (b"a,b\n1,2\n", b"\xef\xbb\xbf1.5\t2.5\r\n", b"1.0 2.0 3.00", *encoded):
        (tmp_path / "table").write_bytes(content)
        assert_refused(operator, "table table -o z", "table: looks like text")
        operator.succeed("table", "table", "-o", "z", "--dtype", "uint8")
        assert (tmp_path / "z").read_bytes() == bytes(2 * byte % 256 for byte in content)


def test_other_formats_are_not_taken_for_raw_elements(operator, tmp_path):
    index = b'{"x":{"dtype":"F32","shape":[6],"data_offsets":[0,24]}} '
    for content, name in [
        (zipped("x/data.pkl"), "a PyTorch file"),
        (zipped("x.bin"), "a zip archive"),
        (gzip.compress(saved(ROW)), "a gzip archive"),
        (ROW.dumps(), "a Python pickle"),
        (pickle.dumps(ROW, 5), "a Python pickle"),
        (struct.pack("<Q", len(index)) + index + ROW.tobytes(), "a safetensors file"),
        (b"\x89HDF\r\n\x1a\n" + bytes(40), "an HDF5 file"),
        (b"MATLAB 5.0 MAT-file".ljust(128), "a MATLAB file"),
    ]:
        (tmp_path / "x").write_bytes(content)
        assert_refused(operator, "x x -o z --dtype uint8", f"x: is {name}")


@pytest.mark.parametrize("value", [3.3, 0, 0.5, 10, 0.1])
def test_constant_raw_files_are_not_taken_for_text(operator, tmp_path, value):
    x = np.full(16, value, np.float32)
    x.tofile(tmp_path / "x")
    operator.succeed("x", "x", "-o", "z")
    assert (tmp_path / "z").read_bytes() == (x + x).tobytes()


def test_a_file_cut_short_anywhere(operator, tmp_path):
    whole = saved(ROW, (2, 0))
    for length in [*range(14), 40, 127, 128, len(whole) - 4]:
        (tmp_path / "cut.npy").write_bytes(whole[:length])
        assert_refused(operator, "cut.npy cut.npy -o z", "cut.npy: truncated")


def test_bad_paths(operator, tmp_path):
    operator.save("x", ROW)
    (tmp_path / "folder").mkdir()
    (tmp_path / "loop").symlink_to("loop")
    (tmp_path / "odd").write_bytes(b"12345")
    os.mkfifo(tmp_path / "pipe")
    assert_refused(operator, "x missing -o z", "missing: cannot read: No such file")
    assert_refused(operator, "x two\nlines -o z", "two?lines")
    assert_refused(operator, "folder x -o z", "folder", "directory")
    assert_refused(operator, "x pipe -o z", "pipe", "not a regular file")
    assert_refused(operator, "x loop -o z", "loop", "symbolic links")
    assert_refused(operator, "odd odd -o z", "odd", "5 bytes", "float32")
    assert_refused(operator, "x x -o missing/z", "missing/z: cannot write")
    assert_refused(operator, "x x -o folder", "folder: cannot write")
    assert_refused(operator, "x x -o loop", "loop: cannot write")


@pytest.mark.skipif(os.geteuid() == 0, reason="root may read and write anything")
def test_missing_permissions(operator, tmp_path):
    for name, mode in (("x", 0o444), ("secret", 0)):
        operator.save(name, ROW)
        (tmp_path / name).chmod(mode)
    assert_refused(operator, "x secret -o z", "secret: cannot read: Permission denied")
    assert_refused(operator, "x x -o x", "x: cannot write: Permission denied")


def test_bad_command_lines(operator):
    for arguments, cause in {
        "x -o z": "two input files",
        "x y": "-o",
        "x y -o": "-o needs a value",
        "x y -o z --quick": "unknown option --quick",
        "x y -o z --dtype float64": "unsupported type 'float64': the chip lacks it; --cast TYPE",
        "x y -o z --cast complex128": "unsupported type 'complex128'",
        "x y -o z --cast real": "unsupported type 'real'",
        "x y -o z --op pow": "unknown operation 'pow'",
        "x y -o z --alpha 1,5": "'1,5' is not a number",
        "x y -o z --alpha 1e999": "no type can hold alpha 1e999",
    }.items():
        assert_refused(operator, arguments, cause, status=2)
    assert "usage: add_host" in operator.run("--help", check=True).stdout


def test_requests_that_cannot_be_computed(operator):
    for name, flags, cause in [
        ("int32", "--op div", "div needs a floating type, not int32"),
        ("bool", "--op div", "NumPy's quotient is float64, which the chip lacks; --cast TYPE"),
        ("bool", "--op sub", "sub is not defined on bool"),
        ("bool", "--alpha 2", "from 0 to 1"),
        ("complex64", "--op mul", "mul cannot be exact in complex64"),
        ("complex64", "--alpha 2", "alpha cannot be exact in complex64"),
        ("complex64", "--cast float32", "x: a cast to float32 would drop its imaginary parts"),
        ("int64", "--alpha 9007199254740993", "to 9007199254740991"),
        ("float32", "--op mul --alpha 2", "alpha goes only with add and sub"),
        ("int16", "--alpha 1.5", "int16 cannot hold alpha 1.5"),
        ("int32", "--alpha nan", "int32 cannot hold alpha nan"),
        ("int32", "--alpha 2147483648", "-2147483648 to 2147483647"),
        ("int8", "--alpha 128", "-128 to 127"),
        ("uint8", "--alpha -1", "0 to 255"),
        ("float16", "--alpha -65520", "round to infinity"),
        ("float16", "--alpha 1e-8", "round to 0"),
        ("float32", "--alpha 1e39", "round to infinity"),
        ("float32", "--dtype int32", "holds float32, but --dtype says int32"),
    ]:
        operator.save("x", ROW.astype(name))
        assert_refused(operator, f"x x -o z {flags}", cause)
    for value, name in [(np.nan, "int32"), (128.0, "int8"), (-1.0, "uint64"), (2.0**63, "int64")]:
        operator.save("x", np.array([0, value]))
        assert_refused(operator, f"x x -o z --cast {name}", "x: holds", f"cannot be cast to {name}")


@pytest.mark.parametrize("chip, name", [(c, name) for c in REFUSED for name in REFUSED[c]])
def test_a_type_that_the_chip_lacks_is_refused_by_name(operator, chip, name):
    operator.save("x", np.zeros(3, dtype_of(name)))
    arguments = f"x x -o z --dtype {name}"
    assert_refused(operator, arguments, f"Ascend{chip}", f"cannot compute in {name}", chip=chip)


def limited(kind, value):
    return lambda: resource.setrlimit(kind, (value, value))


def test_a_full_disk(operator):
    operator.save("x", np.zeros(100000, np.float32))
    assert_refused(operator, "x x -o /dev/full", "/dev/full: cannot write: No space left")
    quota = limited(resource.RLIMIT_FSIZE, 50000)
    assert_refused(operator, "x x -o z", "z: cannot write: File too large", preexec_fn=quota)


def test_not_enough_memory(operator, tmp_path):
    operator.save("column", np.zeros((1 << 20, 1), np.int8))
    operator.save("row", np.zeros(1 << 20, np.int8))
    assert_refused(operator, "column row -o z", "z: not enough device memory")
    with open(tmp_path / "sparse", "wb") as file:
        file.truncate(8 << 30)
    small = limited(resource.RLIMIT_AS, 4 << 30)
    assert_refused(operator, "sparse sparse -o z", "sparse: not enough", preexec_fn=small)


def test_peak_memory_stays_near_the_three_arrays(operator, tmp_path):
    x = np.ones((4096, 4096), ">f4", order="F")
    operator.save("x", x)
    # A child's peak counts its parent's memory, so a small process measures it.
    measure = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = [operator.program(), "x", "x", "-o", "/dev/null"]
    done = call("python3", "-c", measure, *command, cwd=tmp_path, check=True)
    assert int(done.stdout) * 1024 <= 1.3 * 3 * x.nbytes + (64 << 20)
