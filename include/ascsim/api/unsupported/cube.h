// The best-known names of the cube unit's basic API. See refusal.h.
#pragma once

#include <cstdint>

#include "ascsim/api/queue.h"
#include "ascsim/api/unsupported/refusal.h"

enum QuantMode_t {
  NoQuant,
  F322F16,
  F322BF16,
  DEQF16,
  VDEQF16,
  QF322B8_PRE,
  VQF322B8_PRE,
  REQ8,
  VREQ8
};

namespace AscendC {

#define ASCSIM_CUBE_PARAMETERS(Name, ...)   \
  struct Name {                             \
    constexpr Name(ASCSIM_ANY_ARGUMENTS) {} \
    int64_t __VA_ARGS__;                    \
  }
ASCSIM_CUBE_PARAMETERS(LoadData2DParams, startIndex{}, repeatTimes{}, srcStride{}, sid{}, dstGap{},
                       ifTranspose{}, addrMode{});
using LoadData2dParams = LoadData2DParams;
ASCSIM_CUBE_PARAMETERS(LoadData2dTransposeParams, startIndex{}, repeatTimes{}, srcStride{},
                       dstGap{}, dstFracGap{}, addrMode{});
ASCSIM_CUBE_PARAMETERS(MmadParams, m{}, n{}, k{}, unitFlag{}, cmatrixSource{}, cmatrixInitVal{},
                       isBias{}, fmOffset{}, kDirectionAlign{});
ASCSIM_CUBE_PARAMETERS(FixpipeParamsV220, nSize{}, mSize{}, srcStride{}, dstStride{}, reluEn{},
                       quantPre{}, deqScalar{}, ndNum{}, srcNdStride{}, dstNdStride{}, unitFlag{},
                       isChannelSplit{});
template <typename T>
ASCSIM_CUBE_PARAMETERS(InitConstValueParams, repeatTimes{}, blockNum{}, dstGap{}, initValue{});
#undef ASCSIM_CUBE_PARAMETERS

enum class CO2Layout : uint8_t { NZ, ROW_MAJOR };
struct FixpipeConfig {
  CO2Layout format;
};
inline constexpr FixpipeConfig CFG_NZ{CO2Layout::NZ};
inline constexpr FixpipeConfig CFG_ROW_MAJOR{CO2Layout::ROW_MAJOR};

#define ASCSIM_CUBE_CALL(Name) ASCSIM_STUB(RefuseCubeUnit, Name, typename T = void, typename... U)
ASCSIM_CUBE_CALL(Fixpipe)
ASCSIM_CUBE_CALL(InitConstValue)
ASCSIM_CUBE_CALL(LoadData)
ASCSIM_CUBE_CALL(LoadDataWithTranspose)
ASCSIM_CUBE_CALL(Mmad)
ASCSIM_CUBE_CALL(SetFixpipeNz2ndFlag)
ASCSIM_CUBE_CALL(SetHF32Mode)
#undef ASCSIM_CUBE_CALL
ASCSIM_STUB(RefuseCubeUnit, Fixpipe, typename T, typename U, const FixpipeConfig& config)

template <typename T>
void Fill(const LocalTensor<T>& /*dst*/, const InitConstValueParams<PrimT<T>>& /*params*/) {
  ascsim::RefuseCubeUnit<T>();
}

template <TPosition pos, int32_t depth = 1, auto mask = 0>
using TSCM = TQueBind<pos, TPosition::TSCM, depth, mask>;

}  // namespace AscendC

// Rarer names, which no kernel would define for itself.
#define BroadCastVecToMM ASCSIM_STOP_CUBE
#define CreateCubeResGroup ASCSIM_STOP_CUBE
#define CubeResGroupHandle ASCSIM_STOP_CUBE
#define DataCopyCO12DstParams ASCSIM_STOP_CUBE
#define FixpipeParams ASCSIM_STOP_CUBE
#define FixpipeParamsM300 ASCSIM_STOP_CUBE
#define FmatrixMode ASCSIM_STOP_CUBE
#define IsResetLoad3dConfig ASCSIM_STOP_CUBE
#define KfcWorkspace ASCSIM_STOP_CUBE
#define LoadData2DParamsV2 ASCSIM_STOP_CUBE
#define LoadData3DParamsV1 ASCSIM_STOP_CUBE
#define LoadData3DParamsV2 ASCSIM_STOP_CUBE
#define LoadData3DParamsV2Pro ASCSIM_STOP_CUBE
#define LoadDataUnzip ASCSIM_STOP_CUBE
#define LoadDataWithSparse ASCSIM_STOP_CUBE
#define LoadImageToLocal ASCSIM_STOP_CUBE
#define LoadUnzipIndex ASCSIM_STOP_CUBE
#define MmadWithSparse ASCSIM_STOP_CUBE
#define SetAippFunctions ASCSIM_STOP_CUBE
#define SetFixPipeConfig ASCSIM_STOP_CUBE
#define SetFixpipePreQuantFlag ASCSIM_STOP_CUBE
#define SetHF32TransMode ASCSIM_STOP_CUBE
#define SetLoadDataBoundary ASCSIM_STOP_CUBE
#define SetLoadDataPaddingValue ASCSIM_STOP_CUBE
#define SetLoadDataRepeat ASCSIM_STOP_CUBE
