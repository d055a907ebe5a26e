"""Operator projects: `ascsim op build`, `ascsim op install`, and aclnn callers."""

import fcntl
import os
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from conftest import ASCSIM, ROOT, call, findings_in, in_toolkit

SOURCES = Path(__file__).parent / "operators"
NULL, INVALID, TILING, NO_KERNEL = 161001, 161002, 561002, 561003


def build(project, output, *flags, **options):
    return call(ASCSIM, "op", "build", project, "-o", output, *flags, "--", "-O0", **options)


def printed(done):
    rows = (line.split(":") for line in done.stdout.splitlines())
    return {label: [float(word) for word in rest.split()] for label, rest in rows}


class Workshop:
    """Both projects, installed under one vendor, and a caller of each."""

    def __init__(self, folder):
        self.folder = folder
        self.env = {"XDG_DATA_HOME": str(folder / "data")}

    def set_up(self):
        for name in ("vector", "scalar"):
            # The space and the Chinese test the paths in generated code.
            project = shutil.copytree(SOURCES / name, self.folder / "算子 sources" / name)
            assert build(project, self.folder / name, check=True).stderr == ""
            self.install(name, "--vendor", "customize", check=True)
        for name in ("vector", "scalar"):
            in_toolkit(
                f"""api=$ASCEND_OPP_PATH/vendors/customize/op_api
                c++ -std=c++11 -Wall -Wextra -Werror -D_GLIBCXX_USE_CXX11_ABI=0 "$CALLER" \\
                  -I"$DDK_PATH/runtime/include" -I"$api/include" -L"$NPU_HOST_LIB" -L"$api/lib" \\
                  -lascendcl -lcust_opapi -lacl_op_compiler -lnnopbase -o call_{name}""",
                env={**self.env, "CALLER": str(SOURCES / f"call_{name}.cpp")},
                cwd=self.folder,
                check=True,
            )

    def install(self, name, *flags, env=None, **options):
        command = (ASCSIM, "op", "install", self.folder / name, *flags)
        return call(*command, env=env or self.env, **options)

    def run(self, name, argument, **env):
        script = f"./call_{name} '{argument}'"
        return in_toolkit(script, env={**self.env, **env}, cwd=self.folder)


