"""One operator, built inside a repository laid out as ops-math is, and as an npu_op package."""

import shutil
from pathlib import Path

import pytest
from conftest import ASCSIM, call, in_toolkit

FILES = {
    "build.sh": "",
    "common/inc/limits_of_ops.h": "constexpr int kMostElements = 64;",
    "common/inc/op_kernel/factor.h": "constexpr float kFactor = 3;",
    "base/rows/op_host/CMakeLists.txt": """
        if(BUILD_OPEN_PROJECT)
          set(rows_depends math/triple base/units CACHE INTERNAL "What rows needs")
        endif()
        add_modules_sources(OPTYPE rows DEPENDENCIES triple)
    """,
    "base/units/op_kernel/one.h": "constexpr float kOne = 1;",
    "base/rows/op_host/rows.h": "#include <cstdint>\nint64_t WholeBlocks(int64_t floats);",
    "base/rows/op_host/rows.cpp": """
        #include "op_common/op_host/util/platform_util.h"
        #include "util/math_util.h"
        using namespace Ops::Base;
        static_assert(CeilDiv(7, 2) == 4 && CeilDiv(-7, 2) == -3 && CeilDiv(~0U, 2U) == 1U << 31);
        static_assert(FloorAlign(7, 4) == 4 && CeilAlign(7, 0) == 0);
        int64_t WholeBlocks(int64_t n) { return CeilAlign<int64_t>(n, GetUbBlockSize() / 4); }
    """,
    "base/rows/op_kernel/scale.h": """
        #include "../inc/factor.h"
        #include "../units/one.h"
        inline void Scale(AscendC::LocalTensor<float> x, int n) { Muls(x, x, kFactor, n); }
    """,
    "math/triple/CMakeLists.txt": """
        set(needs rows)
        add_all_modules_sources(OPTYPE triple DEPENDENCIES ${needs} ACLNNTYPE aclnn)
        add_subdirectory(op_kernel)
    """,
    "math/triple/op_api/aclnn_triple.h": "int aclnnTripleGetWorkspaceSize(float halfStep, ...);",
    "math/triple/op_host/arch35/tiling.cpp": "#error only for the 950",
    "math/triple/op_host/fallback_triple.cpp": "#error only for graphs",
    "math/triple/op_host/triple_regbase.cpp": "#error only for the 950",
    "math/triple/op_host/triple_def.cpp": """
        #include "ascendc/host_api/tiling/template_argument.h"
        #include "graph/operator_reg.h"
        #include "limits_of_ops.h"
        #include "log/log.h"
        #include "op_host/tiling_base_util.h"
        #include "platform/platform_infos_def.h"
        #include "register/op_def_registry.h"
        #include "register/tilingdata_base.h"
        #include "rows.h"
        #include "toolchain/slog.h"
        REG_OP(Triple).INPUT(x, TensorType({DT_FLOAT})).ATTR(k, Int, 1).OP_END_FACTORY_REG(Triple)
        ASCENDC_TPL_ARGS_DECL(Triple, ASCENDC_TPL_BOOL_DECL(onlyOn950, 0, 1));
        ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_BOOL_SEL(onlyOn950, 1)));
        BEGIN_TILING_DATA_DEF(Count)
        TILING_DATA_FIELD_DEF(int64_t, floats)
        END_TILING_DATA_DEF
        static ge::graphStatus Tile(gert::TilingContext* context) {
          OP_CHECK_NULL_WITH_CONTEXT(context, context->GetInputShape(0));
          auto shape = Ops::Base::EnsureNotScalar(context->GetInputShape(0)->GetStorageShape());
          OP_CHECK_IF(shape[0] > kMostElements,
                      OP_LOGE_FOR_INVALID_SHAPE(context, "x", Ops::Base::ToString(shape), "[64]"),
                      return ge::GRAPH_FAILED);
          const string name = context->GetNodeName();
          OP_LOGD(name, "%u cores", context->GetPlatformInfo()->GetCoreNum());
          dlog_info(OP, "step %g", *context->GetAttrs()->GetFloat(0));
          Count count;
          count.SetDataPtr(context->GetRawTilingData()->GetData());
          count.set_floats(WholeBlocks(shape[0]));
          context->GetRawTilingData()->SetDataSize(count.GetDataSize());
          return context->SetBlockDim(1);
        }
        namespace ops {
        struct Triple : OpDef {
          explicit Triple(const char* name) : OpDef(name) {
            Input("x").DataType({ge::DT_FLOAT, ge::DT_INT32}).FormatList({ge::FORMAT_ND});
            Output("y").Follow("x");
            Attr("half_step").Float();
            AICore().AddConfig("ascend910b");
          }
        };
        OP_ADD(Triple);
        IMPL_OP_OPTILING(Triple).Tiling(Tile);
        }
    """,
    "common/src/op_host/same.cpp": "long Kept(long); long Same(long n) { return Kept(n); }",
    "common/src/op_host/kept.cpp": "long Kept(long length) { return length; }",
    "common/src/op_host/unused.cpp": "#include <a header that ascsim lacks>",
    "math/triple/op_host/triple_infershape.cpp": """
        #include "register/op_impl_registry.h"
        long Same(long length);
        static ge::graphStatus Shape(gert::InferShapeContext* context) {
          context->GetOutputShape(0)->AppendDim(Same(context->GetInputShape(0)->GetDim(0)));
          return ge::GRAPH_SUCCESS;
        }
        static ge::graphStatus Type(gert::InferDataTypeContext* context) {
          const bool is_short = context->GetInputTensor(0)->GetShapeSize() < 16;
          return context->SetOutputDataType(0, is_short ? ge::DT_FLOAT : ge::DT_INT32);
        }
        IMPL_OP_INFERSHAPE(Triple).InferShape(Shape).InferDataType(Type);
    """,
    "math/triple/op_kernel/CMakeLists.txt": """
        add_kernel_sources(COMPUTE_UNITS ascend950 OPTIONS -DTIMES=5)
        add_kernel_sources(COMPUTE_UNITS ascend910b AUTO_SYNC false OPTIONS -DTIMES=2)
        add_ops_compile_options(OP_NAME Triple OPTIONS --op_relocatable_kernel_binary=true)
    """,
    "math/triple/op_kernel/triple.cpp": """
        #include "kernel_operator.h"
        #include "../rows/scale.h"
        using namespace AscendC;
        __global__ __aicore__ void triple(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
          REGISTER_TILING_DEFAULT(int64_t);
          GET_TILING_DATA(n, tiling);
          GlobalTensor<float> in, out;
          in.SetGlobalBuffer((float*)x);
          out.SetGlobalBuffer((float*)y);
          LocalTensor<float> local(TPosition::VECCALC, 0, n);
          DataCopy(local, in, n);
          PipeBarrier<PIPE_ALL>();
          for (int i = 0; i < TIMES; ++i) Scale(local, n);
          PipeBarrier<PIPE_ALL>();
          DataCopy(out, local, n);
        }
    """,
    "caller.cpp": """
        #include HEADER
        #include "device_tensor.h"
        int main(int, char** argv) {
          aclrtSetDevice(0);
          const int n = std::atoi(argv[1]), m = argv[2] != nullptr ? std::atoi(argv[2]) : n;
          const aclDataType type = std::getenv("INTEGERS") != nullptr ? ACL_INT32 : ACL_FLOAT;
          DeviceTensor<float> x(Ramp<float>(n), {n}, type), y(Ramp<float>(m), {m}, type);
          uint64_t bytes;
          aclOpExecutor* executor;
          Require(aclnnTripleGetWorkspaceSize(x.handle, 1.5F, y.handle, &bytes, &executor));
          Require(aclnnTriple(nullptr, bytes, executor, nullptr));
          Require(aclrtSynchronizeDevice());
          Print("y", y.Read());
        }
    """,
}


