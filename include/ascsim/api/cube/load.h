// The calls that fill L1, L0A, L0B and the bias table.
#pragma once

#include <cstdint>

#include "ascsim/api/copy.h"
#include "ascsim/api/cube/support.h"

namespace AscendC {

inline constexpr int32_t PAD_SIZE = 4;

enum class FmatrixMode : uint8_t { FMATRIX_LEFT, FMATRIX_RIGHT };

struct IsResetLoad3dConfig {
  bool isSetFMatrix = true;
  bool isSetPadding = true;
};
inline constexpr IsResetLoad3dConfig IS_RESER_LOAD3D_DEFAULT_CONFIG;

template <typename T>
struct LoadData3DParamsV2 {
  LoadData3DParamsV2() = default;
  LoadData3DParamsV2(const uint8_t padding[PAD_SIZE], uint16_t height, uint16_t width,
                     uint16_t channels, uint16_t kSize, uint16_t mSize, uint16_t kStart,
                     uint16_t mStart, uint8_t stepW, uint8_t stepH, uint8_t sizeW, uint8_t sizeH,
                     uint8_t dilationW, uint8_t dilationH, bool transpose, bool smallK, T filler,
                     bool wideFilter = false, bool tallFilter = false, bool rightMatrix = false)
      : padList{padding[0], padding[1], padding[2], padding[3]},
        l1H(height),
        l1W(width),
        channelSize(channels),
        kExtension(kSize),
        mExtension(mSize),
        kStartPt(kStart),
        mStartPt(mStart),
        strideW(stepW),
        strideH(stepH),
        filterW(sizeW),
        filterH(sizeH),
        dilationFilterW(dilationW),
        dilationFilterH(dilationH),
        enTranspose(transpose),
        enSmallK(smallK),
        padValue(filler),
        filterSizeW(wideFilter),
        filterSizeH(tallFilter),
        fMatrixCtrl(rightMatrix) {}

  uint8_t padList[PAD_SIZE] = {};
  uint16_t l1H = 0;
  uint16_t l1W = 0;
  uint16_t channelSize = 0;
  uint16_t kExtension = 0;
  uint16_t mExtension = 0;
  uint16_t kStartPt = 0;
  uint16_t mStartPt = 0;
  uint8_t strideW = 1;
  uint8_t strideH = 1;
  uint8_t filterW = 1;
  uint8_t filterH = 1;
  uint8_t dilationFilterW = 1;
  uint8_t dilationFilterH = 1;
  bool enTranspose = false;
  bool enSmallK = false;
  T padValue{};
  bool filterSizeW = false;
  bool filterSizeH = false;
  bool fMatrixCtrl = false;
};

template <typename T>
struct InitConstValueParams {
  InitConstValueParams() = default;
  constexpr InitConstValueParams(uint16_t repeats, uint16_t blocks, uint16_t gap, T value)
      : repeatTimes(repeats), blockNum(blocks), dstGap(gap), initValue(value) {}

  uint16_t repeatTimes = 0;
  uint16_t blockNum = 0;
  uint16_t dstGap = 0;
  T initValue{};
};

inline void SetFmatrix(uint16_t l1H, uint16_t l1W, const uint8_t padList[PAD_SIZE],
                       const FmatrixMode& fmatrixMode) {
  ascsim::CubeSettings().images[fmatrixMode == FmatrixMode::FMATRIX_RIGHT] = {
      l1H, l1W, {padList[0], padList[1], padList[2], padList[3]}};
}
// What SetFmatrix calls in the vendor's headers, where CATLASS has found it.
inline void Load3DSetFMatrixCal(uint16_t l1H, uint16_t l1W, const uint8_t padList[PAD_SIZE]) {
  SetFmatrix(l1H, l1W, padList, FmatrixMode::FMATRIX_LEFT);
}
template <typename T>
void SetLoadDataPaddingValue(T padValue) {
  ascsim::CubeSettings().image_filler = ascsim::ScalarBits(padValue);
}
inline void SetLoadDataRepeat(const LoadDataRepeatParam& repeatParams) {
  ascsim::CubeSettings().image_repeat = repeatParams;
}
inline void SetLoadDataBoundary(uint32_t boundaryValue) {
  ascsim::CubeSettings().l1_boundary = boundaryValue;
}

#define ASCSIM_LOAD_2D(Source)                                                                   \
  template <typename T>                                                                          \
  void LoadData(const LocalTensor<T>& dst, const Source<T>& src, const LoadData2DParams& params, \
                ascsim::Site site = {}) {                                                        \
    ascsim::RequireCube<ascsim::Op::kLoadData, T>();                                             \
    ascsim::LoadFractals({dst.view(), ascsim::kDTypeOf<T>}, src.view(), params, site);           \
  }
ASCSIM_LOAD_2D(LocalTensor)
ASCSIM_LOAD_2D(GlobalTensor)
#undef ASCSIM_LOAD_2D

template <typename T>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src,
              const LoadData3DParamsV2Pro& params, ascsim::Site site = {}) {
  ascsim::RequireCube<ascsim::Op::kLoadData3D, T>();
  ascsim::LoadImage({dst.view(), ascsim::kDTypeOf<T>}, src.view(), params, site);
}

