// The host functions that give the scratch of the library's calls. Valid C++11.
#pragma once

#include <cstdint>

#include "ascsim/abi/library_host.h"
#include "ascsim/abi/library_tilings.h"
#include "graph/tensor.h"
#include "tiling/platform/platform_ascendc.h"

namespace ascsim {
namespace library {

// The product of dimensions `first` to `end`, of those that the shape has.
inline uint32_t Product(const ge::Shape& shape, size_t first, size_t end) {
  uint64_t product = 1;
  for (size_t i = first; i < end && i < shape.GetDimNum(); ++i) product *= shape.GetDim(i);
  return static_cast<uint32_t>(product);
}
inline uint32_t RowsIn(const ge::Shape& shape) { return Product(shape, 0, shape.GetDimNum() - 1); }
inline uint32_t ColumnsIn(const ge::Shape& shape) {
  return Product(shape, shape.GetDimNum() - 1, shape.GetDimNum());
}
// For a shape [B, S, H], which may go on with H before padding.
inline uint32_t NormRowsIn(const ge::Shape& shape) {
  return shape.GetDimNum() > 3 ? Product(shape, 0, 2) : RowsIn(shape);
}
inline uint32_t NormColumnsIn(const ge::Shape& shape) {
  return shape.GetDimNum() > 3 ? Product(shape, 2, 3) : ColumnsIn(shape);
}

inline ScratchSizes Measure(Function function, const ge::Shape& shape, uint32_t element_bytes) {
  return MeasureScratch(function, element_bytes, RowsIn(shape), ColumnsIn(shape));
}
inline ScratchSizes MeasureNorm(Function function, const ge::Shape& shape, uint32_t element_bytes) {
  return MeasureScratch(function, element_bytes, NormRowsIn(shape), NormColumnsIn(shape));
}

inline bool Give(ScratchSizes sizes, uint32_t& most, uint32_t& least) {
  most = sizes.most;
  least = sizes.least;
  return true;
}

// The most scratch as a multiple of the source's bytes, and what comes on top.
inline void GiveFactor(Function function, uint32_t element_bytes, uint32_t& factor,
                       uint32_t& extra) {
  const uint32_t count = 1 << 16;
  const ScratchSizes sizes = MeasureScratch(function, element_bytes, 1, count);
  const uint32_t source_bytes = count * (element_bytes == 0 ? 1 : element_bytes);
  factor = (sizes.most + source_bytes - 1) / source_bytes;
  extra = MeasureScratch(function, element_bytes, 1, 1).least;
}

inline uint32_t SizeOf(ge::DataType type) {
  const int bytes = ge::GetSizeByDataType(type);
  return bytes < 1 || bytes > ge::kDataTypeSizeBitOffset ? 1 : bytes;
}

}  // namespace library
}  // namespace ascsim

