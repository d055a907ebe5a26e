"""One small project, built in each of the ways that people build Ascend C."""

import shutil
import sys

import numpy as np
import pytest
from conftest import ASCSIM, ROOT, call, findings_in, in_toolkit

SYSTEM_WORKSPACE = 16 << 20

CTYPES = """
import ctypes, struct
from ctypes import byref, c_size_t, c_void_p
acl, kernels = ctypes.CDLL("libascendcl.so"), ctypes.CDLL("./libscale.so")
data, host = c_void_p(), ctypes.create_string_buffer(struct.pack("8f", *range(8)), 64)
acl.aclrtSetDevice(0)
acl.aclrtMalloc(byref(data), c_size_t(64), 0)
acl.aclrtMemcpy(data, c_size_t(64), host, c_size_t(64), 1)
kernels.scale_do(1, None, data, data, c_void_p(data.value + 32), struct.pack("If", 8, 3))
acl.aclrtSynchronizeDevice()
acl.aclrtMemcpy(host, c_size_t(64), data, c_size_t(64), 2)
print(*struct.unpack_from("8fi", host))
"""


TWIN_CALLS = """
#include "kernel_operator.h"
#include "tikicpulib.h"
__global__ __aicore__ void count() {
  if ASCEND_IS_AIC { return; }
  AscendC::printf("%d:%d ", AscendC::GetBlockIdx(), TILING_KEY_IS(7) ? 7 : 0);
}
template <typename T, int N>
__global__ __aicore__ void store(__gm__ T* out) { *out = N; }
int main() {
  ICPU_RUN_KF(count, 1);
  ICPU_SET_TILING_KEY(7);
  AscendC::SetKernelMode(KernelMode::MIX_MODE);
  ICPU_RUN_KF(count, 1);
  AscendC::SetKernelMode(KernelMode::AIV_MODE);
  int* shared = static_cast<int*>(AscendC::GmAlloc(0));
  int on_host = 0;
  for (int* out : {shared, &on_host}) ICPU_RUN_KF((store<int, 5>), 1, out);
  std::printf("%d %d", *shared, on_host);
  AscendC::GmFree(shared);
  AscendC::GmFree(shared);
}
"""


@pytest.fixture
def project(tmp_path):
    return shutil.copytree(ROOT / "tests" / "e2e" / "flows", tmp_path / "我的 project")


def build(project, folder, options="", then=""):
    script = f"cmake -S {folder} -B build {options}\ncmake --build build\n{then}"
    return in_toolkit(script, cwd=project, check=True)


def assert_scaled(project, command, chip, arch, workspace_offset=0):
    done = in_toolkit(command, cwd=project, check=True)
    words = done.stdout.split()
    assert words[:3] == [chip, str(workspace_offset), str(arch)] and done.stderr == ""
    np.testing.assert_array_equal(np.array(words[3:], float), np.arange(32) * 2.5)


def test_cpu_twin_runs_with_the_checker_on(project):
    build(project, "twin", "-DSOC_VERSION=ascend310p")
    assert_scaled(project, "build/correct", "Ascend310P3", 2002)
    report = project / "report.json"
    assert call(project / "build" / "racy", env={"ASCSIM_REPORT": str(report)}).returncode == 66
    race = findings_in(report)[0]
    assert (race["rule"], race["kernel"]) == ("pipe-race", "scale")
    assert all(site["file"].endswith("scale.cpp") for site in race["sites"])


def test_cpu_twin_without_cmake_knows_modes_keys_and_misuse(tmp_path):
    (tmp_path / "twin.cpp").write_text(TWIN_CALLS)
    script = """
        twin=$ASCEND_HOME_PATH/tools/tikicpulib/lib
        clang++-14 -std=c++17 twin.cpp -I"$twin/include" -L"$twin/Ascend910B1" -lcpudebug
        ASCSIM_REPORT=report.json ./a.out
    """
    done = in_toolkit(script, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (66, "0:0 0:7 1:7 5 0"), done.stderr
    rules = [finding["rule"] for finding in findings_in(tmp_path / "report.json")]
    assert rules == ["host-pointer", "double-free"]


def test_ascendc_library_generates_launchers_and_installs(project):
    options = "-DSOC_VERSION=ascend910b4 -DRUN_MODE=sim -DKIND=SHARED -DCMAKE_INSTALL_PREFIX=out"
    build(project, "library", f"-G Ninja {options}", "cmake --install build")
    assert (project / "out" / "include" / "kernels" / "aclrtlaunch_scale.h").exists()
    run = "LD_LIBRARY_PATH=out/lib:out/lib64:$LD_LIBRARY_PATH out/bin/program"
    assert_scaled(project, run, "Ascend910B4", 2201, SYSTEM_WORKSPACE)
    in_toolkit("msprof op simulator --application=build/program", cwd=project, check=True)
    assert '"scale"' in (project / "PROF_ascsim" / "summary.json").read_text()

    # The host must see a new signature in the same build that makes it.
    kernel = project / "scale.cpp"
    text = kernel.read_text().replace("(GM_ADDR x,", "(int, GM_ADDR x,")
    kernel.write_text(text.replace(">>>(x,", ">>>(0, x,"))
    done = in_toolkit("cmake --build build", cwd=project)
    assert done.returncode != 0 and "too few arguments" in done.stdout


def test_ninja_builds_a_subfolders_kernels_once(tmp_path):
    (tmp_path / "kernels").mkdir()
    (tmp_path / "kernels" / "k.cpp").write_text("__global__ __aicore__ void k() {}\n")
    (tmp_path / "kernels" / "CMakeLists.txt").write_text("ascendc_library(k STATIC k.cpp)\n")
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.16)\nproject(k CXX)\n"
        "include($ENV{ASCEND_HOME}/tools/tikcpp/ascendc_kernel_cmake/ascendc.cmake)\n"
        "add_subdirectory(kernels)\n"
    )
    done = build(tmp_path, ".", "-G Ninja -DSOC_VERSION=Ascend910B1", "cmake --build build")
    assert done.stdout.endswith("no work to do.\n") and done.stderr == ""


