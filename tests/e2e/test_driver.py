"""The compiler driver: what sources may hold, and what users see when they go wrong."""

import shutil
import string

import pytest
from conftest import ASCSIM, ROOT, call

LAUNCHES = ROOT / "tests" / "e2e" / "flows" / "launches.asc"
PRINTED = 'typed 84\ntyped 84\nint 12\nfloat 0.500000\nk<<<1>>>(x) ")" k<<<2>>>(y)\n'
COMPILERS = pytest.mark.parametrize("compiler", ["g++", "clang++-14"])


def saved_on_windows(folder, text):
    """With a byte-order mark, CRLF and a GBK comment, under a name that needs quoting."""
    source = folder / "我的 算子" / "核 函数.ASC"
    source.parent.mkdir()
    comment = "/* 启动 k<<<1>>>(x) */ // 核函数\n".encode("gbk")
    source.write_bytes(b"\xef\xbb\xbf" + (text.encode() + comment).replace(b"\n", b"\r\n"))
    return source


@COMPILERS
def test_launches_run_and_gdb_shows_the_users_lines(tmp_path, compiler):
    text = LAUNCHES.read_text()
    source, program = saved_on_windows(tmp_path, text), tmp_path / "a program"
    shutil.copy(LAUNCHES.with_name("box.h"), source.parent)
    strict = ["-O0", "-Wall", "-Wextra", "-Wshadow", "-Wconversion", "-Werror"]
    built = call(ASCSIM, "cc", *strict, source, "-o", program, env={"ASCSIM_CXX": compiler})
    assert (built.returncode, built.stderr) == (0, "")
    done = call(program)
    assert (done.returncode, done.stdout, done.stderr) == (0, PRINTED, "")

    line = text[: text.index("STOP HERE")].count("\n") + 1
    stop = f"break '{source.name}':{line} if (long)ascsim_block_idx == 0"
    steps = ["start", stop, "continue", "print pair.second * 100"]
    gdb = ["gdb", "-nx", "-batch", *(word for step in steps for word in ("-ex", step)), program]
    shown = call(*gdb, env={"DEBUGINFOD_URLS": "", "LC_ALL": "C.UTF-8"}).stdout
    assert "STOP HERE" in shown and "= 700" in shown


@COMPILERS
def test_errors_name_the_users_lines(tmp_path, compiler):
    text = "__global__ void k(int* p) { *p = one; }\nvoid f() {\n  k<<<1,\n  0>>>(two);\n}\n"
    source = saved_on_windows(tmp_path, text)
    done = call(ASCSIM, "cc", "-fsyntax-only", source, env={"ASCSIM_CXX": compiler})
    errors = [line for line in done.stderr.splitlines() if ": error: " in line]
    assert done.returncode == 1
    assert [error.split(":")[:2] for error in errors] == [[str(source), "1"], [str(source), "4"]]

    source.write_text("\nvoid f() { k<<<1>>>; }\n")
    done = call(ASCSIM, "cc", "-c", source, env={"ASCSIM_CXX": compiler})
    assert done.returncode == 1 and done.stderr.startswith(f"{source}:2: error: expected '>>>('")


NAMESAKE = """
namespace shared { inline int count = 0; }
struct KernelAdd {
  static constexpr int kValue = NUMBER;
  __aicore__ inline void Process() { Print(kValue, NUMBER * 10); }
  __aicore__ inline void Print(const int& a, int b) { printf("%d %d %d,", a, b, ++shared::count); }
};
template <int N> __global__ __aicore__ void k() { KernelAdd().Process(); }
template __global__ __aicore__ void k<NUMBER>();
"""
# With more than 65,279 sections, ELF keeps their numbers in other places.
MANY_SECTIONS = r"""
asm(".macro many\n.pushsection .rodata.n\\@\n.popsection\n.endm\n.rept 65300\nmany\n.endr");
"""


@COMPILERS
def test_each_kernel_file_runs_its_own_class_of_a_shared_name(tmp_path, compiler):
    for number in "123":
        (tmp_path / f"{number}.asc").write_text(NAMESAKE.replace("NUMBER", number))
    (tmp_path / "2.asc").write_text(MANY_SECTIONS + (tmp_path / "2.asc").read_text())
    (tmp_path / "main.cpp").write_text(
        'extern "C" int aclrtSetDevice(int);\ntemplate <int N> __global__ void k();\n'
        "int main() { aclrtSetDevice(0); k<1><<<1>>>(); k<2><<<1>>>(); k<3><<<1>>>(); }\n"
    )
    options = {"cwd": tmp_path, "env": {"ASCSIM_CXX": compiler}, "check": True}
    call(ASCSIM, "cc", "-O0", "-shared", "3.asc", "-o", "3.so", **options)
    call(ASCSIM, "cc", "-O0", "-flto", "main.cpp", "1.asc", "2.asc", tmp_path / "3.so", **options)
    assert call(tmp_path / "a.out", check=True).stdout == "1 10 1,2 20 2,3 30 3,"


