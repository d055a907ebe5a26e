// The library's conversions between integers and floating point.
#pragma once

#include "ascsim/api/library/forms.h"

namespace AscendC {

// Constants that repeat the call's arguments.
struct AscendQuantConfig {
  uint32_t calcCount = 0, offsetCount = 0, scaleCount = 0, workLocalSize = 0;
};
inline constexpr AscendQuantConfig ASCEND_QUANT_DEFAULT_CFG{};

enum class DeQuantMode : uint8_t { DEQUANT_WITH_SINGLE_ROW, DEQUANT_WITH_MULTI_ROW };
struct DequantParams {
  uint32_t m, n, calCount;
};

struct AntiQuantShapeInfo {
  uint32_t offsetHeight = 0, offsetWidth = 0, scaleHeight = 0, scaleWidth = 0;
};

}  // namespace AscendC

namespace ascsim::library {

template <typename T>
Argument FirstOf(const AscendC::LocalTensor<T>& tensor, uint32_t count) {
  return {{tensor.view(), kDTypeOf<T>, count}, 0, true};
}

inline Matrix GroupsOf(const AscendC::ShapeInfo& own, const AscendC::AntiQuantShapeInfo& given) {
  if (given.scaleHeight == 0 || given.scaleWidth == 0) return {own.shape[0], own.shape[1], 0};
  return {given.scaleHeight, given.scaleWidth, 0};
}

}  // namespace ascsim::library

namespace AscendC {

// clang-format off
#define ASCSIM_QUANT(Rest, scale, offset, count)                                                  \
  ASCSIM_BOTH_FORMS(AscendQuant,                                                                  \
                    (typename T, bool isReuseSource = false,                                      \
                     const AscendQuantConfig& config = ASCEND_QUANT_DEFAULT_CFG),                 \
                    (const LocalTensor<int8_t>& dst, const LocalTensor<T>& src), Rest,            \
                    lib::Quantize(caller, lib::Of(dst), lib::Of(src), scale, offset,              \
                                  config.calcCount != 0 ? config.calcCount : count))
ASCSIM_QUANT((, float scale, float offset, uint32_t calCount),
             lib::ArgumentOf(scale), lib::ArgumentOf(offset), calCount)
ASCSIM_QUANT((, float scale, float offset),
             lib::ArgumentOf(scale), lib::ArgumentOf(offset), src.GetSize())
ASCSIM_QUANT((, const LocalTensor<T>& scale, T offset, uint32_t scaleCount, uint32_t calCount),
             lib::FirstOf(scale, scaleCount), lib::ArgumentOf(offset), calCount)
ASCSIM_QUANT((, const LocalTensor<T>& scale, T offset),
             lib::ArgumentOf(scale), lib::ArgumentOf(offset), src.GetSize())
ASCSIM_QUANT((, const LocalTensor<T>& scale, const LocalTensor<T>& offset, uint32_t scaleCount,
              uint32_t offsetCount, uint32_t calCount),
             lib::FirstOf(scale, scaleCount), lib::FirstOf(offset, offsetCount), calCount)
ASCSIM_QUANT((, const LocalTensor<T>& scale, const LocalTensor<T>& offset),
             lib::ArgumentOf(scale), lib::ArgumentOf(offset), src.GetSize())
#undef ASCSIM_QUANT

#define ASCSIM_DEQUANT(Scale, Rest, ...)                                                          \
  ASCSIM_BOTH_FORMS(AscendDequant,                                                                \
                    (typename T, typename U,                                                      \
                     DeQuantMode mode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW),                    \
                    (const LocalTensor<T>& dst, const LocalTensor<int32_t>& src, Scale scale),    \
                    Rest,                                                                         \
                    lib::Dequantize(caller, lib::Of(dst), lib::Of(src), lib::ArgumentOf(scale),   \
                                    __VA_ARGS__, mode == DeQuantMode::DEQUANT_WITH_SINGLE_ROW))
ASCSIM_DEQUANT(const LocalTensor<U>&, (, DequantParams params), {params.m, params.n, params.calCount})
ASCSIM_DEQUANT(U, (, DequantParams params), {params.m, params.n, params.calCount})
ASCSIM_DEQUANT(const LocalTensor<U>&, (, uint32_t calCount), {1, src.GetSize(), calCount})
ASCSIM_DEQUANT(const LocalTensor<U>&, (), {1, src.GetSize(), scale.GetSize()})
#undef ASCSIM_DEQUANT

#define ASCSIM_ANTIQUANT(Factors, offset, groups)                                                 \
  ASCSIM_BOTH_FORMS(AscendAntiQuant, (typename T, typename U, bool isTranspose),                  \
                    (const LocalTensor<U>& dst, const LocalTensor<T>& src, ASCSIM_UNPACK Factors), \
                    (, uint32_t k, [[maybe_unused]] const AntiQuantShapeInfo& shape = {}),        \
                    lib::Antiquantize(caller, lib::Of(dst), lib::Of(src), lib::ArgumentOf(scale), \
                                      offset, groups, k, isTranspose))
ASCSIM_ANTIQUANT((const LocalTensor<U>& offset, const LocalTensor<U>& scale),
                 lib::ArgumentOf(offset),
                 lib::GroupsOf(scale.GetShapeInfo().shapeDim != 0 ? scale.GetShapeInfo()
                                                                  : offset.GetShapeInfo(), shape))
ASCSIM_ANTIQUANT((const LocalTensor<U>& scale), lib::kNoArgument,
                 lib::GroupsOf(scale.GetShapeInfo(), shape))
ASCSIM_ANTIQUANT((U offset, U scale), lib::ArgumentOf(offset), {})
ASCSIM_ANTIQUANT((U scale), lib::kNoArgument, {})
#undef ASCSIM_ANTIQUANT
// clang-format on

}  // namespace AscendC