namespace AscendC {

// These describe the 950's Sort, but programs for every chip pass them to GetSortMaxMinTmpSize.
enum class SortType { RADIX_SORT, MERGE_SORT };
struct SortConfig {
  SortType type = SortType::RADIX_SORT;
  bool isDescend = false, hasSrcIndex = false, hasDstIndex = false;
};

// clang-format off
#define ASCSIM_SIZES uint32_t& maxValue, uint32_t& minValue
#define ASCSIM_FACTORS uint32_t& maxLiveNodeCount, uint32_t& extraBuf
#define ASCSIM_PLATFORM const platform_ascendc::PlatformAscendC&
#define ASCSIM_SOURCE const ge::Shape& shape, uint32_t typeSize
#define ASCSIM_KIND(Kind) ::ascsim::library::Function::k##Kind
#define ASCSIM_OF_SOURCE(Kind) ::ascsim::library::Measure(ASCSIM_KIND(Kind), shape, typeSize)
#define ASCSIM_OF_NORM(Kind) ::ascsim::library::MeasureNorm(ASCSIM_KIND(Kind), shape, typeSize)
#define ASCSIM_OF_MATRIX(Kind, bytes, rows, columns) \
  ::ascsim::library::MeasureScratch(ASCSIM_KIND(Kind), bytes, rows, columns)
#define ASCSIM_NONE (::ascsim::library::ScratchSizes{0, 0})

// Each takes the sizes, and then the function's parameters. The unnamed ones change nothing here.
#define ASCSIM_GIVES(Name, sizes, ...) \
  inline bool Name(__VA_ARGS__) { return ::ascsim::library::Give(sizes, maxValue, minValue); }
#define ASCSIM_MAX_MIN(Name, sizes, ...) ASCSIM_GIVES(Get##Name##MaxMinTmpSize, sizes, __VA_ARGS__)
#define ASCSIM_MAX_AND_MIN(Name, sizes, ...)                                   \
  inline uint32_t Get##Name##MaxTmpSize(__VA_ARGS__) { return (sizes).most; } \
  inline uint32_t Get##Name##MinTmpSize(__VA_ARGS__) { return (sizes).least; }
#define ASCSIM_FACTOR(Name, Kind, bytes, ...)                                            \
  inline void Get##Name##TmpBufferFactorSize(__VA_ARGS__) {                              \
    ::ascsim::library::GiveFactor(ASCSIM_KIND(Kind), bytes, maxLiveNodeCount, extraBuf); \
  }

#define ASCSIM_NAMED(Name, Kind)                                                  \
  ASCSIM_MAX_MIN(Name, ASCSIM_OF_SOURCE(Kind), ASCSIM_SOURCE, bool, ASCSIM_SIZES) \
  ASCSIM_FACTOR(Name, Kind, typeSize, uint32_t typeSize, ASCSIM_FACTORS)
#define ASCSIM_CALL(Name) ASCSIM_NAMED(Name, Name)
ASCSIM_CALL(Acos) ASCSIM_CALL(Acosh) ASCSIM_CALL(Asin) ASCSIM_CALL(Asinh) ASCSIM_CALL(Atan)
ASCSIM_CALL(Atanh) ASCSIM_CALL(Axpy) ASCSIM_CALL(Ceil) ASCSIM_CALL(Cos) ASCSIM_CALL(Cosh)
ASCSIM_CALL(Digamma) ASCSIM_CALL(Erf) ASCSIM_CALL(Erfc) ASCSIM_CALL(Exp) ASCSIM_CALL(Floor)
ASCSIM_CALL(Fmod) ASCSIM_CALL(Frac) ASCSIM_CALL(GeGLU) ASCSIM_CALL(Lgamma) ASCSIM_CALL(Log)
ASCSIM_CALL(Log10) ASCSIM_CALL(Log2) ASCSIM_CALL(ReGlu) ASCSIM_CALL(ReduceXorSum)
ASCSIM_CALL(Sigmoid) ASCSIM_CALL(Sign) ASCSIM_CALL(Sin) ASCSIM_CALL(Sinh) ASCSIM_CALL(Tan)
ASCSIM_CALL(Tanh) ASCSIM_CALL(Trunc) ASCSIM_CALL(Xor) ASCSIM_NAMED(Clamp, ClampMin)
#undef ASCSIM_CALL
#undef ASCSIM_NAMED

ASCSIM_MAX_MIN(Round, ASCSIM_OF_SOURCE(Round), ASCSIM_PLATFORM, ASCSIM_SOURCE, bool, ASCSIM_SIZES)
ASCSIM_FACTOR(Round, Round, typeSize, ASCSIM_PLATFORM, uint32_t typeSize, ASCSIM_FACTORS)
ASCSIM_MAX_MIN(Power,
               ASCSIM_OF_MATRIX(Power, typeSize, 1,
                                base.GetShapeSize() > exponent.GetShapeSize()
                                    ? base.GetShapeSize() : exponent.GetShapeSize()),
               const ge::Shape& base, const ge::Shape& exponent, bool, uint32_t typeSize, bool,
               ASCSIM_SIZES)
