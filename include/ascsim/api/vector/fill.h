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
               uint8_t repeatTime, uint16_t dstBlockStride, uint8_t dstRepeatStride,
               ascsim::Site site = {}) {
  ascsim::IssueFill<ascsim::Op::kDuplicate>(dst.view(), scalarValue,
                                            mask.ToLanes<T, isSetMask>(repeatTime), dstBlockStride,
                                            dstRepeatStride, site);
}

}  // namespace AscendC
