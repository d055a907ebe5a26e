// The runtime's entry points for copies that change the layout. As on the chip, each becomes a
// series of plain copies.
#pragma once

#include <cstdint>

#include "ascsim/abi/guard.h"
#include "ascsim/abi/narrow.h"
#include "ascsim/abi/tensors.h"

namespace AscendC {

// One dimension of a slice, the innermost first.
struct SliceInfo {
  SliceInfo() = default;
  constexpr SliceInfo(uint32_t startIndexIn, uint32_t endIndexIn, uint32_t strideIn,
                      uint32_t burstLenIn, uint32_t shapeValueIn = 0)
      : startIndex(startIndexIn),
        endIndex(endIndexIn),
        stride(strideIn),
        burstLen(burstLenIn),
        shapeValue(shapeValueIn) {}

  uint32_t startIndex = 0;
  uint32_t endIndex = 31;  // Inclusive.
  uint32_t stride = 0;     // The gap between pieces.
  uint32_t burstLen = 1;
  uint32_t shapeValue = 0;  // 0 takes it from the tensor's ShapeInfo.
};

struct Nd2NzParams {
  Nd2NzParams() = default;
  constexpr Nd2NzParams(ascsim::Passed ndNumIn, ascsim::Passed nValueIn, ascsim::Passed dValueIn,
                        ascsim::Passed srcNdMatrixStrideIn, ascsim::Passed srcDValueIn,
                        ascsim::Passed dstNzC0StrideIn, ascsim::Passed dstNzNStrideIn,
                        ascsim::Passed dstNzMatrixStrideIn, ascsim::Maker maker = ascsim::Maker()) {
    ASCSIM_GIVE(ndNum, ndNumIn);
    ASCSIM_GIVE(nValue, nValueIn);
    ASCSIM_GIVE(dValue, dValueIn);
    ASCSIM_GIVE(srcNdMatrixStride, srcNdMatrixStrideIn);
    ASCSIM_GIVE(srcDValue, srcDValueIn);
    ASCSIM_GIVE(dstNzC0Stride, dstNzC0StrideIn);
    ASCSIM_GIVE(dstNzNStride, dstNzNStrideIn);
    ASCSIM_GIVE(dstNzMatrixStride, dstNzMatrixStrideIn);
  }

  uint16_t ndNum = 0;
  uint16_t nValue = 0;
  uint16_t dValue = 0;
  uint16_t srcNdMatrixStride = 0;
  uint16_t srcDValue = 0;
  uint16_t dstNzC0Stride = 0;
  uint16_t dstNzNStride = 0;
  uint16_t dstNzMatrixStride = 0;
  ascsim::GivenValues ascsim_given;
};

struct Nz2NdParamsFull {
  Nz2NdParamsFull() = default;
  constexpr Nz2NdParamsFull(ascsim::Passed ndNumIn, ascsim::Passed nValueIn,
                            ascsim::Passed dValueIn, ascsim::Passed srcNdMatrixStrideIn,
                            ascsim::Passed srcNStrideIn, ascsim::Passed dstDStrideIn,
                            ascsim::Passed dstNdMatrixStrideIn,
                            ascsim::Maker maker = ascsim::Maker()) {
    ASCSIM_GIVE(ndNum, ndNumIn);
    ASCSIM_GIVE(nValue, nValueIn);
    ASCSIM_GIVE(dValue, dValueIn);
    ASCSIM_GIVE(srcNdMatrixStride, srcNdMatrixStrideIn);
    ASCSIM_GIVE(srcNStride, srcNStrideIn);
    ASCSIM_GIVE(dstDStride, dstDStrideIn);
    ASCSIM_GIVE(dstNdMatrixStride, dstNdMatrixStrideIn);
  }

  uint16_t ndNum = 1;
  uint16_t nValue = 0;
  uint16_t dValue = 0;
  uint16_t srcNdMatrixStride = 1;
  uint16_t srcNStride = 0;
  uint16_t dstDStride = 0;
  uint16_t dstNdMatrixStride = 1;
  ascsim::GivenValues ascsim_given;
};

}  // namespace AscendC

namespace ascsim {

struct Slice {
  View view;
  const AscendC::SliceInfo* dimensions;
  AscendC::ShapeInfo shape;
};

ASCSIM_EXPORT void CopySlice(const Slice& dst, const Slice& src, DType type, uint32_t dimensions,
                             Site site);
ASCSIM_EXPORT void CopyNdToNz(const View& dst, const View& src, DType type,
                              const AscendC::Nd2NzParams& params, Site site);
ASCSIM_EXPORT void CopyNzToNd(const View& dst, const View& src, DType type,
                              const AscendC::Nz2NdParamsFull& params, Site site);

ASCSIM_GUARD_LAYOUTS(Layouts, Slice, AscendC::SliceInfo, AscendC::Nd2NzParams,
                     AscendC::Nz2NdParamsFull);

}  // namespace ascsim