ASCSIM_FACTOR(Power, Power, typeSize, bool, bool, bool, uint32_t typeSize, ASCSIM_FACTORS)
ASCSIM_MAX_MIN(CumSum, ASCSIM_OF_SOURCE(CumSum), ASCSIM_SOURCE, bool, bool, ASCSIM_SIZES)

ASCSIM_MAX_MIN(Gelu, ASCSIM_OF_SOURCE(FasterGeluV2), ASCSIM_SOURCE, ASCSIM_SIZES)
ASCSIM_MAX_AND_MIN(Gelu, ASCSIM_OF_SOURCE(FasterGeluV2), ASCSIM_SOURCE)
ASCSIM_MAX_MIN(SwiGLU, ASCSIM_OF_SOURCE(SwiGLU), ASCSIM_SOURCE, ASCSIM_SIZES, bool)
ASCSIM_FACTOR(SwiGLU, SwiGLU, typeSize, uint32_t typeSize, ASCSIM_FACTORS)
ASCSIM_GIVES(GetSiluTmpSize, ASCSIM_NONE, const ge::Shape&, uint32_t, bool, ASCSIM_SIZES)
ASCSIM_GIVES(GetSwishTmpSize, ASCSIM_NONE, const ge::Shape&, uint32_t, bool, ASCSIM_SIZES)

ASCSIM_MAX_AND_MIN(SoftMax, ASCSIM_OF_SOURCE(SoftMax), ASCSIM_SOURCE, bool)
ASCSIM_MAX_AND_MIN(LogSoftMax, ASCSIM_OF_SOURCE(LogSoftMax), ASCSIM_SOURCE, bool)
ASCSIM_MAX_AND_MIN(SoftMaxGrad, ASCSIM_OF_SOURCE(SoftmaxGrad), ASCSIM_SOURCE, bool, bool)
ASCSIM_MAX_AND_MIN(SoftMaxFlash, ASCSIM_OF_SOURCE(SoftmaxFlash), ASCSIM_SOURCE, bool, bool)
ASCSIM_MAX_AND_MIN(SoftMaxFlashV2, ASCSIM_OF_SOURCE(SoftmaxFlashV2), ASCSIM_SOURCE, uint32_t, bool,
                   bool = false, bool = false)
ASCSIM_MAX_MIN(SoftMaxFlashV3, ASCSIM_OF_SOURCE(SoftmaxFlashV3), ASCSIM_SOURCE, uint32_t,
               ASCSIM_SIZES, bool, bool = false)

ASCSIM_MAX_MIN(LayerNorm, ASCSIM_OF_NORM(LayerNorm), ASCSIM_SOURCE, bool, ASCSIM_SIZES)
ASCSIM_MAX_MIN(LayerNorm, ASCSIM_OF_SOURCE(LayerNorm), ASCSIM_SOURCE, bool, bool, bool, ASCSIM_SIZES)
ASCSIM_MAX_MIN(LayerNormGrad, ASCSIM_OF_NORM(LayerNormGrad), ASCSIM_SOURCE, bool, ASCSIM_SIZES)
ASCSIM_MAX_MIN(LayerNormGradBeta, ASCSIM_OF_NORM(LayerNormGradBeta), ASCSIM_SOURCE, bool,
               ASCSIM_SIZES)
ASCSIM_MAX_MIN(RmsNorm, ASCSIM_OF_NORM(RmsNorm), ASCSIM_SOURCE, ASCSIM_SIZES, bool = false)
ASCSIM_MAX_MIN(DeepNorm, ASCSIM_OF_NORM(DeepNorm), ASCSIM_SOURCE, bool, bool, ASCSIM_SIZES)
ASCSIM_MAX_MIN(BatchNorm, ASCSIM_OF_SOURCE(BatchNorm), const ge::Shape& shape, const ge::Shape&,
               uint32_t typeSize, bool, ASCSIM_SIZES, bool = false)
