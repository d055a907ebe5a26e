// Reductions that give a result for each repeat, block or pair.
#pragma once

#include <type_traits>

#include "ascsim/api/vector/crosslane_support.h"

namespace ascsim {

struct GroupStrides {
  int32_t dst_repeat;  // In units of one repeat's results.
  int32_t src_block;
  int32_t src_repeat;
};

constexpr bool HasReduceOrder(AscendC::ReduceOrder order) {
  switch (order) {
    case AscendC::ReduceOrder::ORDER_VALUE_INDEX:
      return true;
    case AscendC::ReduceOrder::ORDER_INDEX_VALUE:
      return TargetHas(Feature::kReduceIndexThenValue);
    case AscendC::ReduceOrder::ORDER_ONLY_VALUE:
      return TargetHas(Feature::kReduceOnlyValue);
    case AscendC::ReduceOrder::ORDER_ONLY_INDEX:
      return TargetHas(Feature::kReduceOnlyIndex);
  }
  return false;
}

inline void IssueGroupReduction(Op op, AscendC::ReduceType kind, DType type, const View& dst,
                                const View& src, const Lanes& lanes, const GroupStrides& strides,
                                AscendC::ReduceOrder order, Site site) {
  if (op != Op::kReduceRepeat || kind == AscendC::ReduceType::SUM) {
    order = AscendC::ReduceOrder::ORDER_ONLY_VALUE;
  } else if (!HasReduceOrder(order)) {
    ReportParameter("ReduceRepeat lacks this ReduceOrder on " ASCSIM_CHIP_LABEL, site);
  }
  uint32_t unit = ResultBytes(order, BitsOf(type) / 8);
  if (op == Op::kReduceDataBlock) unit *= kBlocksPerRepeat;
  if (op == Op::kReducePairElem) unit = kRepeatBytes / 2;
  CheckRange("dstRepStride", strides.dst_repeat, TargetHas(Feature::kReduceToOnePlace) ? 0 : 1,
             kMaxStrideField, site);
  Instruction instruction(op, Pipe::kV, site);
  instruction.lanes = lanes;
  instruction.mode = static_cast<uint8_t>(kind);
  instruction.argument = static_cast<uint32_t>(order);
  AddStrided(instruction, dst, type, Use::kWrite, 0, (strides.dst_repeat & kMaxStrideField) * unit,
             unit < kBlockBytes ? unit : kBlockBytes);
  instruction.AddLanes(src, type, Use::kRead,
                       InField("srcBlkStride", strides.src_block, kMaxStrideField, site),
                       InField("srcRepStride", strides.src_repeat, kMaxStrideField, site));
  Issue(instruction);
}

template <Op op, AscendC::ReduceType kind, bool kSetsMask, typename T, typename U>
void ReduceGroups(const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<U>& src,
                  MaskArgument mask, int32_t repeats, const GroupStrides& strides, Site site,
                  AscendC::ReduceOrder order = {}) {
  static_assert(std::is_same_v<T, U>,
                "a reduction's destination needs its source's type on " ASCSIM_CHIP_LABEL);
  static_assert(op != Op::kReducePairElem || kind == AscendC::ReduceType::SUM,
                "ReducePairElem supports only ReduceType::SUM");
  RequireSupport<op, U>();
  IssueGroupReduction(
      op, kind, kDTypeOf<U>, dst.view(), src.view(),
      mask.ToLanes<U, kSetsMask>(InField("repeatTime", repeats, kMaxRepeatField, site)), strides,
      order, site);
}

}  // namespace ascsim

namespace AscendC {

template <ReduceType reduceType, typename T, typename U, bool isSetMask = true>
void ReduceRepeat(const LocalTensor<T>& dst, const LocalTensor<U>& src, ascsim::MaskArgument mask,
                  int32_t repeatTime, int32_t dstRepStride, int32_t srcBlkStride,
                  int32_t srcRepStride, ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX,
                  ascsim::Site site = {}) {
  ascsim::ReduceGroups<ascsim::Op::kReduceRepeat, reduceType, isSetMask>(
      dst, src, mask, repeatTime, {dstRepStride, srcBlkStride, srcRepStride}, site, order);
}

#define ASCSIM_GROUP_CALL(Name)                                                                   \
  template <ReduceType reduceType, typename T, typename U, bool isSetMask = true>                 \
  void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, ascsim::MaskArgument mask,      \
            int32_t repeatTime, int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride, \
            ascsim::Site site = {}) {                                                             \
    ascsim::ReduceGroups<ascsim::Op::k##Name, reduceType, isSetMask>(                             \
        dst, src, mask, repeatTime, {dstRepStride, srcBlkStride, srcRepStride}, site);            \
  }
ASCSIM_GROUP_CALL(ReduceDataBlock)
ASCSIM_GROUP_CALL(ReducePairElem)
#undef ASCSIM_GROUP_CALL

// The names before CANN 9.1. All but the Whole... calls take the repeats before the mask.
#define ASCSIM_WHOLE_CALL(Name, kind)                                                             \
  template <typename T, bool isSetMask = true>                                                    \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, ascsim::MaskArgument mask,      \
            int32_t repeatTime, int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride, \
            ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX, ascsim::Site site = {}) {         \
    ReduceRepeat<ReduceType::kind, T, T, isSetMask>(dst, src, mask, repeatTime, dstRepStride,     \
                                                    srcBlkStride, srcRepStride, order, site);     \
  }
ASCSIM_WHOLE_CALL(WholeReduceSum, SUM)
ASCSIM_WHOLE_CALL(WholeReduceMax, MAX)
ASCSIM_WHOLE_CALL(WholeReduceMin, MIN)
#undef ASCSIM_WHOLE_CALL

#define ASCSIM_RENAMED_CALL(Name, NewName, kind)                                         \
  template <typename T, bool isSetMask = true>                                           \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeatTime,    \
            ascsim::MaskArgument mask, int32_t dstRepStride, int32_t srcBlkStride,       \
            int32_t srcRepStride, ascsim::Site site = {}) {                              \
    NewName<ReduceType::kind, T, T, isSetMask>(dst, src, mask, repeatTime, dstRepStride, \
                                               srcBlkStride, srcRepStride, site);        \
  }
ASCSIM_RENAMED_CALL(BlockReduceSum, ReduceDataBlock, SUM)
ASCSIM_RENAMED_CALL(BlockReduceMax, ReduceDataBlock, MAX)
ASCSIM_RENAMED_CALL(BlockReduceMin, ReduceDataBlock, MIN)
ASCSIM_RENAMED_CALL(PairReduceSum, ReducePairElem, SUM)
#undef ASCSIM_RENAMED_CALL

template <typename T, bool isSetMask = true>
void RepeatReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeatTime,
                     int32_t mask, int32_t /*dstBlkStride*/, int32_t srcBlkStride,
                     int32_t dstRepStride, int32_t srcRepStride, ascsim::Site site = {}) {
  WholeReduceSum<T, isSetMask>(dst, src, mask, repeatTime, dstRepStride, srcBlkStride, srcRepStride,
                               {}, site);
}

}  // namespace AscendC