CLEAN_FOR_THE_DEVICE_COMPILER = """
#define TILES 4
#define SAME(a, b) ((a) == (b))
__global__ __aicore__ void 求和(__gm__ int* out, unsigned count) {
#pragma unroll TILES
  for (int i = 0; i < count; ++i) {
    if (SAME(i, 2)) ++*out;
  }
}
void Launch(int* out) { 求和<<<1>>>(out, 4); }
"""


@COMPILERS
def test_what_the_device_compiler_accepts_passes_werror(tmp_path, compiler):
    (tmp_path / "k.asc").write_text(CLEAN_FOR_THE_DEVICE_COMPILER)
    flags = "-Wall -Werror -Wthread-safety -Wno-error=unused-private-field -gline-tables-only"
    options = {"cwd": tmp_path, "env": {"ASCSIM_CXX": compiler}}
    call(ASCSIM, "cc", *flags.split(), "-c", "k.asc", check=True, **options)
    refused = call(ASCSIM, "cc", "-Werror=sign-compare", "-c", "k.asc", **options)
    assert refused.returncode == 1 and "sign-compare" in refused.stderr


SECURE_CALLS = """
#include <stdio.h>
#include "securec.h"
int main(void) {
  char text[8] = "abcdefg";
  printf("%d ", memcpy_s(text, 2, "xy", 2) + memmove_s(text + 1, 3, text, 3));
  printf("%d ", memset_s(text + 4, 2, '-', 3));
  printf("%s %d %d ", text, memcpy_s(NULL, 1, text, 1), memcpy_s(text, 0, "x", 1));
  printf("%d ", memcpy_s(text + 6, 1, "xy", 2));
  printf("%s ", text);
  printf("%d ", memcpy_s(text + 1, 2, text, 2));
  printf("%s", text);
}
"""


def test_bounds_checked_copies(tmp_path):
    (tmp_path / "main.c").write_text(SECURE_CALLS)
    done = call(ASCSIM, "run", tmp_path / "main.c", check=True)
    assert done.stdout == "0 162 xxyc--g 22 34 162 xxyc-- 182 x"


TABLES = """
#include "kernel_operator.h"
extern __gm__ const int32_t kSquares[];
namespace { __gm__ const int32_t kOwn[] = {5, 5, 5, 5, 5, 5, 5, 5}; }
__global__ __vector__ void k(int count) {
  AscendC::GlobalTensor<int32_t> table;
  table.SetGlobalBuffer(const_cast<__gm__ int32_t*>(kSquares));
  AscendC::LocalTensor<int32_t> local(AscendC::TPosition::VECCALC, 0, 64);
  AscendC::DataCopy(local, table, count);
  printf("%d %d %d\\n", local.GetValue(7), kSquares[3], kOwn[0] * int(sizeof(kOwn)));
}
extern "C" int aclrtSetDevice(int);
int main(int argc, char**) { aclrtSetDevice(0); k<<<1>>>(argc > 1 ? 64 : 8); }
"""


def test_kernels_copy_from_tables_that_are_declared_in_gm(tmp_path):
    (tmp_path / "main.asc").write_text(TABLES)
    (tmp_path / "table.asc").write_text(
        "extern __gm__ const int kSquares[8] = {0, 1, 4, 9, 16, 25, 36, 49};\n"
        "__gm__ const int kOwn[2] = {};\n"
    )
    call(ASCSIM, "cc", "-O0", "-Wall", "-Werror", "main.asc", "table.asc", cwd=tmp_path, check=True)
    assert call(tmp_path / "a.out", check=True).stdout == "49 9 160\n"
    overrun = call(tmp_path / "a.out", "too many")
    assert overrun.returncode == 66 and "32-byte GM allocation from table.asc:1" in overrun.stderr


BIG_FRAME = """
void Use(char*);
__global__ __aicore__ void k() { char frame[1 << 20]; Use(frame); }
"""


@COMPILERS
def test_a_large_frame_touches_each_of_its_pages(tmp_path, compiler):
    (tmp_path / "k.cpp").write_text(BIG_FRAME)
    options = {"cwd": tmp_path, "env": {"ASCSIM_CXX": compiler}, "check": True}
    assembly = [
        call(ASCSIM, "cc", "-S", "-g0", *flags, "k.cpp", "-o", "/dev/stdout", **options).stdout
        for flags in ([], ["-fno-stack-clash-protection"])
    ]
    assert len(assembly[0]) > len(assembly[1])


def test_the_time_limit_reaches_the_program(tmp_path):
    show = ["sh", "--", "-c", "echo limit $ASCSIM_TIMEOUT"]
    done = call(ASCSIM, "profile", "-o", tmp_path, "--timeout", "0.5", *show, check=True)
    assert done.stdout.startswith("limit 0.5\n")
    for bad in ["-1", "1s", "1.2.3", ".", "nan"]:
        done = call(ASCSIM, "run", f"--timeout={bad}", "add.asc")
        assert done.returncode == 2 and "number of seconds" in done.stderr


