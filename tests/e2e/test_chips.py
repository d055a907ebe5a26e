"""Chips as data: their sizes, their macros, and the errors for what they or ascsim lack."""

import re
import shutil
from pathlib import Path

import pytest
from conftest import ASCSIM, ROOT, call, in_toolkit

# The vendor's platform configuration: architecture, cube cores, cores for a vector kernel, UB KiB.
CHIPS = {
    "Ascend910B1": (2201, 24, 48, 192),
    "Ascend910B4": (2201, 20, 40, 192),
    "Ascend310P1": (2002, 10, 10, 256),
    "Ascend310P3": (2002, 8, 8, 256),
    "Ascend310B1": (3002, 1, 1, 248),
    "Ascend910A": (1001, 32, 32, 256),
}

PLATFORM = r"""
#include <cstdio>
#include "tiling/tiling_api.h"
using namespace platform_ascendc;
int main(int, char** argv) {
  PlatformAscendC* chip = PlatformAscendCManager::GetInstance(argv[1]);
  if (chip == nullptr) return 3;
  uint64_t ub, rest;
  chip->GetCoreMemSize(CoreMemType::UB, ub);
  chip->ReserveLocalMemory(ReservedSize::RESERVED_SIZE_16K);
  chip->GetCoreMemSize(CoreMemType::UB, rest);
  std::printf("%d %u %u %d %d %u %u %d", int(chip->GetCurNpuArch()), chip->GetCoreNumAic(),
              chip->GetCoreNumAiv(), int((ub + 1023) >> 10), int(ub - rest),
              chip->CalcTschNumBlocks(5, 3, 6), chip->CalcTschBlockDim(100, 24, 48),
              int(-ub % 1024));
}
"""

KERNEL = r"""
#include "acl/acl.h"
#include "kernel_operator.h"
using namespace AscendC;
%s
__global__ __aicore__ void kernel() {
  TPipe pipe;
  GlobalTensor<half> g;
  LocalTensor<half> t(TPosition::VECCALC, 0, 16);
  %s
}
int main() {
  aclrtSetDevice(0);
  kernel<<<1, nullptr, nullptr>>>();
  aclrtSynchronizeDevice();
}
"""


def write_kernel(folder, body, outside=""):
    source = folder / "kernel.asc"
    source.write_text(KERNEL % (outside, body))
    return source


def only_error(folder, body, outside="", soc="Ascend910B1"):
    source = write_kernel(folder, body, outside)
    done = call(ASCSIM, "cc", "-O0", "-g0", "-c", "--soc", soc, source, "-o", folder / "kernel.o")
    errors = re.findall(r"error: (.*)", done.stderr)
    assert done.returncode != 0 and len(errors) == 1, done.stderr
    return errors[0]


def test_the_list_of_chips():
    rows = {line.split()[0]: line.split() for line in call(ASCSIM, "chips").stdout.splitlines()}
    for name, (arch, _, cores, ub) in CHIPS.items():
        assert rows[name][1:4] == [f"dav-{arch}", str(cores), str(ub)]


def test_the_docs_show_the_same_list():
    listed = call(ASCSIM, "chips", check=True).stdout
    assert listed in (ROOT / "docs" / "chips.md").read_text()


def test_the_platform_from_strict_cxx11_with_the_old_string_abi(tmp_path):
    source, program = tmp_path / "platform.cpp", tmp_path / "platform"
    source.write_text(PLATFORM)
    flags = ["-std=c++11", "-Wall", "-Wextra", "-Werror", "-D_GLIBCXX_USE_CXX11_ABI=0"]
    call("c++", *flags, "-I", ROOT / "include", "-c", source, "-o", f"{program}.o", check=True)
    call(ASCSIM, "cc", f"{program}.o", "-o", program, check=True)
    for name, facts in CHIPS.items():
        expected = " ".join(map(str, (*facts, 16384, 3, 0, 256 * (facts[0] == 2201))))
        assert call(program, name).stdout == expected
        assert call(program, env={"ASCSIM_SOC": name}).stdout == expected
    unknown = call(program, "Ascend1")
    assert unknown.returncode == 3 and "unknown chip Ascend1" in unknown.stderr


@pytest.mark.parametrize(
    "soc, macro, aicore",
    [
        ("Ascend310P3", "__DAV_M200__", 200),
        ("Ascend310B1", "__DAV_M300__", 300),
        ("Ascend910A", "__DAV_C100__", 100),
    ],
)
def test_a_kernel_gets_its_chips_macros_and_ub(tmp_path, soc, macro, aicore):
    arch, _, _, ub = CHIPS[soc]
    body = f"""printf("%d %d %d %d", {macro}, __CCE_AICORE__, __NPU_ARCH__, g_coreType == MIX);
               TBuf<> all, more;
               pipe.InitBuffer(all, TOTAL_UB_SIZE);
               pipe.InitBuffer(more, 1);"""
    done = call(ASCSIM, "run", "--soc", soc, write_kernel(tmp_path, body))
    assert done.stdout == f"1 {aicore} {arch} 1"
    assert f"need at least {ub * 1024 + 32} bytes, but the UB of {soc} has" in done.stderr


