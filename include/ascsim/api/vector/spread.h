// Calls that lay elements out by a fixed rule: Brcb, Copy, CreateVecIndex and VectorPadding.
#pragma once

#include "ascsim/api/vector/crosslane_support.h"
#include "ascsim/api/vector/lanewise.h"

namespace AscendC {

struct BrcbRepeatParams : ascsim::IgnoredRepeatParams {
  BrcbRepeatParams() = default;
  constexpr BrcbRepeatParams(ascsim::Passed dstBlk, ascsim::Passed dstRep,
                             ascsim::Maker maker = ascsim::Maker()) {
    ASCSIM_GIVE(dstBlkStride, dstBlk);
    ASCSIM_GIVE(dstRepStride, dstRep);
  }

  uint16_t dstBlkStride = DEFAULT_BLK_STRIDE;
  uint16_t dstRepStride = DEFAULT_REPEAT_STRIDE;
  ascsim::GivenValues ascsim_given;
};

struct CopyRepeatParams {
  CopyRepeatParams() = default;
  constexpr CopyRepeatParams(ascsim::Passed dstBlk, ascsim::Passed srcBlk, ascsim::Passed dstRep,
                             ascsim::Passed srcRep, ascsim::Maker maker = ascsim::Maker()) {
    ASCSIM_GIVE(dstStride, dstBlk);
    ASCSIM_GIVE(srcStride, srcBlk);
    ASCSIM_GIVE(dstRepeatSize, dstRep);
    ASCSIM_GIVE(srcRepeatSize, srcRep);
  }

  uint16_t dstStride = DEFAULT_BLK_STRIDE;
  uint16_t srcStride = DEFAULT_BLK_STRIDE;
  uint16_t dstRepeatSize = DEFAULT_REPEAT_STRIDE;
  uint16_t srcRepeatSize = DEFAULT_REPEAT_STRIDE;
  ascsim::GivenValues ascsim_given;
};

}  // namespace AscendC

namespace ascsim {

inline void IssueBrcb(DType type, const View& dst, const View& src, Passed passed,
                      const AscendC::BrcbRepeatParams& params, Site site) {
  const uint32_t repeats = Narrowed<uint8_t>("repeatTime", passed, site);
  params.ascsim_given.Check(repeats, site);
  const uint32_t per_repeat = kRepeatBytes * 8 / BitsOf(type);
  CheckRange("dstBlkStride", params.dstBlkStride, 1, kMaxStrideField, site);
  Instruction instruction(Op::kBrcb, Pipe::kV, site);
  instruction.AddLanes(dst, type, Use::kWrite, params.dstBlkStride == 0 ? 1 : params.dstBlkStride,
                       params.dstRepStride);
  AddRun(instruction, src, type, Use::kRead, repeats * kBlocksPerRepeat * BitsOf(type) / 8);
  if (TargetHas(Feature::kBrcbUsesScratch)) AddScratch(instruction);
  IssueUnmasked(instruction, repeats * per_repeat, per_repeat);
  LeaveMask(AscendC::FULL_MASK, AscendC::FULL_MASK);
}

inline void IssueCopy(DType type, const View& dst, const View& src, const Lanes& lanes,
                      const AscendC::CopyRepeatParams& params, Site site) {
  constexpr int64_t kMaxRepeatSize = 4095;
  Instruction instruction(Op::kCopy, Pipe::kV, site);
  instruction.lanes = lanes;
  instruction.AddLanes(dst, type, Use::kWrite, params.dstStride,
                       InField("dstRepeatSize", params.dstRepeatSize, kMaxRepeatSize, site));
  instruction.AddLanes(src, type, Use::kRead, params.srcStride,
                       InField("srcRepeatSize", params.srcRepeatSize, kMaxRepeatSize, site));
  Registers& registers = CoreRegisters();
  if (!registers.counter_mode) return Issue(instruction);
  // Unlike other calls, this one counts the elements of each repeat.
  if (lanes.form != Lanes::Form::kRegister) registers.mask[0] = lanes.mask[0];
  const Rows rows{lanes.repeats, static_cast<uint32_t>(registers.mask[0])};
  instruction.detail = &rows;
  instruction.operands[0].walk = instruction.operands[1].walk = Walk::kListed;
  IssueUnmasked(instruction, rows.count * RoundUp(rows.elements, lanes.per_repeat),
                lanes.per_repeat);
}

template <typename T>
void IssueVecIndex(const View& dst, const T& first, const Lanes& lanes, uint32_t block_stride,
                   uint32_t repeat_stride, Site site) {
  RequireSupport<Op::kCreateVecIndex, T>();
  Instruction instruction(Op::kCreateVecIndex, Pipe::kV, site);
  instruction.lanes = lanes;
  instruction.scalar = ScalarBits(first);
  instruction.AddLanes(dst, kDTypeOf<T>, Use::kWrite, block_stride, repeat_stride);
  Issue(instruction);
}

template <typename T>
void IssuePadding(const View& dst, const View& src, uint8_t mode, bool from_right,
                  const Lanes& lanes, const AscendC::UnaryRepeatParams& params, Site site) {
  RequireSupport<Op::kVectorPadding, T>();
  CheckRange("padMode", mode, 0, 2, site);
  Instruction instruction(Op::kVectorPadding, Pipe::kV, site);
  instruction.lanes = lanes;
  instruction.mode = mode;
  instruction.argument = from_right;
  instruction.AddLanes(dst, kDTypeOf<T>, Use::kWrite, params.dstBlkStride, params.dstRepStride);
  AddStrided(instruction, src, kDTypeOf<T>, Use::kRead, params.srcBlkStride * kBlockBytes,
             params.srcRepStride * kBlockBytes);
  Issue(instruction);
}

}  // namespace ascsim