@pytest.mark.parametrize("ending, status", [("trap - TERM; kill $$", -15), ("exit 7", 7)])
def test_a_profiled_program_has_the_last_word_when_it_is_stopped(tmp_path, ending, status):
    script = f"trap 'sleep 0.1; echo last; {ending}' TERM; kill $PPID; while :; do sleep 0.05; done"
    done = call(ASCSIM, "profile", "-o", tmp_path, "sh", "--", "-c", script, timeout=20)
    assert (done.returncode, done.stdout) == (status, "last\n")


@pytest.mark.parametrize("compiler", ["gcc", "clang-14"])
def test_acl_headers_are_valid_c(compiler):
    headers = sorted((ROOT / "include" / "acl").glob("*.h"))
    strict = ["-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror", "-fsyntax-only", "-xc"]
    call(compiler, *strict, "-I", ROOT / "include", *headers, check=True)


def test_help_and_version():
    version = call(ASCSIM, "--version", check=True).stdout
    assert version.startswith("ascsim 0.") and call(ASCSIM, "cc", "--version").stdout == version
    overview = call(ASCSIM, "--help", check=True).stdout
    for command in ["run", "cc", "env", "doctor"]:
        assert f"  {command} " in overview
        assert f"ascsim {command}" in call(ASCSIM, command, "--help", check=True).stdout
    assert call(ASCSIM, "cc", "-dumpmachine").stdout == call("g++", "-dumpmachine").stdout


@pytest.mark.parametrize(
    "arguments, status, message",
    [
        ([], 2, "no input files"),
        (["missing.asc"], 1, "missing.asc: No such file"),
        (["wide.asc"], 1, "UTF-16"),
        (["main.c", "--enable-simt"], 2, "--enable-simt is not supported"),
        (["main.c", "-o", "main.c"], 2, "would overwrite"),
        (["main.c", "-o", "loop"], 2, "would overwrite the text file"),
        (["-c", "notes.txt"], 2, "-x asc"),
        (["@loop"], 2, "includes itself"),
    ],
)
def test_bad_command_lines_get_one_line(tmp_path, arguments, status, message):
    (tmp_path / "wide.asc").write_text("int main() {}", encoding="utf-16")
    (tmp_path / "main.c").write_text("int main(void) { return 0; }")
    (tmp_path / "loop").write_text("@loop")
    done = call(ASCSIM, "cc", *arguments, cwd=tmp_path)
    assert done.returncode == status and message in done.stderr and done.stderr.count("\n") == 1
    assert (tmp_path / "main.c").read_text().startswith("int main")


def test_response_files_and_dependency_files(tmp_path):
    (tmp_path / "a b.h").write_text("#define SIX 6\n")
    (tmp_path / "main.c").write_text('#include "a b.h"\nint main(void) { return SIX * SEVEN; }\n')
    (tmp_path / "flags").write_text("'-DSEVEN=(3 + 4)'\n-MMD -c main.c -o \"out \"put\\ 1.o")
    call(ASCSIM, "cc", "@flags", cwd=tmp_path, check=True)
    assert (tmp_path / "out put 1.d").read_text() == f"out\\ put\\ 1.o: main.c a\\ b.h {ASCSIM}\n"
    call(ASCSIM, "cc", "out put 1.o", cwd=tmp_path, check=True)
    assert call(tmp_path / "a.out").returncode == 42


def test_doctor_says_how_to_mend(tmp_path):
    for tool in ["g++", "as", "ld", "env"]:
        (tmp_path / tool).symlink_to(shutil.which(tool))
    done = call(ASCSIM, "doctor", env={"PATH": str(tmp_path), "ASCEND_HOME_PATH": "/opt/cann"})
    assert done.returncode == 0, done.stdout + done.stderr
    for expected in ["adds correctly", "install cmake", "another toolkit, /opt/cann", "ascsim env"]:
        assert expected in done.stdout
    done = call(ASCSIM, "doctor", env={"PATH": "/nonexistent", "ASCSIM_SOC": "Ascend1"})
    assert done.returncode == 1 and "install g++" in done.stdout and "unknown chip" in done.stdout


@COMPILERS
def test_one_letter_macros_stay_out_of_the_headers(tmp_path, compiler):
    letters = string.ascii_uppercase
    (tmp_path / "macros.asc").write_text(
        '#include "acl/acl.h"\n#include "kernel_operator.h"\n'
        f"int main() {{ return {' + '.join(letters)}; }}\n"
    )
    macros = [f"-D{letter}=2" for letter in letters]
    done = call(ASCSIM, "run", *macros, "macros.asc", cwd=tmp_path, env={"ASCSIM_CXX": compiler})
    assert done.returncode == 52, done.stderr


@pytest.mark.parametrize("extra, says", [("x.bin", "after --"), ("--threads=0", "1 to 65535")])
def test_run_explains_a_slip(extra, says):
    done = call(ASCSIM, "run", "add.asc", extra)
    assert done.returncode == 2 and says in done.stderr