template <typename T, const IsResetLoad3dConfig& config = IS_RESER_LOAD3D_DEFAULT_CONFIG,
          typename U = PrimT<T>>
void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData3DParamsV2<U>& p,
              ascsim::Site site = {}) {
  static_assert(std::is_same_v<U, PrimT<T>>, "padValue must have the type of the tensors");
  if (config.isSetFMatrix) SetFmatrix(p.l1H, p.l1W, p.padList, FmatrixMode::FMATRIX_LEFT);
  if (config.isSetPadding) SetLoadDataPaddingValue(p.padValue);
  const uint16_t window[] = {p.kExtension, p.mExtension, p.kStartPt, p.mStartPt};
  const uint8_t filter[8] = {p.strideW, p.strideH,         p.filterW,
                             p.filterH, p.dilationFilterW, p.dilationFilterH};
  LoadData(
      dst, src,
      LoadData3DParamsV2Pro(p.channelSize, p.enTranspose, p.enSmallK, p.filterSizeW, p.filterSizeH,
                            p.fMatrixCtrl, ascsim::ScalarBits(window), ascsim::ScalarBits(filter)),
      site);
}

// What LoadData calls in the vendor's headers, where its convolutions have found it.
template <typename T, const IsResetLoad3dConfig& config = IS_RESER_LOAD3D_DEFAULT_CONFIG>
void LoadDataImpl(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                  const LoadData3DParamsV2<T>& params, ascsim::Site site = {}) {
  LoadData<T, config>(dst, src, params, site);
}

template <typename T>
void LoadDataWithTranspose(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                           const LoadData2dTransposeParams& params, ascsim::Site site = {}) {
  ascsim::RequireCube<ascsim::Op::kLoadDataWithTranspose, T>();
  ascsim::LoadTransposed({dst.view(), ascsim::kDTypeOf<T>}, src.view(), params, site);
}

template <typename T = int8_t, typename U = uint8_t>
void LoadDataWithSparse(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                        const LocalTensor<U>& idx, const LoadData2DParams& params,
                        ascsim::Site site = {}) {
  ascsim::RequireCube<ascsim::Op::kLoadDataWithSparse, T>();
  static_assert(std::is_same_v<PrimT<U>, uint8_t>, "the indices of a sparse matrix are uint8_t");
  ascsim::LoadSparse(dst.view(), src.view(), idx.view(), params, site);
}

template <typename T, typename U = PrimT<T>>
void Fill(const LocalTensor<T>& dst, const InitConstValueParams<U>& params,
          ascsim::Site site = {}) {
  ascsim::RequireCube<ascsim::Op::kFill, T>();
  static_assert(std::is_same_v<U, PrimT<T>>, "initValue must have the type of the tensor");
  ascsim::FillCubeMemory(
      {dst.view(), ascsim::kDTypeOf<T>},
      {params.repeatTimes, params.blockNum, params.dstGap, ascsim::ScalarBits(params.initValue)},
      site);
}
// The older spelling.
template <typename T, typename U = PrimT<T>>
void InitConstValue(const LocalTensor<T>& dst, const InitConstValueParams<U>& params,
                    ascsim::Site site = {}) {
  Fill(dst, params, site);
}

template <typename T, typename U,
          std::enable_if_t<ascsim::kDTypeOf<T> == ascsim::DType::kFloat &&
                               ascsim::kDTypeOf<U> == ascsim::DType::kHalf,
                           int> = 0>
void DataCopy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const DataCopyParams& params,
              ascsim::Site site = {}) {
  ascsim::RequireCube<ascsim::Op::kDataCopyToBias, U>();
  ascsim::WidenToBiasTable(dst.view(), src.view(), params.blockCount, params.blockLen,
                           params.srcStride, params.dstStride, site);
}

}  // namespace AscendC
