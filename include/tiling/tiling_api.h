// Host-side tiling. That of the high-level library is not supported yet: including this is
// harmless, and using it is one plain error. Valid C++11.
#pragma once

// It includes more than it needs, because programs rely on the vendor's header to.
#include "ascsim/api/unsupported/refusal.h"
#include "graph/tensor.h"
#include "kernel_tiling/kernel_tiling.h"
#include "register/tilingdata_base.h"
#include "tiling/platform/platform_ascendc.h"

#define ASCSIM_TILING_CALL(Name) ASCSIM_STUB(RefuseLibrary, Name, typename T = void)

namespace optiling {
using ::SoftMaxTiling;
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

#define GetAcosMaxMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetAcoshMaxMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetArangeMaxMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetArithProgressionMaxMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetAscendAntiQuantMaxMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetAscendDequantMaxMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetAscendQuantMaxMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetAsinMaxMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetAsinhMaxMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetAtanMaxMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetAtanhMaxMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetAxpyMaxMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetBatchNormMaxMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetBroadCastMaxMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetCeilMaxMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetClampMaxMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetConcatTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetCosMaxMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetCoshMaxMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetCumSumMaxMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetDeepNormMaxMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetDigammaMaxMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetDropOutMaxMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetErfMaxMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetErfcMaxMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetExpMaxMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetFloorMaxMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetFmodMaxMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetFracMaxMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetGeGLUMaxMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetGeluMaxMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetGeluMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetGroupNormMaxMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetLayerNormGradMaxMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetLayerNormMaxMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetLgammaMaxMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetLog10MaxMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetLog2MaxMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetLogMaxMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetLogSoftMaxMaxTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetLogSoftMaxMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetMeanMaxMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetPadMaxMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetPowerMaxMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetReGluMaxMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetReduceAllMaxMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetReduceAnyMaxMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetReduceMaxMaxMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetReduceMeanMaxMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetReduceMinMaxMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetReduceProdMaxMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetReduceSumMaxMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetRmsNormMaxMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetRoundMaxMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetSelectMaxMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetSelectWithBytesMaskMaxMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetSigmoidMaxMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetSignMaxMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetSiluTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetSinMaxMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetSinhMaxMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetSoftMaxFlashV2MaxTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetSoftMaxFlashV2MinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetSoftMaxMaxTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetSoftMaxMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetSortMaxMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetSortTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetSumMaxMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetSwiGLUMaxMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetSwishTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetTanMaxMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetTanhMaxMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetTopKMaxMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetTransposeMaxMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetTruncMaxMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetUnPadMaxMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetWelfordUpdateMaxMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define GetXorMaxMinTmpSize(...) ASCSIM_STOP_LIBRARY
#define LogSoftMaxTilingFunc(...) ASCSIM_STOP_LIBRARY
#define SoftMaxFlashV2TilingFunc(...) ASCSIM_STOP_LIBRARY
#define SoftMaxFlashV3TilingFunc(...) ASCSIM_STOP_LIBRARY
#define SoftMaxGradTilingFunc(...) ASCSIM_STOP_LIBRARY
#define SoftMaxTilingFunc(...) ASCSIM_STOP_LIBRARY