@pytest.mark.parametrize(
    "soc, body, message",
    [
        ("Ascend910A", "SetAtomicMax<half>();", "SetAtomicMax does not support half on Ascend910A"),
        ("Ascend310P3", "SyncAll();", "without a workspace is not supported on Ascend310P3"),
        ("Ascend910B1", "Duplicate(t, NumericLimits<half>::Max(), 1);", "supported on Ascend910B1"),
        ("Ascend910B1", "ExpSub(t, t, t, 16);", "ExpSub is not supported on Ascend910B1"),
    ],
)
def test_what_a_chip_lacks_is_one_error(tmp_path, soc, body, message):
    assert message in only_error(tmp_path, body, soc=soc)


@pytest.mark.parametrize(
    "body, outside, subject",
    [
        ("", "__simd_vf__ void f() { Reg::MaskReg m; }\n__simt_vf__ void g() { threadIdx.x; }",
         "SIMT programming are"),
        ("KfcWorkspace w(nullptr); CubeResGroupHandle<int> h;", "", "KfcWorkspace is"),
        ("Conv3dApi::Conv3D<int> c;", '#include "lib/conv/conv3d/conv3d_api.h"', "Conv3dApi is"),
        ("CheckLocalMemoryIA({0, 0, 8, false, false, false, true, false, false, true});", "",
         "CheckLocalMemoryIA is"),
        ("turns = 1;", "__BLOCK_LOCAL__ __inline__ int turns;", "__BLOCK_LOCAL__ is"),
    ],
    ids=["950", "groups", "convolution", "watchpoint", "variable of a core"],
)
def test_what_ascsim_lacks_is_one_error(tmp_path, body, outside, subject):
    assert f"{subject} not supported yet" in only_error(tmp_path, body, outside)


def test_the_cube_of_another_chip_is_one_error(tmp_path):
    body = """TQue<TPosition::A1, 1> a; pipe.InitBuffer(a, 1, 512); Mmad(t, t, t, MmadParams{});
              LoadData(t, t, LoadData2DParams(0, 2, 1, 0, 0, 0, 0)); Fill(t, {1, 1, 0, 0});"""
    assert "not supported yet" in only_error(tmp_path, body, soc="Ascend310P3")


def test_unsupported_names_leave_the_users_own_alone(tmp_path):
    outside = """#include <algorithm>
        #include <cmath>
        #include "lib/matmul_intf.h"
        #include "simt_api/asc_simt.h"
        #include "tiling/tiling_api.h"
        using namespace std;
        template <typename T> int Sigmoid(LocalTensor<T>&, uint32_t n) { return n; }
        int Tanh(const LocalTensor<half>&, half) { return 2; }
        uint32_t DivCeil(uint32_t, uint32_t) { return 3; }
        template <typename A, typename B> A max(A a, B) { return a; }
        __global__ __aicore__ void vadd(GM_ADDR) {}
        void Launch(GM_ADDR x) { vadd<<<1, nullptr, nullptr>>>(x); }
        template <typename T> T CeilDiv(T a, T) { return a; }
        static_assert(std::is_same_v<decltype(CeilDiv('a', 'b')), char>);
        struct NeverRun { void Cube() { LocalMemAllocator<Hardware::L1> allocator; } };"""
    body = """if ASCEND_IS_AIC { Gelu(t, t, 16); }
              printf("%d %d %d %d %d %g", Sigmoid(t, 1), Tanh(t, 0.5F), DivCeil(1, 1), max(4, 9L),
                     min(5, 6), sqrt(36) + abs(-0.5F));"""
    done = call(ASCSIM, "run", write_kernel(tmp_path, body, outside), check=True)
    assert done.stdout == "1 2 3 4 5 6.5"


