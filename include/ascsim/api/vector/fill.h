#pragma once

#include "ascsim/api/vector/lanewise.h"

namespace ascsim {

template <Op op, typename T>
void IssueFill(const View& dst, const T& value, const Lanes& lanes, uint32_t block_stride,
               uint32_t repeat_stride, Site site) {
  RequireSupport<op, T>();
  Instruction instruction(op, Pipe::kV, site);
  instruction.lanes = lanes;
  instruction.scalar = ScalarBits(value);
  instruction.AddLanes(dst, kDTypeOf<T>, Use::kWrite, block_stride, repeat_stride);
  Issue(instruction);
}

}  // namespace ascsim

namespace AscendC {

template <typename T>
void Duplicate(const LocalTensor<T>& dst, const T& scalarValue, int32_t count,
               ascsim::Site site = {}) {
  ascsim::IssueFill<ascsim::Op::kDuplicate>(dst.view(), scalarValue,
                                            ascsim::FirstLanes<T>(count, site), DEFAULT_BLK_STRIDE,
                                            DEFAULT_REPEAT_STRIDE, site);
}

template <typename T, bool isSetMask = true>
void Duplicate(const LocalTensor<T>& dst, const T& scalarValue, ascsim::MaskArgument mask,
               ascsim::Passed repeatTime, ascsim::Passed dstBlockStride,
               ascsim::Passed dstRepeatStride, ascsim::Site site = {}) {
  const UnaryRepeatParams strides(dstBlockStride, 0, dstRepeatStride, 0, false,
                                  ascsim::Maker(site.file, site.line));
  ascsim::IssueFill<ascsim::Op::kDuplicate>(
      dst.view(), scalarValue,
      mask.ToLanes<ascsim::Op::kDuplicate, T, isSetMask>(repeatTime, strides.ascsim_given, site),
      strides.dstBlkStride, strides.dstRepStride, site);
}

}  // namespace AscendC
