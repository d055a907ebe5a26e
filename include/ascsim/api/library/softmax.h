// SoftMax and its relatives. They choose their own pieces, so a tiling only gives a missing shape.
#pragma once

#include "ascsim/abi/library_tilings.h"
#include "ascsim/api/library/forms.h"

namespace AscendC {

// Not in the reference, but public kernels name it.
struct ReduceLastND {
  uint32_t originalSrcM, originalSrcK, srcM, srcK, dstM, dstK;
};

struct SoftMaxShapeInfo {
  uint32_t srcM = 0, srcK = 0, oriSrcM = 0, oriSrcK = 0;
};
struct SoftMaxParams {
  uint32_t srcM = 0, srcK = 0, oriSrcM = 0, oriSrcK = 0, loopCnt = 1, splitMeanCnt = 8;
  float alpha = 0.9375F;
};

enum class SoftmaxMode { SOFTMAX_NORMAL, SOFTMAX_OUTPUT_WITHOUT_BRC };
struct SoftmaxConfig {
  bool isCheckTiling = true;
  uint32_t oriSrcM = 0;
  uint32_t oriSrcK = 0;
  SoftmaxMode mode = SoftmaxMode::SOFTMAX_NORMAL;
};
inline constexpr SoftmaxConfig SOFTMAX_DEFAULT_CFG{};

constexpr SoftMaxTiling SoftMaxFlashV2TilingFunc(
    const SoftMaxShapeInfo& shapeInfo, uint32_t /*dataTypeSize1*/, uint32_t dataTypeSize2,
    uint32_t /*localWorkSpaceSize*/, bool /*isUpdate*/ = false, bool /*isBasicBlock*/ = false,
    bool /*isDataFormatNZ*/ = false, bool /*isFlashOutputBrc*/ = false) {
  return ascsim::library::SoftmaxTilingOf<SoftMaxTiling>(shapeInfo.srcM, shapeInfo.srcK,
                                                         dataTypeSize2);
}
// Not in the reference, but public kernels call it.
constexpr SoftMaxTiling SoftMaxFlashV2TilingFuncImpl(
    uint32_t srcM, uint32_t srcK, uint32_t /*dataTypeSize1*/, uint32_t dataTypeSize2,
    uint32_t /*localWorkSpaceSize*/, bool /*isUpdate*/ = false, bool /*isBasicBlock*/ = false,
    bool /*isDataFormatNZ*/ = false, bool /*isFlashOutputBrc*/ = false) {
  return ascsim::library::SoftmaxTilingOf<SoftMaxTiling>(srcM, srcK, dataTypeSize2);
}

}  // namespace AscendC

namespace ascsim::library {

// From the argument, or else the tensor's own shape, or else the tiling.
template <typename Tiling>
Matrix SoftmaxShape(const AscendC::ShapeInfo& own, const Tiling& tiling,
                    const AscendC::SoftMaxShapeInfo& given) {
  if (given.srcM != 0 && given.srcK != 0) return {given.srcM, given.srcK, given.oriSrcK};
  if (own.shapeDim == 0) return {tiling.srcM, tiling.srcK, tiling.srcK};
  const uint32_t columns = own.shape[own.shapeDim - 1];
  return {columns == 0 ? 0 : AscendC::GetShapeSize(own) / columns, columns,
          own.originalShapeDim == 0 ? columns : own.originalShape[own.originalShapeDim - 1]};
}

template <typename T, typename Tiling>
SoftmaxOperands SoftmaxOf(const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<T>& src,
                          const Tiling& tiling, const AscendC::SoftMaxShapeInfo& shape,
                          bool fractal) {
  SoftmaxOperands operands;
  operands.dst = Of(dst);
  operands.src = Of(src);
  operands.shape = SoftmaxShape(src.GetShapeInfo(), tiling, shape);
  operands.fractal = fractal;
  return operands;
}

// The tensors of the flash forms.
template <typename T, typename U>
void AddRunningValues(SoftmaxOperands& operands, const AscendC::LocalTensor<U>& sum,
                      const AscendC::LocalTensor<U>& max, const AscendC::LocalTensor<T>& rescale,
                      const AscendC::LocalTensor<U>& old_sum,
                      const AscendC::LocalTensor<U>& old_max, bool update) {
  operands.sum = Of(sum);
  operands.max = Of(max);
  operands.rescale = Of(rescale);
  operands.old_sum = Of(old_sum);
  operands.old_max = Of(old_max);
  operands.update = update;
}

}  // namespace ascsim::library

