"""A program that was built from other headers than the runtime's is told to rebuild."""

import re
import shutil

import pytest
from conftest import ASCSIM, BUILD, ROOT, call

LIBRARIES = BUILD / "lib" / "ascsim" / "toolkit" / "lib64"
LINK = ["-L", LIBRARIES, f"-Wl,-rpath,{LIBRARIES},--no-as-needed", "-lascsim"]
MAIN = 'extern "C" int puts(const char*);\nint main() { puts("ran"); }\n'


def assert_refused(program):
    done = call(program)
    assert (done.returncode, done.stdout) == (2, "") and done.stderr.count("\n") == 1
    assert re.search(r"another version of ascsim; (rebuild it|build it again)", done.stderr)


def edited_headers(folder, header, old, new):
    copy = shutil.copytree(ROOT / "include", folder / "include")
    text = (copy / header).read_text()
    assert text.count(old) == 1
    (copy / header).write_text(text.replace(old, new))
    return copy


def test_a_field_added_to_a_copy_of_the_headers_is_refused(tmp_path):
    field = "  bool counter_mode"
    copy = edited_headers(tmp_path, "ascsim/isa/instruction.h", field, "  bool added;\n" + field)
    (tmp_path / "main.asc").write_text(MAIN)
    call(ASCSIM, "cc", "-I", copy, "main.asc", cwd=tmp_path, check=True)
    assert_refused(tmp_path / "a.out")
    assert "a.out was compiled" in call(tmp_path / "a.out").stderr


@pytest.mark.parametrize(
    "compiler, header, old, new",
    [
        ("clang++-14 -std=c++17", "ascsim/abi/launch.h", "bool dcache_flush;", "bool flush, more;"),
        (
            "g++ -std=c++17",
            "ascsim/abi/launch.h",
            "  Arch arch;\n  KernelKind kind;",
            "  KernelKind kind;\n  Arch arch;",
        ),
        ("g++ -std=c++11", "tiling/platform/platform_ascendc.h", "* chip_;", "* chip_, *more_;"),
        ("g++ -std=c++11", "ascsim/op/registry.h", "size_t host_bytes;", "size_t host_bytes, n;"),
    ],
    ids=["in padding", "swapped", "platform", "operator"],
)
def test_a_plain_compiler_is_guarded_too(tmp_path, compiler, header, old, new):
    (tmp_path / "main.cpp").write_text(f'#include "{header}"\n{MAIN}')
    build = [*compiler.split(), "main.cpp", *LINK, "-I"]
    call(*build, ROOT / "include", cwd=tmp_path, check=True)
    assert call(tmp_path / "a.out", check=True).stdout == "ran\n"
    call(*build, edited_headers(tmp_path, header, old, new), cwd=tmp_path, check=True)
    assert_refused(tmp_path / "a.out")


def test_any_change_of_code_in_a_header_makes_another_version(tmp_path):
    def digest(folder):
        script = ROOT / "cmake" / "HeadersId.cmake"
        call("cmake", f"-DFOLDER={folder}", "-DOUTPUT=id", "-P", script, cwd=tmp_path, check=True)
        return re.search(r"0x0*(\w+)", (tmp_path / "id").read_text())[1]

    own = digest(ROOT / "include")
    assert f"|ASCSIM_HEADERS_ID=0x{own}|" in call(ASCSIM, "cc", "--print-targets").stdout
    pipes = "ascsim/isa/pipes.h"
    assert digest(edited_headers(tmp_path / "a", pipes, "{ kS, kV,", "{ kS, // Why.\nkV,")) == own
    other = digest(edited_headers(tmp_path / "b", pipes, "{ kS, kV,", "{ kV, kS,"))
    (tmp_path / "main.cpp").write_text(MAIN)
    macro = ["-UASCSIM_HEADERS_ID", f"-DASCSIM_HEADERS_ID=0x{other}"]
    call(ASCSIM, "cc", *macro, "main.cpp", cwd=tmp_path, check=True)
    assert_refused(tmp_path / "a.out")


# Every program that the first release's headers went into starts with one of these.
@pytest.mark.parametrize(
    "start",
    [
        "_ZN6ascsim21RequireInstructionSetEm(0x3d174919d60a8a81)",
        '_ZN6ascsim13DeclareTargetENS_4ArchEPKc(2201, "")',
    ],
    ids=["kernel", "host"],
)
def test_a_released_program_loads_far_enough_to_be_refused(tmp_path, start):
    listed = (ROOT / "src" / "released_symbols.def").read_text()
    symbols = re.findall(r"^ASCSIM_RELEASED\((\w+)\)", listed, re.M)
    assert len(symbols) >= 100
    (tmp_path / "old.c").write_text(
        "".join(f"void {symbol}();\n" for symbol in symbols)
        + f"void (*used[])() = {{{', '.join(symbols)}}};\nint main() {{ {start}; }}\n"
    )
    call("gcc", "old.c", "-Wl,-z,now", *LINK, cwd=tmp_path, check=True)
    assert_refused(tmp_path / "a.out")


# Rows of constant tables, and helpers that each side uses on its own.
NEVER_PASSED = set(
    """Architecture Capacity Conversion CoreParts FeatureSet FieldProbe Float16Format MemoryInfo
    OperationTypes OpInfo Outcomes Path PathTable Quantizer Source TransDataConfig
    bfloat16_t half int4b_t""".split()
)


def test_every_struct_at_the_boundary_is_in_a_guard():
    folders = [ROOT / "include" / "ascsim" / name for name in ("abi", "isa")]
    text = "".join(path.read_text() for folder in folders for path in folder.rglob("*.h"))
    plain = re.sub(r"^template <.*\n.*", "", text, flags=re.M)
    start = r"^(?:struct|class) (?:ASCSIM_EXPORT |alignas\(\d+\) )?"
    defined = set(re.findall(start + r"(\w+)[^;\n]*\{", plain, re.M))
    lists = re.findall(r"^ASCSIM_GUARD_(?:LAYOUTS|SIZES)\(\w+,([^;]*)\);", text, re.M)
    guarded = set(re.findall(r"\w+", " ".join(lists)))
    assert {"Registers", "LaunchConfig"} <= defined
    assert defined - guarded - NEVER_PASSED == set(), "add these to an ASCSIM_GUARD_LAYOUTS line"