@pytest.fixture(scope="module")
def workshop(tmp_path_factory):
    """Built once, also when several workers run these tests."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "operators"
    folder.mkdir(exist_ok=True)
    shop = Workshop(folder)
    with open(folder / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "call_scalar").exists():
            shop.set_up()
    return shop


def test_a_projects_own_build_names_the_command_to_use(tmp_path):
    script = '"$ASCEND_HOME_PATH/toolkit/tools/opbuild/op_build" ops.so out'
    done = in_toolkit(script, cwd=tmp_path)
    assert done.returncode != 0 and "ascsim op build" in done.stderr


def test_a_vendor_has_a_setup_script(workshop, tmp_path):
    env = {"XDG_DATA_HOME": str(tmp_path / "my data")}
    workshop.install("scalar", "--vendor", "mine", env=env, check=True)
    script = """
        source "$ASCEND_OPP_PATH/vendors/mine/bin/set_env.bash"
        ls "$ASCEND_CUSTOM_OPP_PATH/op_api/include" "${LD_LIBRARY_PATH%%:*}"
    """
    listed = in_toolkit(script, env=env, check=True).stdout.split()
    assert "aclnn_keep_above.h" in listed and "libcust_opapi.so" in listed
    for vendor in ("mine2", "mine"):
        workshop.install("scalar", "--vendor", vendor, env=env, check=True)
    listed = (tmp_path / "my data/ascsim/opp/vendors/config.ini").read_text()
    assert listed == "load_priority=mine2,mine\n"


@pytest.mark.parametrize("fast", ["0", "1"])
def test_types_attributes_keys_and_workspace(workshop, fast):
    done = workshop.run("vector", "results", ASCSIM_FAST=fast)
    assert done.returncode == 0, done.stderr
    x = np.arange(32)
    assert printed(done) == {
        "defaults": list(x * 0.5 + 3),
        "everything": list(-(x * 2 + (x + 100) + 25)),
        "repeated": list(-(x * 2 + x + 25)),
        "transposed": list((x + 8).reshape(8, 4).T.ravel() * 0.5 + 3),
        "halves": list(np.arange(64) * 0.5 + 3),
        "workspace": [16 * 2**20 + 3 * 32 * 4],
        "small workspace": [INVALID],
        "no workspace": [NULL],
        "sum": list((3 * x + 1100) * -2.5),
        "synchronize": [0],
        "chip Ascend910B1": [],
    }


def test_bad_calls_get_the_documented_codes(workshop):
    done = workshop.run("vector", "errors")
    assert done.returncode == 0, done.stderr
    assert {label: codes[0] for label, codes in printed(done).items() if codes} == {
        "null input": NULL,
        "unsupported type": INVALID,
        "mixed types": INVALID,
        "strided output": INVALID,
        "nine dimensions": INVALID,
        "negative dimension": INVALID,
        "other shape": TILING,
        "no blocks": TILING,
        "unknown key": NO_KERNEL,
        "empty": 0,
        "used executor": INVALID,
        "foreign executor": INVALID,
        "destroyed tensor": INVALID,
        "synchronize": 0,
    }
    assert "does not take (x DT_FLOAT, y DT_INT32); it takes (DT_FLOAT16, " in done.stderr
    assert "set the tiling key 7, but the kernel has code only for 1, 2" in done.stderr


def test_descriptors(workshop):
    assert printed(workshop.run("vector", "descriptors"))["descriptor"] == [2, 15, 5, 30]


def test_findings_name_the_users_line(workshop, tmp_path):
    report = tmp_path / "report.json"
    assert workshop.run("vector", "short input", ASCSIM_REPORT=str(report)).returncode == 66
    (finding,) = [each for each in findings_in(report) if each["rule"] == "out-of-bounds"]
    site = finding["sites"][0]
    assert finding["kernel"] == "affine"
    assert "loads a tile" in Path(site["file"]).read_text().splitlines()[site["line"] - 1]


def test_a_workspace_without_the_systems_part_is_explained(workshop):
    done = workshop.run("vector", "unreserved")
    assert done.returncode == 66
    assert "add GetLibApiWorkSpaceSize()" in done.stderr


@pytest.mark.parametrize("step", [1, 2])
def test_scalars_templates_and_shapes_from_the_kernel(workshop, step):
    done = workshop.run("scalar", step)
    assert done.returncode == 0, done.stderr
    x = np.arange(12)
    taken = (x > 4) & (x % step == 0)
    assert printed(done) == {
        "x": list(np.where(taken, 0, x)),
        "kept": list(x[taken]) + [-1] * (~taken).sum(),
        "shape": [taken.sum()],
        "chip Ascend310B1": [],
    }


@pytest.mark.parametrize("step, code", [(8, NO_KERNEL), (5, TILING)])
def test_template_arguments_must_be_declared_and_selected(workshop, step, code):
    assert printed(workshop.run("scalar", step)) == {"failed": [code]}


def test_the_chip_can_change_within_its_architecture(workshop):
    assert "chip Ascend310B4" in printed(workshop.run("scalar", 1, ASCSIM_SOC="Ascend310B4"))
    done = workshop.run("scalar", 1, ASCSIM_SOC="Ascend910B1")
    assert printed(done) == {"failed": [NO_KERNEL]}
    assert "was built for Ascend310B1" in done.stderr


def test_installing_replaces_only_operators_of_the_same_name(workshop, tmp_path):
    env = {"XDG_DATA_HOME": str(tmp_path)}
    api = tmp_path / "ascsim/opp/vendors/customize/op_api"
    for name in ("vector", "scalar", "vector"):
        workshop.install(name, "--vendor", "customize", env=env, check=True)
    assert sorted(path.name for path in (api / "packages").iterdir()) == ["2", "3"]
    assert len(list((api / "include").iterdir())) == 3
    for name, argument in (("vector", "results"), ("scalar", 1)):
        assert workshop.run(name, argument, **env).returncode == 0

    # One from another version would stop every caller, so it is kept but left out of the library.
    manifest = api / "packages/2/operators.txt"
    manifest.write_text(manifest.read_text().replace("operators ", "operators 0", 1))
    assert "built KeepAbove" in workshop.install("vector", env=env, check=True).stderr
    assert manifest.exists() and workshop.run("vector", "results", **env).returncode == 0


def test_installing_follows_the_vendor_name_and_keeps_a_foreign_library(workshop, tmp_path):
    library = tmp_path / "ascsim/opp/vendors/tests/op_api/lib/libcust_opapi.so"
    library.parent.mkdir(parents=True)
    library.write_text("someone else's")
    done = workshop.install("scalar", env={"XDG_DATA_HOME": str(tmp_path)})
    assert done.returncode == 1 and "would be lost" in done.stderr
    assert library.read_text() == "someone else's"
    assert workshop.install("scalar", "--vendor", "../up").returncode == 2
    assert "holds no built operators" in workshop.install("data").stderr


@pytest.mark.parametrize("name", ["op_api/include/aclnn_keep_above.h", "bin/set_env.bash"])
def test_installing_keeps_foreign_files(workshop, tmp_path, name):
    vendor = tmp_path / "ascsim/opp/vendors/tests"
    (vendor / name).parent.mkdir(parents=True)
    (vendor / name).write_text("someone else's")
    done = workshop.install("scalar", env={"XDG_DATA_HOME": str(tmp_path)})
    assert done.returncode == 1 and f"{name} was not written by ascsim" in done.stderr
    assert [path.read_text() for path in vendor.rglob("*") if path.is_file()] == ["someone else's"]


def test_a_caller_that_links_the_output_does_not_get_the_installed_library(workshop, tmp_path):
    (tmp_path / "main.c").write_text("void aclnnAffine(); int main() { aclnnAffine(); }")
    built = workshop.folder / "vector/lib"
    script = 'cc main.c -L"$LIB" -lcust_opapi -Wl,-rpath,"$LIB" && ldd a.out'
    done = in_toolkit(script, env={**workshop.env, "LIB": str(built)}, cwd=tmp_path, check=True)
    (loaded,) = [line.split()[2] for line in done.stdout.splitlines() if "cust_opapi" in line]
    assert Path(loaded).samefile(built / "libcust_opapi.so")


def test_host_headers_are_cxx11_and_free_of_warnings():
    sources = [SOURCES / "vector/op_host/affine.cpp", SOURCES / "scalar/op_host/keep_above.cpp"]
    flags = ("-std=c++11", "-Wall", "-Wextra", "-Wshadow", "-Werror", "-fsyntax-only")
    call("c++", *flags, "-I", ROOT / "include", *sources, check=True)


def test_generated_headers_keep_their_signatures_and_are_c(workshop):
    for expected in (SOURCES / "expected").iterdir():
        (built,) = workshop.folder.glob(f"*/include/{expected.name}")
        assert "".join(built.read_text().split()) == "".join(expected.read_text().split())
    header = workshop.folder / "vector/include/aclnn_affine.h"
    flags = ("-xc", "-std=c99", "-Wall", "-Wextra", "-Werror", "-fsyntax-only")
    call("c++", *flags, "-I", ROOT / "include", header, check=True)


HOST = """#include "register/op_def_registry.h"
namespace ops {
struct Tiny : OpDef {
  explicit Tiny(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    AICore().SetTiling([](gert::TilingContext*) { return 0U; });
    AICore().AddConfig("ascend910b");
  }
};
OP_ADD(Tiny);
}
"""
KERNEL = """#include "kernel_operator.h"
__global__ __aicore__ void tiny(GM_ADDR x, GM_ADDR workspace, GM_ADDR tiling) {}
"""


def write_project(folder, old="", new=""):
    for part, text in (("op_host", HOST), ("op_kernel", KERNEL)):
        (folder / part).mkdir()
        (folder / part / "tiny.cpp").write_text(text.replace(old, new))


def test_soc_overrides_the_definition_also_for_dlopen(tmp_path):
    write_project(tmp_path)
    done = build(tmp_path, tmp_path / "out", "--soc", "ascend310p", check=True)
    assert "warning: Tiny is defined for ascend910b" in done.stderr
    script = """import ctypes, sys
