// The call forms that all regular vector operations share.
#pragma once

#include <cstdint>

#include "ascsim/api/local_tensor.h"
#include "ascsim/api/support.h"
#include "ascsim/api/vector/mask.h"

namespace ascsim {

template <Op op, typename T>
void IssueBinary(const View& dst, const View& src0, const View& src1, const Lanes& lanes,
                 const AscendC::BinaryRepeatParams& params, Site site) {
  RequireSupport<op, T>();
  Instruction instruction(op, Pipe::kV, site);
  instruction.lanes = lanes;
  instruction.AddLanes(dst, kDTypeOf<T>, Use::kWrite, params.dstBlkStride, params.dstRepStride);
  instruction.AddLanes(src0, kDTypeOf<T>, Use::kRead, params.src0BlkStride, params.src0RepStride);
  instruction.AddLanes(src1, kDTypeOf<T>, Use::kRead, params.src1BlkStride, params.src1RepStride);
  Issue(instruction);
}

template <Op op, typename Dst, typename Src = Dst>
void IssueUnary(const View& dst, const View& src, uint64_t scalar, uint8_t mode, const Lanes& lanes,
                const AscendC::UnaryRepeatParams& params, Site site) {
  RequireSupport<op, Src>();
  Instruction instruction(op, Pipe::kV, site);
  instruction.lanes = lanes;
  instruction.scalar = scalar;
  instruction.mode = mode;
  instruction.AddLanes(dst, kDTypeOf<Dst>, Use::kWrite, params.dstBlkStride, params.dstRepStride);
  instruction.AddLanes(src, kDTypeOf<Src>, Use::kRead, params.srcBlkStride, params.srcRepStride);
  Issue(instruction);
}

}  // namespace ascsim

// dst = src0 op src1
#define ASCSIM_BINARY_CALLS(Name)                                                               \
  template <typename T>                                                                         \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,  \
            int32_t count, ascsim::Site site = {}) {                                            \
    ascsim::IssueBinary<ascsim::Op::k##Name, T>(dst.view(), src0.view(), src1.view(),           \
                                                ascsim::FirstLanes<T>(count, site), {}, site);  \
  }                                                                                             \
  template <typename T, bool isSetMask = true>                                                  \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,  \
            ascsim::MaskArgument mask, uint8_t repeatTime, const BinaryRepeatParams& params,    \
            ascsim::Site site = {}) {                                                           \
    ascsim::IssueBinary<ascsim::Op::k##Name, T>(dst.view(), src0.view(), src1.view(),           \
                                                mask.ToLanes<T, isSetMask>(repeatTime), params, \
                                                site);                                          \
  }

// dst = src op scalar
#define ASCSIM_SCALAR_CALLS(Name)                                                           \
  template <typename T, bool isSetMask = true>                                              \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const T& scalarValue,     \
            int32_t count, ascsim::Site site = {}) {                                        \
    ascsim::IssueUnary<ascsim::Op::k##Name, T>(                                             \
        dst.view(), src.view(), ascsim::ScalarBits(scalarValue), 0,                         \
        ascsim::FirstLanes<T, isSetMask>(count, site), {}, site);                           \
  }                                                                                         \
  template <typename T, bool isSetMask = true>                                              \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const T& scalarValue,     \
            ascsim::MaskArgument mask, uint8_t repeatTime, const UnaryRepeatParams& params, \
            ascsim::Site site = {}) {                                                       \
    ascsim::IssueUnary<ascsim::Op::k##Name, T>(                                             \
        dst.view(), src.view(), ascsim::ScalarBits(scalarValue), 0,                         \
        mask.ToLanes<T, isSetMask>(repeatTime), params, site);                              \
  }
