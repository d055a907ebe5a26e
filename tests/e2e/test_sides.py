"""Kernels with cube cores, in each way that a kernel is built."""

from pathlib import Path

import numpy as np
import pytest
from conftest import ASCSIM, call, findings_in, in_toolkit

SIDES = Path(__file__).parent / "sides" / "sides.asc"
PRINTED = {
    "mixed": ["cube 0: 405 40", "cube 0: 800 160", "vector 0: 1 3", "vector 0: 6 7"]
    + ["vector 1: 1 3", "vector 1: 6 7"],
    "cube_only": ["cube 0: 11 9", "cube 1: 11 9"],
    "tables": ["vector 0: 1103 3"],
}
REFUSED = {"lopsided": "take 8 bytes on the vector cores, and 16", "one_sided": "has no `void one_"}


@pytest.mark.parametrize("compiler, level", [("g++", "-O1"), ("clang++-14", "-O0")])
def test_each_side_runs_its_own_code(tmp_path, compiler, level):
    options = {"cwd": tmp_path, "env": {"ASCSIM_CXX": compiler}}
    built = call(ASCSIM, "cc", level, "-Wall", "-Wextra", "-Werror", SIDES, **options)
    assert (built.returncode, built.stderr) == (0, "")
    for kernel, expected in PRINTED.items():
        done = call(tmp_path / "a.out", kernel)
        first, *lines, last = done.stdout.splitlines()
        assert (done.returncode, done.stderr) == (0, "")
        assert (first, sorted(lines), last) == ("constructed", expected, "destroyed")
    for kernel, message in REFUSED.items():
        done = call(tmp_path / "a.out", kernel)
        assert (done.returncode, done.stdout) == (66, "constructed\ndestroyed\n")
        assert message in done.stderr


# As CATLASS is written: one kernel template, whose instances need different cores.
FOR_CLANG = """
#include "kernel_operator.h"
using namespace AscendC;
template <bool cube, bool vector> struct Work {
  template <int core = g_coreType> __aicore__ void Run();
  template <> __aicore__ void Run<AIC>() { if constexpr (cube) Mmad(sums, a, b, {}); }
  template <> __aicore__ void Run<AIV>() { if constexpr (vector) Abs(sums, sums, 0); }
  LocalTensor<float> sums{g_coreType == AIC ? TPosition::CO1 : TPosition::VECIN, 0, 256};
  LocalTensor<half> a{TPosition::A2, 0, 256}, b{TPosition::B2, 0, 256};
};
template <typename Work> __global__ __aicore__ void k() { printf("%d", g_coreType); Work().Run(); }
extern "C" int aclrtSetDevice(int);
int main() {
  aclrtSetDevice(0);
  k<Work<true, false>><<<1>>>(), std::printf(" ");
  k<Work<false, true>><<<1>>>(), std::printf(" ");
  k<Work<true, true>><<<1>>>();
}
"""


def test_clang_takes_over_and_each_instance_gets_the_cores_that_its_code_needs(tmp_path):
    (tmp_path / "k.asc").write_text(FOR_CLANG)
    refused = call(ASCSIM, "cc", "k.asc", cwd=tmp_path, env={"ASCSIM_CXX": "g++"})
    (line,) = refused.stderr.splitlines()
    assert refused.returncode == 1 and line.startswith("k.asc:6: error: ") and "clang" in line
    done = call(ASCSIM, "run", "k.asc", cwd=tmp_path, check=True)
    assert ["".join(sorted(cores)) for cores in done.stdout.split()] == ["1", "2", "122"]


def test_clang_takes_over_where_gcc_fails(tmp_path):
    source = "struct S { int a, b; }; int main() { return S{.b = 7, .a = 0}.b; }"
    built = call(ASCSIM, "cc", "-w", "-xc++", "-", input=source, cwd=tmp_path)
    assert (built.returncode, built.stderr) == (0, "")
    assert call(tmp_path / "a.out").returncode == 7


HALF_SUPPORTED = """
#include "kernel_operator.h"
__global__ __mix__(1, 2) void mixed() {
  if ASCEND_IS_AIC { AscendC::CheckLocalMemoryIA(1); }
}
__global__ __vector__ void plain() { printf("plain"); }
extern "C" int aclrtSetDevice(int);
int main(int count, char**) { aclrtSetDevice(0); count > 1 ? mixed<<<1>>>() : plain<<<1>>>(); }
"""


def test_a_cube_side_that_does_not_compile_fails_only_its_launch(tmp_path):
    built = call(ASCSIM, "cc", "-O0", "-Werror", "-xasc", "-", input=HALF_SUPPORTED, cwd=tmp_path)
    assert built.returncode == 0 and built.stderr.startswith("ascsim: warning: ")
    assert "<stdin>:4" in built.stderr
    assert call(tmp_path / "a.out", check=True).stdout == "plain"
    done = call(tmp_path / "a.out", "mixed", env={"ASCSIM_REPORT": str(tmp_path / "report")})
    (finding,) = findings_in(tmp_path / "report")
    assert (done.returncode, finding["kernel"], finding["severity"]) == (66, "mixed", "error")
    assert "CheckLocalMemoryIA is not supported yet" in finding["message"]