name = ctypes.CDLL(sys.argv[1]).aclrtGetSocName
name.restype = ctypes.c_char_p
print(name().decode())"""
    done = call(sys.executable, "-c", script, tmp_path / "out/lib/libcust_opapi.so", check=True)
    assert done.stdout == "Ascend310P3\n"


TOP_LIST = """cmake_minimum_required(VERSION 3.16)
project(opp)
find_package(ASC REQUIRED)
include(cmake/func.cmake)
set(FROM_TOP 5)
npu_op_package(opp TYPE RUN)
add_subdirectory(op_kernel)
install(FILES missing DESTINATION nowhere)
"""
OWN_FUNCTIONS = """function(add_ops_compile_options)
  file(APPEND ${CMAKE_SOURCE_DIR}/written "${ARGV}")
endfunction()
function(define name value)
  add_ops_compile_options(Tiny OPTIONS -D${name}=${value})
endfunction()
"""
KERNEL_LIST = """\ufeffadd_ops_compile_options(ALL OPTIONS -DAFTER_BOM=1)
#[[
add_ops_compile_options(ALL OPTIONS -DNEVER)
]]
add_ops_compile_options(ALL OPTIONS "-DTEXT=\\"a # b) -c\\"" "-DTWO=2 -D THREE=3" -DTOP=${FROM_TOP})
if(WIDE)
  define(PRESET ${WIDTH})
else()
  define(NEVER 1)
endif()
get_filename_component(shared "../my headers" ABSOLUTE)
npu_op_kernel_options(kernels ALL OPTIONS -I${shared})
execute_process(COMMAND touch ${CMAKE_SOURCE_DIR}/written OUTPUT_VARIABLE said)
define(NEVER ${said})
file(WRITE ${CMAKE_SOURCE_DIR}/written "")
"""
PRESETS = """\ufeff{"configurePresets": [
  {"name": "base", "cacheVariables": {"WIDE": true, "WIDTH": "1"}},
  {"name": "default", "inherits": "base", "cacheVariables": {"WIDTH": {"value": "8"}}}]}"""
EXPECTATIONS = """#ifdef NEVER
#error
#endif
static_assert(AFTER_BOM == 1 && TWO == 2 && THREE == 3 && TOP == 5 && PRESET == 8);
static_assert(sizeof(TEXT) == sizeof("a # b) -c"));
"""


def test_cmake_reads_the_flags_and_only_own_files_are_replaced(tmp_path):
    write_project(tmp_path, "__global__", '#include "expectations.h"\n__global__')
    for name, text in {
        "CMakeLists.txt": TOP_LIST,
        "CMakePresets.json": PRESETS,
        "cmake/func.cmake": OWN_FUNCTIONS,
        "op_kernel/CMakeLists.txt": KERNEL_LIST,
        "my headers/expectations.h": EXPECTATIONS,
        "out/lib/libcust_opapi.so": "someone else's",
    }.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    library = tmp_path / "out/lib/libcust_opapi.so"
    assert "would be lost" in build(tmp_path, tmp_path / "out").stderr
    assert library.read_text() == "someone else's"

    library.unlink()
    (warning,) = build(tmp_path, tmp_path / "out", check=True).stderr.splitlines()
    assert "-DNEVER=<output-of-execute_process> is left out" in warning
    assert not (tmp_path / "written").exists()

    header = tmp_path / "out/include/aclnn_tiny.h"
    header.write_text("someone else's")
    assert "aclnn_tiny.h was not written by ascsim" in build(tmp_path, tmp_path / "out").stderr
    assert header.read_text() == "someone else's"


def test_two_tiling_classes_of_one_name_are_refused(tmp_path):
    write_project(tmp_path)
    for op, field in (("A", "TILING_DATA_FIELD_DEF_ARR(float, 8, a);"), ("B", "")):
        (tmp_path / "op_host" / f"{op}.cpp").write_text(
            f"""#include "register/tilingdata_base.h"
            BEGIN_TILING_DATA_DEF(Plan) {field} END_TILING_DATA_DEF;
            REGISTER_TILING_DATA_CLASS({op}, Plan)"""
        )
    done = build(tmp_path, tmp_path / "out")
    assert done.returncode == 1 and "also registers a tiling class named Plan" in done.stderr


@pytest.mark.parametrize(
    "old, new, message",
    [
        ("{ge::DT_FLOAT}", "{ge::DT_FLOAT, ge::DT_INT8}", "tiny.cpp:10: error: operator Tiny: the"),
        ("ascend910b", "ascend950", "for ascend950, which ascsim does not simulate"),
        ("OP_ADD(Tiny);", "", "has an OP_ADD"),
        ("AICore().SetTiling", "abort(); AICore().SetTiling", "crashed or failed while defining"),
        ("void tiny", "void other", "there is no kernel named tiny"),
        ("GM_ADDR x, ", "", "tiny.cpp:2: error: the kernel takes 2 arguments"),
        ("tiling) {}", "tiling) { GET_TILING_DATA(plan, tiling); }", "has no struct to read"),
        ("tiling) {}", "tiling) { oops; }", "the kernel tiny (x DT_FLOAT) does not compile"),
    ],
)
def test_a_bad_project_gets_a_clear_error_and_no_output(tmp_path, old, new, message):
    write_project(tmp_path, old, new)
    done = build(tmp_path, tmp_path / "out")
    assert done.returncode == 1
    assert message in done.stderr
    assert not (tmp_path / "out").exists()


def test_a_bad_command_line(tmp_path):
    assert "has no op_host folder" in build(tmp_path, tmp_path / "out").stderr
    done = build(SOURCES / "vector", tmp_path / "out", "--soc", "Ascend1")
    assert done.returncode == 2 and "unknown chip Ascend1" in done.stderr


def test_kernels_may_be_named_like_c_library_functions(tmp_path):
    """Operators are called Div, Cos and so on, so the kernel headers must not declare those."""
    names = ("abs", "asinh", "cos", "div", "erf", "exp", "floor", "log", "pow", "round", "select")
    kernel = 'extern "C" __global__ __aicore__ void {}(GM_ADDR x, GM_ADDR y, GM_ADDR z) {{}}\n'
    source = tmp_path / "names.asc"
    source.write_text('#include "kernel_operator.h"\n' + "".join(map(kernel.format, names)))
    call(ASCSIM, "cc", "-fsyntax-only", source, check=True)
