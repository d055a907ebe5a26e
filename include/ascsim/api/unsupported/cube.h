// The best-known names of the cube unit's basic API. See refusal.h.
#pragma once

#include <cstdint>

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

struct LoadData2DParams {
  ascsim::Anything startIndex{}, repeatTimes{}, srcStride{}, sid{}, dstGap{}, ifTranspose{},
      addrMode{};
};
using LoadData2dParams = LoadData2DParams;
struct LoadData2dTransposeParams {
  ascsim::Anything startIndex{}, repeatTimes{}, srcStride{}, dstGap{}, dstFracGap{}, addrMode{};
};
struct MmadParams {
  ascsim::Anything m{}, n{}, k{}, unitFlag{}, cmatrixSource{}, cmatrixInitVal{}, isBias{},
      fmOffset{}, kDirectionAlign{};
};
struct FixpipeParamsV220 {
  ascsim::Anything nSize{}, mSize{}, srcStride{}, dstStride{}, reluEn{}, quantPre{}, deqScalar{},
      ndNum{}, srcNdStride{}, dstNdStride{}, unitFlag{}, isChannelSplit{};
};
template <typename T>
struct InitConstValueParams {
  ascsim::Anything repeatTimes{}, blockNum{}, dstGap{}, initValue{};
};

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

}  // namespace AscendC

// Rarer names, which no kernel would define for itself.
#define DataCopyCO12DstParams ASCSIM_STOP_CUBE
#define LoadData2DParamsV2 ASCSIM_STOP_CUBE
#define LoadData3DParamsV1 ASCSIM_STOP_CUBE
#define LoadData3DParamsV2 ASCSIM_STOP_CUBE
#define LoadData3DParamsV2Pro ASCSIM_STOP_CUBE
#define MmadWithSparse ASCSIM_STOP_CUBE