@pytest.mark.parametrize(
    "options, message",
    [("-DSOC_VERSION=Ascend1", "ascsim chips"), ("-DRUN_MODE=gpu", "cpu, sim or npu")],
)
def test_ascendc_cmake_refuses_unknown_settings(project, options, message):
    script = f'cmake {options} -P "$ASCEND_HOME/tools/tikcpp/ascendc_kernel_cmake/ascendc.cmake"'
    done = in_toolkit(script, cwd=project)
    assert done.returncode != 0 and message in done.stderr


def test_own_cce_language_modules(project):
    build(project, "own_language")
    assert_scaled(project, "build/program", "Ascend910A", 1001)


def test_asc_language_alone_in_cpu_mode_exports_no_toolkit_path(project):
    options = "-DCMAKE_ASC_ARCHITECTURES=dav-3002 -DCMAKE_ASC_RUN_MODE=cpu -DCMAKE_BUILD_TYPE=Debug"
    build(project, "asc", f"-G Ninja {options}", "cmake --install build --prefix out")
    assert_scaled(project, "build/program", "Ascend310B1", 3002)
    assert "GmAlloc" in call("nm", "-C", project / "build" / "program").stdout
    exported = "".join(path.read_text() for path in (project / "out" / "cmake").iterdir())
    assert "add_library(kernels SHARED IMPORTED)" in exported and "toolkit" not in exported


def test_direct_libraries_work_from_c_and_ctypes(project):
    script = """
        bisheng -fPIC -xcce -O2 -std=c++17 --cce-soc-version=Ascend910B3 -dc scale.cpp \
          --cce-soc-core-type=VecCore -Xhost-start -Xhost-end --launch-index=include/index.h
        bisheng --shared scale.o -Wl,-soname,,libscale.so -o libscale.so
        ccec --cce-fatobj-link --cce-build-static-lib scale.o -o libstatic.a
        gcc -std=c99 -Wall -Werror caller.c -Iinclude -I"$ASCEND_HOME_PATH/runtime/include" \
          libstatic.a -L"$ASCEND_HOME_PATH/runtime/lib64/stub" -lascendcl -lstdc++ -o caller
    """
    assert in_toolkit(script, cwd=project, check=True).stderr == ""
    done = in_toolkit("./caller", cwd=project)
    assert done.stdout == "1 -2 -16\n" and "no valid stream" in done.stderr
    (project / "load.py").write_text(CTYPES)
    printed = in_toolkit(f"'{sys.executable}' load.py", cwd=project, check=True).stdout
    assert [float(word) for word in printed.split()] == [*range(0, 24, 3), 2201]


def test_the_runtime_leaves_room_to_be_loaded_late():
    # After a program has started, all libraries share some 1600 bytes of static thread-local data.
    library = ASCSIM.parents[1] / "lib" / "ascsim" / "toolkit" / "lib64" / "libascsim.so"
    segments = [line.split() for line in call("readelf", "-lW", library).stdout.splitlines()]
    (size,) = [int(words[5], 16) for words in segments if words[:1] == ["TLS"]]
    assert size <= 800


@pytest.mark.parametrize("script", ["bin/setenv.bash", "set_env.sh", "../set_env.sh"])
def test_setup_scripts_are_safe_and_can_be_repeated(tmp_path, script):
    env = {"XDG_DATA_HOME": str(tmp_path / "it's here")}
    root = in_toolkit('printf %s "$ASCEND_HOME_PATH"', env=env).stdout
    lines = """
        unset LD_LIBRARY_PATH CMAKE_PREFIX_PATH
        source "$0"; once=$(env); source "$0"; [ "$once" = "$(env)" ]
        touch "$ASCEND_OPP_PATH/vendors/mine"
        grep -q simulator "$ASCEND_TOOLKIT_HOME/version.info"
        command -v ccec
    """
    done = call("bash", "-euc", lines, f"{root}/{script}", env=env, check=True)
    assert (done.stdout, done.stderr) == (f"{root}/bin/ccec\n", "")
    assert (tmp_path / "it's here" / "ascsim" / "opp" / "vendors" / "mine").exists()


def test_env_says_when_it_replaces_another_toolkit():
    assert "/opt/cann" in call(ASCSIM, "env", env={"ASCEND_HOME_PATH": "/opt/cann"}).stderr


def test_every_chip_has_its_folders_and_its_name_in_npu_smi():
    script = """
        for chip in $(bisheng --print-targets | cut -d'|' -f1); do
          test -e "$ASCEND_HOME_PATH/tools/simulator/$chip/lib/libruntime_camodel.so"
          test "Ascend$(ASCSIM_SOC=$chip npu-smi info | awk 'NR == 7 {print $3}')" = "$chip"
        done
        npu-smi info; npu-smi info -t board -i 0 -c 0
    """
    printed = in_toolkit(script, check=True).stdout
    assert "simulated" in printed and ": 910B1" in printed
    assert in_toolkit("npu-smi set -t reset").returncode == 2
