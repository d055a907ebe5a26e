// Host-side tiling. Matmul's is not supported yet: including this is
// harmless, and using it is one plain error. Valid C++11.
#pragma once

// It includes more than it needs, because programs rely on the vendor's header to.
#include "ascsim/api/library/host_sizes.h"
#include "ascsim/api/library/host_tilings.h"
#include "ascsim/api/unsupported/refusal.h"
#include "graph/tensor.h"
#include "kernel_tiling/kernel_tiling.h"
#include "register/tilingdata_base.h"
#include "tiling/platform/platform_ascendc.h"

#define ASCSIM_TILING_CALL(Name) ASCSIM_STUB(RefuseLibrary, Name, typename T = void)

namespace optiling {
using ::TCubeTiling;
}  // namespace optiling

namespace matmul_tiling {

enum class TPosition { GM, A1, A2, B1, B2, C1, C2, CO1, CO2, VECIN, VECOUT, VECCALC, TSCM };
enum class CubeFormat { ND, NZ };
enum class DataType { DT_FLOAT, DT_FLOAT16, DT_INT8, DT_INT32, DT_BF16, DT_BFLOAT16, DT_INT4 };
enum class MatrixTraverse { NOSET, FIRSTM, FIRSTN };

struct MatmulApiTiling {
  template <typename... Arguments>
  explicit MatmulApiTiling(const Arguments&... /*arguments*/) {
    ascsim::RefuseLibrary<Arguments...>();
  }
  ASCSIM_TILING_CALL(EnableBias)
  ASCSIM_TILING_CALL(GetBaseM)
  ASCSIM_TILING_CALL(GetBaseN)
  ASCSIM_TILING_CALL(GetCoreNum)
  ASCSIM_TILING_CALL(GetTiling)
  ASCSIM_TILING_CALL(SetAType)
  ASCSIM_TILING_CALL(SetBType)
  ASCSIM_TILING_CALL(SetBias)
  ASCSIM_TILING_CALL(SetBiasType)
  ASCSIM_TILING_CALL(SetBufferSpace)
  ASCSIM_TILING_CALL(SetCType)
  ASCSIM_TILING_CALL(SetDim)
  ASCSIM_TILING_CALL(SetFixSplit)
  ASCSIM_TILING_CALL(SetOrgShape)
  ASCSIM_TILING_CALL(SetShape)
  ASCSIM_TILING_CALL(SetSingleShape)
  ASCSIM_TILING_CALL(SetTraverse)
};
using MultiCoreMatmulTiling = MatmulApiTiling;
using BatchMatmulTiling = MatmulApiTiling;

}  // namespace matmul_tiling

#undef ASCSIM_TILING_CALL
