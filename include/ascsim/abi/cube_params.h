// The parameters of the cube unit's calls. docs/cube.md gives their units.
#pragma once

#include <cstdint>

#include "ascsim/abi/guard.h"

enum QuantMode_t {
  NoQuant,
  F322F16,
  F322BF16,
  DEQF16,
  VDEQF16,
  QF322B8_PRE,
  VQF322B8_PRE,
  REQ8,
  VREQ8,
  // Only the 950 has these. Kernels for several chips name them.
  QF322F16_PRE,
  VQF322F16_PRE,
  QF322BF16_PRE,
  VQF322BF16_PRE,
  QF322F32_PRE,
  VQF322F32_PRE,
  QS322BF16_PRE,
  VQS322BF16_PRE
};

namespace AscendC {

using ::QuantMode_t;

struct LoadData2DParams {
  LoadData2DParams() = default;
  constexpr LoadData2DParams(uint16_t start, uint8_t repeats, uint16_t stride, uint8_t sidIn,
                             uint16_t gap, bool transpose, uint8_t mode)
      : startIndex(start),
        repeatTimes(repeats),
        srcStride(stride),
        sid(sidIn),
        dstGap(gap),
        ifTranspose(transpose),
        addrMode(mode) {}

  uint16_t startIndex = 0;
  uint8_t repeatTimes = 0;
  uint16_t srcStride = 0;
  uint8_t sid = 0;
  uint16_t dstGap = 0;
  bool ifTranspose = false;
  uint8_t addrMode = 0;
};
using LoadData2dParams = LoadData2DParams;

struct LoadData2dTransposeParams {
  LoadData2dTransposeParams() = default;
  constexpr LoadData2dTransposeParams(uint16_t start, uint8_t repeats, uint16_t stride,
                                      uint16_t gap, uint16_t fractalGap, uint8_t mode = 0)
      : startIndex(start),
        repeatTimes(repeats),
        srcStride(stride),
        dstGap(gap),
        dstFracGap(fractalGap),
        addrMode(mode) {}

  uint16_t startIndex = 0;
  uint8_t repeatTimes = 0;
  uint16_t srcStride = 0;
  uint16_t dstGap = 0;
  uint16_t dstFracGap = 0;
  uint8_t addrMode = 0;
};

struct LoadData3DParamsV2Pro {
  LoadData3DParamsV2Pro() = default;
  constexpr LoadData3DParamsV2Pro(uint16_t channels, bool transpose, bool smallK, bool wideFilter,
                                  bool tallFilter, bool rightMatrix, uint64_t window,
                                  uint64_t filter)
      : channelSize(channels),
        enTranspose(transpose),
        enSmallK(smallK),
        filterSizeW(wideFilter),
        filterSizeH(tallFilter),
        fMatrixCtrl(rightMatrix),
        extConfig(window),
        filterConfig(filter) {}

  uint16_t channelSize = 0;
  bool enTranspose = false;
  bool enSmallK = false;
  bool filterSizeW = false;
  bool filterSizeH = false;
  bool fMatrixCtrl = false;
  uint64_t extConfig = 0;                  // From the low end: kExtension, mExtension, both starts.
  uint64_t filterConfig = 0x010101010101;  // Strides, sizes and dilations, each as W and then H.
};

struct LoadDataRepeatParam {
  LoadDataRepeatParam() = default;
  constexpr LoadDataRepeatParam(uint16_t stride, uint8_t repeats, uint8_t mode)
      : repeatStride(stride), repeatTime(repeats), repeatMode(mode) {}

  uint16_t repeatStride = 0;
  uint8_t repeatTime = 1;
  uint8_t repeatMode = 0;
};

struct MmadParams {
  MmadParams() = default;
  constexpr MmadParams(uint16_t mIn, uint16_t nIn, uint16_t kIn, bool accumulate, int32_t offset,
                       bool sparse, bool winogradA, bool winogradB)
      : m(mIn),
        n(nIn),
        k(kIn),
        isBias(accumulate),
        fmOffset(offset),
        enSsparse(sparse),
        enWinogradA(winogradA),
        enWinogradB(winogradB) {}
  constexpr MmadParams(uint16_t mIn, uint16_t nIn, uint16_t kIn, uint8_t flag, bool fromBias,
                       bool fromZero)
      : m(mIn), n(nIn), k(kIn), unitFlag(flag), cmatrixSource(fromBias), cmatrixInitVal(fromZero) {}

  uint16_t m = 0;
  uint16_t n = 0;
  uint16_t k = 0;
  bool isBias = false;
  int32_t fmOffset = 0;
  bool enSsparse = false;
  bool enWinogradA = false;
  bool enWinogradB = false;
  uint8_t unitFlag = 0;
  bool kDirectionAlign = false;
  bool cmatrixSource = false;
  bool cmatrixInitVal = true;
};

struct FixpipeParamsV220 {
  FixpipeParamsV220() = default;
  constexpr FixpipeParamsV220(uint16_t n, uint16_t m, uint16_t srcStrideIn, uint32_t dstStrideIn,
                              bool relu, QuantMode_t mode = NoQuant, uint64_t scale = 0,
                              uint16_t matrices = 1, uint16_t srcMatrixStride = 0,
                              uint16_t dstMatrixStride = 0, uint8_t flag = 0)
      : nSize(n),
        mSize(m),
        srcStride(srcStrideIn),
        dstStride(dstStrideIn),
        quantPre(mode),
        deqScalar(scale),
        ndNum(matrices),
        srcNdStride(srcMatrixStride),
        dstNdStride(dstMatrixStride),
        reluEn(relu),
        unitFlag(flag) {}

  uint16_t nSize = 0;
  uint16_t mSize = 0;
  uint16_t srcStride = 0;
  uint32_t dstStride = 0;
  QuantMode_t quantPre = NoQuant;
  uint64_t deqScalar = 0;
  uint16_t ndNum = 1;
  uint16_t srcNdStride = 0;
  uint16_t dstNdStride = 0;
  bool reluEn = false;
  uint8_t unitFlag = 0;
  bool isChannelSplit = false;
};

struct DataCopyCO12DstParams {
  DataCopyCO12DstParams() = default;
  constexpr DataCopyCO12DstParams(uint16_t n, uint16_t m, uint32_t dstStrideIn,
                                  uint16_t srcStrideIn, QuantMode_t mode, uint8_t relu, bool split,
                                  bool rowMajor)
      : nSize(n),
        mSize(m),
        dstStride(dstStrideIn),
        srcStride(srcStrideIn),
        quantPre(mode),
        reluPre(relu),
        channelSplit(split),
        nz2ndEn(rowMajor) {}

  uint8_t sid = 0;
  uint16_t nSize = 0;
  uint16_t mSize = 0;
  uint32_t dstStride = 0;
  uint16_t srcStride = 0;
  uint8_t unitFlag = 0;
  QuantMode_t quantPre = NoQuant;
  uint8_t reluPre = 0;
  bool channelSplit = false;
  bool nz2ndEn = false;
};

}  // namespace AscendC

namespace ascsim {
ASCSIM_GUARD_SIZES(CubeParams, AscendC::LoadData2DParams, AscendC::LoadData2dTransposeParams,
                   AscendC::LoadData3DParamsV2Pro, AscendC::LoadDataRepeatParam,
                   AscendC::MmadParams, AscendC::FixpipeParamsV220, AscendC::DataCopyCO12DstParams);
}  // namespace ascsim