ASCSIM_MAX_MIN(GroupNorm, ASCSIM_OF_SOURCE(GroupNorm), ASCSIM_SOURCE, bool, uint32_t, ASCSIM_SIZES)
ASCSIM_MAX_MIN(Normalize, ASCSIM_OF_SOURCE(Normalize), const ge::Shape& shape, uint32_t,
               uint32_t typeSize, bool, bool, bool, ASCSIM_SIZES)
ASCSIM_MAX_MIN(WelfordUpdate, ASCSIM_OF_SOURCE(WelfordUpdate), ASCSIM_SOURCE, uint32_t, bool, bool,
               ASCSIM_SIZES)
ASCSIM_MAX_MIN(WelfordFinalize, ASCSIM_OF_SOURCE(WelfordFinalize), ASCSIM_SOURCE, bool, ASCSIM_SIZES)

ASCSIM_MAX_MIN(Sum, ASCSIM_OF_MATRIX(Sum, typeSize, 1, n), uint32_t n, uint32_t typeSize, bool,
               ASCSIM_SIZES)
ASCSIM_MAX_MIN(Mean, ASCSIM_OF_MATRIX(Mean, accSize > typeSize ? typeSize : 4, 1, n), uint32_t n,
               uint32_t typeSize, uint32_t accSize, bool, ASCSIM_SIZES)
ASCSIM_FACTOR(Mean, Mean, typeSize, uint32_t typeSize, ASCSIM_FACTORS)
#define ASCSIM_CALL(Name)                                                                     \
  ASCSIM_MAX_MIN(Name,                                                                        \
                 ::ascsim::library::Measure(ASCSIM_KIND(Name), shape,                         \
                                            ::ascsim::library::SizeOf(type)),                 \
                 const ge::Shape& shape, ge::DataType type, ReducePattern, bool, bool, ASCSIM_SIZES)
ASCSIM_CALL(ReduceAll) ASCSIM_CALL(ReduceAny) ASCSIM_CALL(ReduceMax) ASCSIM_CALL(ReduceMean)
ASCSIM_CALL(ReduceMin) ASCSIM_CALL(ReduceProd) ASCSIM_CALL(ReduceSum)
#undef ASCSIM_CALL

ASCSIM_MAX_MIN(Arange, ASCSIM_NONE, ASCSIM_SIZES)
ASCSIM_MAX_MIN(ArithProgression, ASCSIM_NONE, ASCSIM_SIZES)
ASCSIM_MAX_MIN(BroadCast, ASCSIM_OF_SOURCE(Broadcast), ASCSIM_PLATFORM, const ge::Shape&,
               ASCSIM_SOURCE, bool, ASCSIM_SIZES)
ASCSIM_MAX_MIN(Pad, ASCSIM_OF_SOURCE(Pad), ASCSIM_SOURCE, ASCSIM_SIZES)
ASCSIM_MAX_MIN(UnPad, ASCSIM_OF_SOURCE(UnPad), ASCSIM_PLATFORM, ASCSIM_SOURCE, ASCSIM_SIZES)
ASCSIM_MAX_MIN(Transpose, ASCSIM_OF_MATRIX(Transpose, typeSize, 1, 1), const ge::Shape&,
               uint32_t typeSize, uint32_t, ASCSIM_SIZES)
ASCSIM_MAX_MIN(ConfusionTranspose, ASCSIM_OF_MATRIX(Transpose, typeSize, 1, 1), const ge::Shape&,
               uint32_t typeSize, uint32_t, ASCSIM_SIZES)
ASCSIM_MAX_MIN(TransData, ASCSIM_OF_MATRIX(TransData, 2, 1, 1), ASCSIM_PLATFORM, const ge::Shape&,
               const ge::Shape&, ge::DataType, const TransDataConfig&, ASCSIM_SIZES)

