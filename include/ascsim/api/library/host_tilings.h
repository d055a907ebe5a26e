// The host functions that fill in the library's tilings. The calls choose their own pieces, so only
// the shape is set, and the fields about the vendor's scratch stay 0. Valid C++11.
#pragma once

#include <cstring>
#include <stdexcept>

#include "ascsim/api/library/host_sizes.h"

// The host's classes are the kernel's structures, with what BEGIN_TILING_DATA_DEF would add.
namespace optiling {
#define ASCSIM_FIELD(type, name)                \
  void set_##name(type value) { name = value; } \
  type get_##name() const { return name; }
#define ASCSIM_TILING(Name, fields)                                           \
  struct Name : AscendC::tiling::Name {                                       \
    using KernelStruct = AscendC::tiling::Name;                               \
    static const char* KernelName() { return "AscendC::tiling::" #Name; }     \
    size_t GetDataSize() const { return sizeof(*this); }                      \
    void SaveToBuffer(void* buffer, size_t capacity) const {                  \
      if (buffer == nullptr || capacity < sizeof(*this))                      \
        throw std::length_error(#Name " does not fit SaveToBuffer's buffer"); \
      std::memcpy(buffer, this, sizeof(*this));                               \
    }                                                                         \
    fields                                                                    \
  };
#include "ascsim/abi/library_tilings.def"
#undef ASCSIM_TILING
#undef ASCSIM_FIELD
}  // namespace optiling

namespace ascsim {
namespace library {

template <typename Tiling>
void SetSoftmaxShape(const ge::Shape& shape, uint32_t sum_bytes, Tiling& tiling) {
  tiling = SoftmaxTilingOf<Tiling>(RowsIn(shape), ColumnsIn(shape), sum_bytes);
}

// `original` ends with the length of a row before padding.
template <typename Tiling>
bool SetNormShape(const ge::Shape& shape, const ge::Shape& original, Tiling& tiling) {
  tiling = Tiling();
  tiling.bLength = shape.GetDimNum() > 2 ? Product(shape, 0, 1) : 1;
  tiling.sLength = tiling.bLength == 0 ? 0 : NormRowsIn(shape) / tiling.bLength;
  tiling.hLength = NormColumnsIn(shape);
  tiling.originalHLength = ColumnsIn(original);
  return tiling.sLength != 0 && tiling.originalHLength != 0 &&
         tiling.originalHLength <= tiling.hLength;
}

template <typename Tiling>
bool SetLayerNormShape(const ge::Shape& shape, const ge::Shape& original, Tiling& tiling) {
  if (!SetNormShape(shape, original, tiling)) return false;
  tiling.meanVarSize = NormRowsIn(shape);
  tiling.inputXSize = tiling.meanVarSize * tiling.hLength;
  tiling.lastDimValueBack = 1.0F / tiling.originalHLength;
  return true;
}

}  // namespace library
}  // namespace ascsim

namespace AscendC {

inline void SoftMaxTilingFunc(const ge::Shape& srcShape, uint32_t dataTypeSize,
                              uint32_t /*localWorkSpaceSize*/, tiling::SoftMaxTiling& out) {
  ascsim::library::SetSoftmaxShape(srcShape, dataTypeSize, out);
}
inline void LogSoftMaxTilingFunc(const ge::Shape& srcShape, uint32_t dataTypeSize,
                                 uint32_t /*localWorkSpaceSize*/, tiling::LogSoftMaxTiling& out) {
  ascsim::library::SetSoftmaxShape(srcShape, dataTypeSize, out);
}
inline void SoftMaxGradTilingFunc(const ge::Shape& srcShape, uint32_t dataTypeSize,
                                  uint32_t /*localWorkSpaceSize*/, tiling::SoftMaxTiling& out,
                                  bool /*isFront*/ = false) {
  ascsim::library::SetSoftmaxShape(srcShape, dataTypeSize, out);
}
inline void SoftMaxFlashTilingFunc(const ge::Shape& srcShape, uint32_t dataTypeSize,
                                   uint32_t /*localWorkSpaceSize*/, tiling::SoftMaxTiling& out,
                                   bool /*isUpdate*/ = false) {
  ascsim::library::SetSoftmaxShape(srcShape, dataTypeSize, out);
}
inline void SoftMaxFlashV2TilingFunc(const ge::Shape& srcShape, uint32_t /*dataTypeSize1*/,
                                     uint32_t dataTypeSize2, uint32_t /*localWorkSpaceSize*/,
                                     tiling::SoftMaxTiling& out, bool /*isUpdate*/,
                                     bool /*isBasicBlock*/ = false,
                                     bool /*isFlashOutputBrc*/ = false) {
  ascsim::library::SetSoftmaxShape(srcShape, dataTypeSize2, out);
}
inline void SoftMaxFlashV3TilingFunc(const ge::Shape& srcShape, uint32_t /*dataTypeSize1*/,
                                     uint32_t dataTypeSize2, uint32_t /*localWorkSpaceSize*/,
                                     tiling::SoftMaxTiling& out, bool /*isUpdate*/,
                                     bool /*isBasicBlock*/ = false) {
  ascsim::library::SetSoftmaxShape(srcShape, dataTypeSize2, out);
}
inline bool IsBasicBlockInSoftMax(const tiling::SoftMaxTiling& tiling, uint32_t dataTypeSize = 2) {
  return tiling.srcM % 8 == 0 && tiling.srcK % 64 == 0 && tiling.srcK < 2048 &&
         tiling.srcK * dataTypeSize >= 256;
}

inline void GetLayerNormNDTilingInfo(const ge::Shape& srcShape, uint32_t /*stackBufferSize*/,
                                     uint32_t /*typeSize*/, bool /*isReuseSource*/,
                                     tiling::LayerNormTiling& out) {
  ascsim::library::SetLayerNormShape(srcShape, srcShape, out);
}
// The older spelling.
inline void GetLayerNormNDTillingInfo(const ge::Shape& srcShape, uint32_t stackBufferSize,
                                      uint32_t typeSize, bool isReuseSource,
                                      tiling::LayerNormTiling& out) {
  GetLayerNormNDTilingInfo(srcShape, stackBufferSize, typeSize, isReuseSource, out);
}
inline void GetLayerNormNDTilingInfo(const ge::Shape& srcShape, uint32_t /*stackBufferSize*/,
                                     uint32_t /*typeSize*/, bool /*isReuseSource*/,
                                     bool /*isComputeRstd*/, tiling::LayerNormSeparateTiling& out) {
  out = tiling::LayerNormSeparateTiling();
  out.aLength = out.meanVarSize = ascsim::library::RowsIn(srcShape);
  out.rLength = ascsim::library::ColumnsIn(srcShape);
  out.inputXSize = out.aLength * out.rLength;
}
inline void GetLayerNormGradNDTilingInfo(const ge::Shape& srcShape, uint32_t /*stackBufferSize*/,
                                         uint32_t /*typeSize*/, bool /*isReuseSource*/,
                                         tiling::LayerNormGradTiling& out) {
  ascsim::library::SetNormShape(srcShape, srcShape, out);
}
inline void GetLayerNormGradBetaNDTilingInfo(const ge::Shape& srcShape,
                                             uint32_t /*stackBufferSize*/, uint32_t /*typeSize*/,
                                             bool /*isReuseSource*/,
                                             tiling::LayerNormGradBetaTiling& out) {
  ascsim::library::SetNormShape(srcShape, srcShape, out);
  out.bsLength = out.bLength * out.sLength;
  out.bshLength = out.bsLength * out.hLength;
}
inline bool GetDeepNormTilingInfo(const ge::Shape& srcShape, const ge::Shape& originSrcShape,
                                  uint32_t /*stackBufferSize*/, uint32_t /*typeSize*/,
                                  bool /*isReuseSource*/, bool /*isBasicBlock*/,
                                  tiling::DeepNormTiling& out) {
  return ascsim::library::SetLayerNormShape(srcShape, originSrcShape, out);
}
inline bool GetRmsNormTilingInfo(const ge::Shape& srcShape, const ge::Shape& originSrcShape,
                                 uint32_t /*stackBufferByteSize*/, uint32_t /*typeSize*/,
                                 tiling::RmsNormTiling& out, bool /*isBasicBlock*/ = false) {
  if (!ascsim::library::SetNormShape(srcShape, originSrcShape, out)) return false;
  out.reciprocalOfHLength = 1.0F / out.originalHLength;
  return true;
}
inline bool GetBatchNormNDTilingInfo(const ge::Shape& srcShape, const ge::Shape& originSrcShape,
                                     uint32_t /*stackBufferByteSize*/, uint32_t /*typeSize*/,
                                     bool /*isReuseSource*/, tiling::BatchNormTiling& out,
                                     bool /*isBasicBlock*/ = false) {
  out = tiling::BatchNormTiling();
  out.originalBLength = ascsim::library::Product(originSrcShape, 0, 1);
  out.meanVarSize = ascsim::library::Product(srcShape, 1, 3);
  return out.originalBLength != 0 && out.meanVarSize != 0;
}
inline void GetGroupNormNDTilingInfo(const ge::Shape& srcShape, uint32_t /*stackBufferSize*/,
                                     uint32_t typeSize, bool /*isReuseSource*/, uint32_t groupNum,
                                     tiling::GroupNormTiling& out) {
  const uint32_t per_block = typeSize == 2 ? 16 : 8;
  out = tiling::GroupNormTiling();
  out.n = ascsim::library::Product(srcShape, 0, 1);
  out.c = ascsim::library::Product(srcShape, 1, 2);
  out.hw = ascsim::library::Product(srcShape, 2, 4);
  out.g = groupNum;
  out.d = groupNum == 0 ? 0 : out.c / groupNum;
  out.hwAlignSize = (out.hw + per_block - 1) / per_block * per_block;
  out.dhwAlignSize = out.d * out.hwAlignSize;
  out.inputXSize = out.n * out.c * out.hwAlignSize;
  out.meanVarSize = out.n * out.g;
}

inline bool TopKTilingFunc(const platform_ascendc::PlatformAscendC& /*platform*/, int32_t inner,
                           int32_t outter, int32_t k, uint32_t /*dataTypeSize*/,
                           bool /*isInitIndex*/, TopKMode /*mode*/, bool /*isLargest*/,
                           tiling::TopkTiling& out) {
  out = tiling::TopkTiling();
  out.allDataSize = inner * outter;
  out.sortRepeat = inner / 32;
  out.kAlignFourBytes = (k + 7) / 8 * 8;
  out.kAlignTwoBytes = (k + 15) / 16 * 16;
  return inner > 0 && inner % 32 == 0 && k >= 1 && k <= inner;
}

inline void PadTilingFunc(const ge::Shape& srcShape, const ge::Shape& oriSrcShape,
                          uint32_t /*stackBufferSize*/, uint32_t /*typeSize*/,
                          tiling::PadTiling& out) {
  out.srcHeight = ascsim::library::RowsIn(srcShape);
  out.srcWidth = ascsim::library::ColumnsIn(srcShape);
  out.srcOriWidth = ascsim::library::ColumnsIn(oriSrcShape);
}
inline void UnPadTilingFunc(const ge::Shape& srcShape, uint32_t /*stackBufferSize*/,
                            uint32_t /*typeSize*/, tiling::UnPadTiling& out) {
  out.srcHeight = ascsim::library::RowsIn(srcShape);
  out.srcWidth = ascsim::library::ColumnsIn(srcShape);
}

// The first four parameters are B, N, S and H / N; a plain matrix gives only the last two.
inline void GetConfusionTransposeOnlyTilingInfo(const ge::Shape& srcShape,
                                                uint32_t /*stackBufferSize*/, uint32_t /*typeSize*/,
                                                tiling::ConfusionTransposeTiling& out) {
  const size_t leading = srcShape.GetDimNum() < 4 ? 0 : 2;
  out = tiling::ConfusionTransposeTiling();
  out.param0 = ascsim::library::Product(srcShape, 0, leading / 2);
  out.param1 = ascsim::library::Product(srcShape, 1, leading);
  out.param2 = ascsim::library::Product(srcShape, leading, leading + 1);
  out.param3 = ascsim::library::ColumnsIn(srcShape);
}
inline void GetTransposeTilingInfo(const ge::Shape& srcShape, uint32_t stackBufferSize,
                                   uint32_t typeSize, uint32_t /*transposeTypeIn*/,
                                   tiling::ConfusionTransposeTiling& out) {
  GetConfusionTransposeOnlyTilingInfo(srcShape, stackBufferSize, typeSize, out);
}
inline void GetConfusionTransposeTilingInfo(const ge::Shape& srcShape, uint32_t stackBufferSize,
                                            uint32_t typeSize, uint32_t /*transposeTypeIn*/,
                                            tiling::ConfusionTransposeTiling& out) {
  GetConfusionTransposeOnlyTilingInfo(srcShape, stackBufferSize, typeSize, out);
}

}  // namespace AscendC