namespace AscendC {

template <typename T>
void Brcb(const LocalTensor<T>& dst, const LocalTensor<T>& src, ascsim::Passed repeatTime,
          const BrcbRepeatParams& repeatParams, ascsim::Site site = {}) {
  ascsim::RequireSupport<ascsim::Op::kBrcb, T>();
  ascsim::IssueBrcb(ascsim::kDTypeOf<T>, dst.view(), src.view(), repeatTime, repeatParams, site);
}

template <typename T, bool isSetMask = true>
void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, ascsim::MaskArgument mask,
          ascsim::Passed repeatTime, const CopyRepeatParams& repeatParams, ascsim::Site site = {}) {
  ascsim::RequireSupport<ascsim::Op::kCopy, T>();
  repeatParams.ascsim_given.Check(ascsim::Reach::kRepeats, site);
  ascsim::IssueCopy(
      ascsim::kDTypeOf<T>, dst.view(), src.view(),
      mask.ToLanes<T, isSetMask>(ascsim::Narrowed<uint8_t>("repeatTime", repeatTime, site)),
      repeatParams, site);
}

// The empty pack ranks this below the function that kernels define in its place.
template <typename T, bool isSetMask = true, typename... None>
std::enable_if_t<sizeof...(None) == 0> Copy(const LocalTensor<T>& /*dst*/,
                                            const LocalTensor<T>& /*src*/, uint32_t /*count*/,
                                            None... /*none*/) {
  static_assert(sizeof(T) == 0, "Copy has no count form on " ASCSIM_CHIP_LABEL "; use DataCopy");
}

template <typename T>
void CreateVecIndex(const LocalTensor<T>& dst, const T& firstValue, uint32_t count,
                    ascsim::Site site = {}) {
  ascsim::IssueVecIndex(dst.view(), firstValue, ascsim::FirstLanes<T>(count, site),
                        DEFAULT_BLK_STRIDE, DEFAULT_REPEAT_STRIDE, site);
}

template <typename T>
void CreateVecIndex(const LocalTensor<T>& dst, const T& firstValue, ascsim::MaskArgument mask,
                    ascsim::Passed repeatTime, ascsim::Passed dstBlkStride,
                    ascsim::Passed dstRepStride, ascsim::Site site = {}) {
  const UnaryRepeatParams strides(dstBlkStride, 0, dstRepStride, 0, false,
                                  ascsim::Maker(site.file, site.line));
  ascsim::IssueVecIndex(
      dst.view(), firstValue,
      mask.ToLanes<ascsim::Op::kCreateVecIndex, T, true>(repeatTime, strides.ascsim_given, site),
      strides.dstBlkStride, strides.dstRepStride, site);
}

template <typename T>
void VectorPadding(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint8_t padMode,
                   bool padSide, uint32_t count, ascsim::Site site = {}) {
  ascsim::IssuePadding<T>(dst.view(), src.view(), padMode, padSide,
                          ascsim::FirstLanes<T>(count, site), {}, site);
}

template <typename T, bool isSetMask = true>
void VectorPadding(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint8_t padMode,
                   bool padSide, ascsim::MaskArgument mask, ascsim::Passed repeatTime,
                   const UnaryRepeatParams& repeatParams, ascsim::Site site = {}) {
  ascsim::IssuePadding<T>(dst.view(), src.view(), padMode, padSide,
                          mask.ToLanes<ascsim::Op::kVectorPadding, T, isSetMask>(
                              repeatTime, repeatParams.ascsim_given, site),
                          repeatParams, site);
}

}  // namespace AscendC