inline uint32_t GetConcatTmpSize(ASCSIM_PLATFORM, uint32_t, uint32_t) { return 0; }
inline uint32_t GetSortTmpSize(ASCSIM_PLATFORM, uint32_t elemCount, uint32_t typeSize) {
  return ASCSIM_OF_MATRIX(Sort, typeSize, 1, elemCount).least;
}
ASCSIM_MAX_MIN(Sort, ASCSIM_OF_MATRIX(Sort, 4, 1, shape.GetShapeSize()), const ge::Shape& shape,
               ge::DataType, ge::DataType, bool, const SortConfig&, ASCSIM_SIZES)
ASCSIM_MAX_MIN(TopK, ASCSIM_OF_MATRIX(TopK, typeSize, outter, inner), ASCSIM_PLATFORM, int32_t inner,
               int32_t outter, bool, bool, TopKMode, bool, uint32_t typeSize, ASCSIM_SIZES)

ASCSIM_MAX_MIN(AscendQuant, ASCSIM_OF_SOURCE(AscendQuant), ASCSIM_SOURCE, ASCSIM_SIZES)
ASCSIM_FACTOR(AscendQuant, AscendQuant, 2, ASCSIM_FACTORS)
ASCSIM_MAX_MIN(AscendDequant, ASCSIM_OF_SOURCE(AscendDequant), ASCSIM_SOURCE, ASCSIM_SIZES)
ASCSIM_FACTOR(AscendDequant, AscendDequant, 4, const ge::Shape&, ASCSIM_FACTORS)
#define ASCSIM_SHAPES const ge::Shape& shape, const ge::Shape&, bool, ge::DataType, ge::DataType
#define ASCSIM_OF_BYTES ::ascsim::library::Measure(ASCSIM_KIND(AscendAntiQuant), shape, 1)
ASCSIM_MAX_MIN(AscendAntiQuant, ASCSIM_OF_BYTES, ASCSIM_SHAPES, ASCSIM_SIZES)
ASCSIM_MAX_AND_MIN(AscendAntiQuant, ASCSIM_OF_BYTES, ASCSIM_SHAPES)
ASCSIM_FACTOR(AscendAntiQuant, AscendAntiQuant, 1, const ge::Shape&, const ge::Shape&, bool,
              ge::DataType, ge::DataType, ASCSIM_FACTORS)
#undef ASCSIM_OF_BYTES
#undef ASCSIM_SHAPES

ASCSIM_MAX_MIN(DropOut, ASCSIM_OF_NORM(DropOut), ASCSIM_SOURCE, bool, ASCSIM_SIZES)
ASCSIM_MAX_AND_MIN(DropOut, ASCSIM_OF_NORM(DropOut), ASCSIM_SOURCE, bool)
#define ASCSIM_SHAPES const ge::Shape&, const ge::Shape&, uint32_t, ASCSIM_SOURCE, bool
#define ASCSIM_CALL(Name)                                                     \
  ASCSIM_MAX_MIN(Name, ASCSIM_OF_SOURCE(Select), ASCSIM_SHAPES, ASCSIM_SIZES) \
  ASCSIM_MAX_AND_MIN(Name, ASCSIM_OF_SOURCE(Select), ASCSIM_SHAPES)
ASCSIM_CALL(Select) ASCSIM_CALL(SelectWithBytesMask)
#undef ASCSIM_CALL
#undef ASCSIM_SHAPES

#undef ASCSIM_FACTOR
#undef ASCSIM_MAX_AND_MIN
#undef ASCSIM_MAX_MIN
#undef ASCSIM_GIVES
#undef ASCSIM_NONE
#undef ASCSIM_OF_MATRIX
#undef ASCSIM_OF_NORM
#undef ASCSIM_OF_SOURCE
#undef ASCSIM_KIND
#undef ASCSIM_SOURCE
#undef ASCSIM_PLATFORM
#undef ASCSIM_FACTORS
#undef ASCSIM_SIZES
// clang-format on

}  // namespace AscendC