@pytest.mark.parametrize("compiler", ["g++", "clang++-14"])
def test_the_spellings_of_public_kernels(tmp_path, compiler):
    if not shutil.which(compiler):
        pytest.skip(f"{compiler} is not installed")
    folders = ["", "basic_api/", "lib/matrix/matmul/", "utils/debug/"]
    folders += ["adv_api/*/", "lib/math/"]
    include = Path(in_toolkit('printf %s "$ASCEND_HOME_PATH/include"').stdout)
    headers = [path for each in folders for path in include.glob(each + "[kmta]*.h")]
    names = [path.relative_to(include) for path in headers if path.stem != "tikicpulib"]
    assert Path("adv_api/math/asin.h") in names
    outside = "".join(f'#include "{name}"\n' for name in names)
    outside += """using Floats = const LocalTensor<float>&;
        template <void (*op)(Floats, Floats, const float&, const int32_t&)>
        __aicore__ void WithSix(Floats x) { op(x, x, 6, 2); }
        void (*unary)(Floats, Floats, const int32_t&) = Sqrt<float>;
        void (*masked)(Floats, Floats, Floats, uint64_t, uint8_t, const BinaryRepeatParams&) = Add;
        static_assert(std::is_same_v<decltype(DataCopyPadExtParams{true, 0, 1, half(2)}),
                                     DataCopyPadExtParams<half>>);
        inline __gm__ struct OpSystemRunCfg g_opSystemRunCfg{0};
        constexpr auto kOnly950 = QuantMode_t::QF322F16_PRE;
        template <typename T>
        __aicore__ int Copy(const LocalTensor<T>&, const LocalTensor<T>&, uint32_t n) { return n; }
        template <typename Chip>
        struct Unused {
          __aicore__ Unused(LocalTensor<half> ub, LocalTensor<int32_t> l0c) {
            DataCopy(ub, l0c, DataCopyParams(), DataCopyEnhancedParams());
          }
        };
    """
    body = """TQue<TPosition::VECIN, 1> queue;
              pipe.InitBuffer(queue, 1, 256);
              LocalTensor<float32_t> x = queue.AllocTensor<float>();
              TRACE_START(1);
              SetVectorMask<float16_t>(FULL_MASK, FULL_MASK);
              Duplicate(x, 1.0F, 64);
              AscendCUtils::SetMask<float>(3);
              Duplicate<float, false>(x, 2.0F, MASK_PLACEHOLDER, 1, 1, 8);
              TRACE_STOP(1);
              PRELOAD(Copy(x, x, 2));
              ENABLE_DETERMINISTIC();
              Barrier();
              WithSix<Adds>(x);
              masked(x, x, x, 2, 1, {});
              unary(x, x, 1);
              queue.EnQue(x);
              queue.DeQue();
              if (unlikely(queue.HasTensorInQue())) return;
              printf("%g %g %g %g ", x(0), x(1), x(2), x(3));
              printf("%d %x %x %d ", int(clz(255)), int(sbitset0(255, 4)),
                     int(GetScalarBitcodeValue(half(1))), int(ASC_UB_SIZE));
              asc_dump((__ubuf__ float*)x.GetPhyAddr(), 5, 4);
              queue.FreeTensor(x);"""
    source = write_kernel(tmp_path, body, outside)
    done = call(ASCSIM, "run", source, env={"ASCSIM_CXX": compiler}, check=True)
    assert done.stdout.startswith("4 16 2 1 56 ef 3c00 196608 ")
    assert "position=UB" in done.stdout


def test_findings_name_calls_through_pointers_and_empty_ranges(tmp_path):
    outside = """using Floats = const LocalTensor<float>&;
        template <void (*op)(Floats, Floats, const int32_t&)>
        [[gnu::noinline]] __aicore__ void Last(Floats x, const int32_t& count) { op(x, x, count); }
        void (*library)(Floats, Floats) = Tanh<float>;"""
    body = """LocalTensor<float> empty(TPosition::VECCALC, 1024, 0), x(TPosition::VECCALC, 2048, 8);
              Duplicate(x, 1.0F, 8);
              Last<Abs>(empty, 8);
              library(x, x);"""
    done = call(ASCSIM, "run", write_kernel(tmp_path, body, outside))
    assert "{ op(x, x, count); }" in done.stderr and "| library(x, x);" in done.stderr
    assert "leaves the empty range at byte 1024 of UB" in done.stderr
    assert "include/ascsim" not in done.stderr


def test_two_fills_of_gm_race_only_if_their_values_differ(tmp_path):
    body = """g.SetGlobalBuffer(rows);
              InitOutput(g, 16, 0);
              InitOutput(g[16], 16, 0);
              InitOutput(g[32], 16, 1);"""
    source = write_kernel(tmp_path, body, "__gm__ half rows[48];")
    done = call(ASCSIM, "run", "--cce-auto-sync=off", source)
    last = source.read_text().splitlines().index("              InitOutput(g[32], 16, 1);") + 1
    assert set(re.findall(r":(\d+): error: .*\[(.*)\]", done.stderr)) == {(str(last), "pipe-race")}


def test_template_arguments_need_no_namespace(tmp_path):
    source = tmp_path / "sum.asc"
    source.write_text(
        """#include "kernel_operator.h"
        __aicore__ void Total(AscendC::LocalTensor<float> t) { ReduceSum<float>(t, t, t, 8); }"""
    )
    call(ASCSIM, "cc", "-O0", "-g0", "-c", source, "-o", tmp_path / "sum.o", check=True)


def test_the_cpu_debug_build_gives_pointers_into_ub(tmp_path):
    body = """half* address = t.GetPhyAddr(3);
              printf("%d", int((uint8_t*)address - pipe.GetBaseAddr(int8_t(TPosition::VECIN))));"""
    done = call(ASCSIM, "run", "-DASCENDC_CPU_DEBUG=1", write_kernel(tmp_path, body), check=True)
    assert done.stdout == "6"