namespace AscendC {

// clang-format off
#define ASCSIM_SHAPE (, const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {})
#define ASCSIM_CONFIG const SoftmaxConfig& config = SOFTMAX_DEFAULT_CFG
#define ASCSIM_OPTIONS \
  bool isReuseSource = false, bool isBasicBlock = false, bool isDataFormatNZ = false, ASCSIM_CONFIG
#define ASCSIM_SUMS(Data, Sums)                                                           \
  const LocalTensor<Data>& dst, const LocalTensor<Sums>& sum, const LocalTensor<Sums>& max, \
  const LocalTensor<Data>& src
#define ASCSIM_RUNNING(Data, Sums) \
  const LocalTensor<Data>& expMax, const LocalTensor<Sums>& inSum, const LocalTensor<Sums>& inMax

#define ASCSIM_SOFTMAX_CALLS(Data, Sums)                                                           \
  ASCSIM_BOTH_FORMS(SoftMax, (typename T, ASCSIM_OPTIONS), (ASCSIM_SUMS(Data, Sums)),              \
                    ASCSIM_SHAPE,                                                                  \
                    auto operands = lib::SoftmaxOf(dst, src, tiling, shape, isDataFormatNZ);       \
                    operands.sum = lib::Of(sum);                                                   \
                    operands.max = lib::Of(max);                                                   \
                    lib::Softmax(caller, operands))                                                \
  ASCSIM_BOTH_FORMS(SimpleSoftMax, (typename T, ASCSIM_OPTIONS), (ASCSIM_SUMS(Data, Sums)),        \
                    ASCSIM_SHAPE,                                                                  \
                    auto operands = lib::SoftmaxOf(dst, src, tiling, shape, isDataFormatNZ);       \
                    operands.old_sum = lib::Of(sum);                                               \
                    operands.old_max = lib::Of(max);                                               \
                    operands.update = true;                                                        \
                    lib::Softmax(caller, operands))                                                \
  ASCSIM_BOTH_FORMS(SoftmaxFlash,                                                                  \
                    (typename T, bool isReuseSource = false, bool isBasicBlock = false),           \
                    (ASCSIM_SUMS(Data, Sums), ASCSIM_RUNNING(Data, Sums)),                         \
                    (, const SoftMaxTiling& tiling, bool isUpdate = false,                         \
                     const SoftMaxShapeInfo& shape = {}),                                          \
                    auto operands = lib::SoftmaxOf(dst, src, tiling, shape, false);                \
                    lib::AddRunningValues(operands, sum, max, expMax, inSum, inMax, isUpdate);     \
                    lib::Softmax(caller, operands))                                                \
  ASCSIM_BOTH_FORMS(SoftmaxFlashV2, (typename T, bool isUpdate = false, ASCSIM_OPTIONS),           \
                    (ASCSIM_SUMS(Data, Sums), ASCSIM_RUNNING(Data, Sums)), ASCSIM_SHAPE,           \
                    auto operands = lib::SoftmaxOf(dst, src, tiling, shape, isDataFormatNZ);       \
                    lib::AddRunningValues(operands, sum, max, expMax, inSum, inMax, isUpdate);     \
                    operands.packed = config.mode != SoftmaxMode::SOFTMAX_NORMAL;                  \
                    lib::Softmax(caller, operands))
ASCSIM_SOFTMAX_CALLS(T, T)
ASCSIM_SOFTMAX_CALLS(half, float)
#undef ASCSIM_SOFTMAX_CALLS

ASCSIM_BOTH_FORMS(SoftMax,
                  (typename T, bool isReuseSource = false, bool isBasicBlock = false, ASCSIM_CONFIG),
                  (const LocalTensor<T>& dst, const LocalTensor<T>& src), ASCSIM_SHAPE,
                  lib::Softmax(caller, lib::SoftmaxOf(dst, src, tiling, shape, false)))

// As the reference says, this does nothing in SOFTMAX_NORMAL.
ASCSIM_BOTH_FORMS(SoftmaxFlashV2, (typename T, bool isUpdate = false, ASCSIM_OPTIONS),
                  (const LocalTensor<T>& dst, const LocalTensor<T>& reduceMax,
                   const LocalTensor<T>& sum, const LocalTensor<T>& max, const LocalTensor<T>& src,
                   ASCSIM_RUNNING(T, T)),
                  ASCSIM_SHAPE,
                  auto operands = lib::SoftmaxOf(dst, src, tiling, shape, false);
                  lib::AddRunningValues(operands, sum, max, expMax, inSum, inMax, isUpdate);
                  operands.own_max = lib::Of(reduceMax);
                  operands.packed = true;
                  if (config.mode != SoftmaxMode::SOFTMAX_NORMAL) lib::Softmax(caller, operands))

ASCSIM_BOTH_FORMS(SoftmaxFlashV3, (typename T, typename U, bool isUpdate = false, ASCSIM_OPTIONS),
                  (const LocalTensor<T>& dst, const LocalTensor<U>& mean, const LocalTensor<U>& sum,
                   const LocalTensor<U>& max, const LocalTensor<T>& src,
                   const LocalTensor<T>& expMax, const LocalTensor<U>& inMean,
                   const LocalTensor<U>& inSum, const LocalTensor<U>& inMax),
                  (, const SoftMaxTiling& tiling, const SoftMaxParams& params),
                  auto operands = lib::SoftmaxOf(
                      dst, src, tiling, {params.srcM, params.srcK, params.oriSrcM, params.oriSrcK},
                      false);
                  lib::AddRunningValues(operands, sum, max, expMax, inSum, inMax, isUpdate);
                  operands.mean = lib::Of(mean);
                  operands.old_mean = lib::Of(inMean);
                  lib::ShiftedSoftmax(caller, operands, params.loopCnt, params.splitMeanCnt,
                                      params.alpha))

ASCSIM_SCRATCH_FORM(LogSoftMax, LogSoftMax,
                    (typename T, bool isReuseSource = false, bool isDataFormatNZ = false),
                    (ASCSIM_SUMS(T, T)),
                    (, const LogSoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {}),
                    auto operands = lib::SoftmaxOf(dst, src, tiling, shape, isDataFormatNZ);
                    operands.sum = lib::Of(sum);
                    operands.max = lib::Of(max);
                    lib::Softmax(caller, operands))

#define ASCSIM_GRADIENT (const LocalTensor<T>& dst, const LocalTensor<T>& grad, const LocalTensor<T>& src)
ASCSIM_BOTH_FORMS(SoftmaxGrad, (typename T, bool isReuseSource = false, bool isDataFormatNZ = false),
                  ASCSIM_GRADIENT,
                  (, const SoftMaxTiling& tiling, bool isFront = false,
                   const SoftMaxShapeInfo& shape = {}),
                  auto operands = lib::SoftmaxOf(dst, src, tiling, shape, isDataFormatNZ);
                  operands.gradient = lib::Of(grad);
                  lib::SoftmaxGradient(caller, operands, isFront))
ASCSIM_BOTH_FORMS(SoftmaxGradFront,
                  (typename T, bool isBasicBlock = false, bool isDataFormatNZ = false),
                  ASCSIM_GRADIENT, ASCSIM_SHAPE,
                  auto operands = lib::SoftmaxOf(dst, src, tiling, shape, isDataFormatNZ);
                  operands.gradient = lib::Of(grad);
                  lib::SoftmaxGradient(caller, operands, true))
#undef ASCSIM_GRADIENT
#undef ASCSIM_RUNNING
#undef ASCSIM_SUMS
#undef ASCSIM_OPTIONS
#undef ASCSIM_CONFIG
#undef ASCSIM_SHAPE
// clang-format on

template <typename T, typename U, bool isDataFormatNZ = false, uint8_t stepSizeMode = 0>
bool AdjustSoftMaxRes(const LocalTensor<T>& softMaxRes, const LocalTensor<U>& max, uint32_t from,
                      T to, const SoftMaxShapeInfo& shape, ascsim::Site site = {}) {
  namespace lib = ascsim::library;
  static_assert(lib::kHasLibrary<T>,
                "ascsim: AdjustSoftMaxRes is not supported on " ASCSIM_CHIP_LABEL);
  auto operands = lib::SoftmaxOf(softMaxRes, softMaxRes, SoftMaxTiling{}, shape, isDataFormatNZ);
  operands.max = lib::Of(max);
  operands.packed = stepSizeMode != 0;
  return lib::ReplaceRows({lib::Function::kAdjustSoftMaxRes, false, false, lib::kAbsent, site},
                          operands, from, to);
}

}  // namespace AscendC