NAMESAKE = """
#ifdef __DAV_CUBE__
#include "cube.h"
#endif
static __global__ __cube__ void same_name() { printf("%d ", NUMBER); }
extern "C" __global__ __cube__ void kNUMBER(int n) {
#ifdef __DAV_CUBE__
  printf("%d ", n * SCALE);
#endif
}
void LaunchNUMBER() { same_name<<<1>>>(); }
"""
LIBRARY = """
cmake_minimum_required(VERSION 3.20)
project(sides CXX)
include($ENV{ASCEND_HOME}/tools/tikcpp/ascendc_kernel_cmake/ascendc.cmake)
ascendc_library(kernels SHARED 1.cpp 2.cpp)
add_executable(program main.cpp)
target_link_libraries(program kernels)
"""


def test_a_library_keeps_its_sources_apart_and_follows_the_cube_sides_headers(tmp_path):
    for number in "12":
        (tmp_path / f"{number}.cpp").write_text(NAMESAKE.replace("NUMBER", number))
    (tmp_path / "cube.h").write_text("#define SCALE 10\n")
    (tmp_path / "CMakeLists.txt").write_text(LIBRARY)
    (tmp_path / "main.cpp").write_text(
        '#include "acl/acl.h"\n#include "aclrtlaunch_k2.h"\nvoid Launch1(), Launch2();\n'
        "int main() { aclrtSetDevice(0); Launch1(); Launch2(); aclrtlaunch_k2(1, nullptr, 3); }\n"
    )
    script = """
        cmake -B build -G Ninja -DSOC_VERSION=Ascend910B1 >&2
        cmake --build build >&2 && build/program
        echo '#define SCALE 100' > cube.h
        cmake --build build >&2 && build/program
    """
    assert in_toolkit(script, cwd=tmp_path, check=True).stdout == "1 2 30 1 2 300 "


TWIN = """
#include "kernel_operator.h"
#include "tikicpulib.h"
using namespace AscendC;
template <int core_type = g_coreType> constexpr int kConstant = core_type;
__global__ __aicore__ void k(bool multiply) {
  if ASCEND_IS_AIC {
    if (multiply) CheckLocalMemoryIA(1);
    AscendC::printf("cube%d ", g_coreType);
  }
  if ASCEND_IS_NOT_AIC { AscendC::printf("vector%d ", kConstant<>); }
}
int main(int count, char**) {
  for (KernelMode mode : {KernelMode::AIV_MODE, KernelMode::AIC_MODE, KernelMode::MIX_MODE}) {
    SetKernelMode(mode);
    ICPU_RUN_KF(k, 1, count > 1);
    std::printf("\\n");
  }
}
"""


@pytest.mark.parametrize("compiler", ["g++ -std=c++17", "bisheng -O0 --run-mode=cpu"])
def test_the_twin_asks_at_run_time(tmp_path, compiler):
    (tmp_path / "twin.cpp").write_text(TWIN)
    build = f'{compiler} twin.cpp -I"$ASCEND_HOME_PATH/include" -L"$NPU_HOST_LIB" -lcpudebug'
    done = in_toolkit(f"{build}\n./a.out", cwd=tmp_path, check=True)
    by_mode = [sorted(line.split()) for line in done.stdout.splitlines()]
    assert by_mode == [["vector2"], ["cube1"], ["cube1", "vector2", "vector2"]]
    done = in_toolkit("./a.out multiply", cwd=tmp_path)
    assert done.returncode == 2 and "not supported yet" in done.stderr


HOST = 'c++ -std=c++17 "$SQUARE/main.cpp" -o program -I"$ASCEND_HOME/include" -L"$NPU_HOST_LIB"'
FLOWS = {
    "library": 'cmake "$SQUARE" -G Ninja -DSOC_VERSION=Ascend910B1 && ninja',
    "twin": f'{HOST} "$SQUARE/direct.cpp" -lcpudebug',
    "operator": f"""ascsim op build "$SQUARE" -o package -- -O0 && ascsim op install package
        api=$ASCEND_OPP_PATH/vendors/customize/op_api
        {HOST} -DOPERATOR -I"$api/include" -L"$api/lib" -lcust_opapi -lascendcl""",
}


@pytest.mark.parametrize("flow", FLOWS)
def test_a_served_matmul_in_each_flow(tmp_path, flow):
    env = {"SQUARE": str(SIDES.parent / "square"), "XDG_DATA_HOME": str(tmp_path / "data")}
    done = in_toolkit(f"({FLOWS[flow]}) >&2\n./program", cwd=tmp_path, env=env, check=True)
    x = np.arange(32 * 32).reshape(32, 32) % 7
    assert list(map(int, done.stdout.split()[1:])) == list((x @ x).ravel())