@pytest.fixture
def repository(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    return tmp_path


def build_caller(folder, api, header):
    in_toolkit(
        f"""c++ caller.cpp '-DHEADER="{header}"' -I"$SHARED" -I"{api}/include" -L"{api}/lib" \\
            -I"$ASCEND_HOME_PATH/include" -L"$ASCEND_HOME_PATH/lib64" -lcust_opapi -lascendcl \\
            -Wl,-rpath,"{api}/lib" """,
        env={"SHARED": str(Path(__file__).parent / "operators")},
        cwd=folder,
        check=True,
    )


def test_an_operator_gets_its_dependencies_helpers_and_flags(repository):
    command = [ASCSIM, "op", "build", "math/triple", "-o", "out", "--dtype", "float", "--", "-O0"]
    built = call(*command, cwd=repository, check=True)
    assert "aclnn_triple.h: warning: hand-written aclnn functions are not built" in built.stderr
    assert "float halfStep," in (repository / "out/include/aclnn_triple.h").read_text()
    build_caller(repository, "$PWD/out", "aclnnop/aclnn_triple.h")
    done = in_toolkit("./a.out 8", cwd=repository)
    assert done.stdout.split()[1:] == [str(9 * value) for value in range(8)]
    # With automatic synchronisation, the two Muls would need no barrier.
    assert "[pipe-race]" in done.stderr and "[DEBUG]" not in done.stderr
    assert f"{repository}/base/rows/op_kernel/scale.h:4:" in done.stderr
    assert "infers" not in done.stderr
    inferred = in_toolkit("./a.out 16 24", cwd=repository).stderr
    assert "warning: Triple infers the shape [16] for y, but the caller gives [24]" in inferred
    assert "infers the type DT_INT32 for y, but the caller gives DT_FLOAT" in inferred
    talkative = in_toolkit("ASCEND_GLOBAL_LOG_LEVEL=0 ./a.out 8", cwd=repository)
    assert "Triple: 48 cores" in talkative.stderr and "[INFO] step 1.5" in talkative.stderr
    refused = in_toolkit("./a.out 65", cwd=repository)
    assert "Triple: invalid shape of x: [65]; expected [64]" in refused.stderr
    assert refused.stdout == "failed: 561002\n"
    left_out = in_toolkit("INTEGERS=1 ./a.out 8", cwd=repository)
    assert "Triple was built without its kernels for DT_INT32" in left_out.stderr
    assert left_out.stdout == "failed: 561003\n"


def test_an_unknown_type_is_refused(repository):
    command = [ASCSIM, "op", "build", "math/triple", "-o", "out", "--dtype", "DT_INT32,single"]
    done = call(*command, cwd=repository)
    assert done.returncode != 0 and "unknown type single" in done.stderr


def test_a_missing_dependency_is_named(repository):
    (repository / "base/rows").rename(repository / "base/moved")
    done = call(ASCSIM, "op", "build", "math/triple", "-o", "out", cwd=repository)
    assert done.returncode != 0 and "depends on rows, but" in done.stderr


PACKAGE = """cmake_minimum_required(VERSION 3.16)
project(ops CXX)
find_package(ASC REQUIRED)
npu_op_package(acme TYPE RUN)
npu_op_code_gen(SRC math/triple/op_host/triple_def.cpp PACKAGE acme OUT_DIR ${ASCEND_AUTOGEN_PATH})
npu_op_library(tiling TILING math/triple/op_host/triple_def.cpp base/rows/op_host/rows.cpp)
target_include_directories(tiling PRIVATE common/inc base/rows/op_host)
npu_op_kernel_library(kernels SRC_BASE kernels TILING_LIBRARY tiling)
npu_op_kernel_sources(kernels OP_TYPE Triple KERNEL_DIR triple KERNEL_FILE triple.cpp)
npu_op_kernel_options(kernels Triple OPTIONS -DTIMES=3)
npu_op_package_add(acme LIBRARY tiling kernels)
"""


def test_a_package_builds_and_installs_by_its_own_commands(repository):
    for folder in map(Path, ["math/triple", "base/rows", "base/units", "common/inc"]):
        shutil.copytree(repository / folder / "op_kernel", repository / "kernels" / folder.name)
    (repository / "CMakeLists.txt").write_text(PACKAGE)
    in_toolkit(
        "cmake -B 'my build' && cmake --build 'my build' -t package && 'my build'/custom_opp_*.run",
        env={"XDG_DATA_HOME": str(repository / "data")},
        cwd=repository,
        check=True,
    )
    build_caller(repository, "$PWD/data/ascsim/opp/vendors/acme/op_api", "aclnn_triple.h")
    done = in_toolkit("./a.out 8", cwd=repository, check=True)
    assert done.stdout.split()[1:] == [str(27 * value) for value in range(8)]
