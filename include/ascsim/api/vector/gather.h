// Calls whose addresses come from data: offsets, or a pattern of bits.
#pragma once

#include <type_traits>

#include "ascsim/api/vector/crosslane_support.h"

namespace AscendC {

struct GatherRepeatParams : ascsim::IgnoredRepeatParams {
  GatherRepeatParams() = default;
  constexpr GatherRepeatParams(ascsim::Passed dstBlk, ascsim::Passed dstRep,
                               ascsim::Maker maker = ascsim::Maker()) {
    ASCSIM_GIVE(dstBlkStride, dstBlk);
    ASCSIM_GIVE(dstRepStride, dstRep);
  }

  uint8_t dstBlkStride = DEFAULT_BLK_STRIDE;
  uint8_t dstRepStride = DEFAULT_REPEAT_STRIDE;
  ascsim::GivenValues ascsim_given;
};

struct GatherMaskParams {
  GatherMaskParams() = default;
  constexpr GatherMaskParams(ascsim::Passed src0Blk, ascsim::Passed repeats, ascsim::Passed src0Rep,
                             ascsim::Passed src1Rep, ascsim::Maker maker = ascsim::Maker()) {
    ASCSIM_GIVE(src0BlockStride, src0Blk);
    ASCSIM_GIVE(repeatTimes, repeats);
    ASCSIM_GIVE(src0RepeatStride, src0Rep);
    ASCSIM_GIVE(src1RepeatStride, src1Rep);
  }

  uint8_t src0BlockStride = DEFAULT_BLK_STRIDE;
  uint16_t repeatTimes = 0;
  uint16_t src0RepeatStride = DEFAULT_REPEAT_STRIDE;
  uint8_t src1RepeatStride = DEFAULT_REPEAT_STRIDE;
  ascsim::GivenValues ascsim_given;
};

enum class GatherMaskMode : uint8_t { VERSION_V1, VERSION_V2 };  // Reserved: it has no effect.
inline constexpr GatherMaskMode defaultGatherMaskMode = GatherMaskMode::VERSION_V2;

}  // namespace AscendC

namespace ascsim {

// A repeat of 8-bit elements has only as many lanes as one of 16-bit elements.
template <typename T>
using OffsetLane = std::conditional_t<kSizeOf<T> == 1, uint16_t, T>;
template <typename T>
inline constexpr uint32_t kDenseOffsetStride = kBlocksPerRepeat* kSizeOf<T> / sizeof(OffsetLane<T>);

// Gather and Scatter. `stride` is that of the side that has no offsets.
template <Op op, typename T>
void IssueByOffsets(const View& dst, const View& src, const View& offsets, uint32_t base,
                    const Lanes& lanes, uint32_t stride, Site site) {
  RequireSupport<op, T>();
  Instruction instruction(op, Pipe::kV, site);
  instruction.lanes = lanes;
  instruction.argument = base;
  if constexpr (op == Op::kGather) {
    instruction.AddLanes(dst, kDTypeOf<T>, Use::kWrite, 1, stride);
    instruction.AddListed(src, kDTypeOf<T>, Use::kRead);
  } else {
    instruction.AddListed(dst, kDTypeOf<T>, Use::kWrite);
    instruction.AddLanes(src, kDTypeOf<T>, Use::kRead, 1, stride);
  }
  instruction.AddLanes(offsets, DType::kUint32, Use::kRead, 1,
                       lanes.per_repeat * sizeof(uint32_t) / kBlockBytes);
  Issue(instruction);
}

// Their count forms.
template <Op op, typename T>
void IssueFirstByOffsets(const View& dst, const View& src, const View& offsets, uint32_t base,
                         uint32_t count, Site site) {
  const auto issue = [&](uint64_t first, uint32_t elements) {
    IssueByOffsets<op, T>(dst.Advanced(first * kSizeOf<T>), src,
                          offsets.Advanced(first * sizeof(uint32_t)), base,
                          FirstLanes<OffsetLane<T>>(elements, site), kDenseOffsetStride<T>, site);
  };
  if (op != Op::kGather || !TargetHas(Feature::kGatherCountsRepeats)) return issue(0, count);
  constexpr uint32_t kPerRepeat = kRepeatBytes / sizeof(OffsetLane<T>);
  const uint32_t rest = count % kPerRepeat;
  if (count / kPerRepeat <= kMaxRepeatField) {
    issue(0, count);
  } else {
    NoteCaveat(Caveat::kGatherRepeatsWrap, site);
    issue(0, (count / kPerRepeat & kMaxRepeatField) * kPerRepeat);
    issue(count - rest, rest);
  }
  if (rest != 0) LeaveFirstLanes(rest);
}

// `pattern` is null for one of the fixed patterns. Returns how many elements were kept.
inline uint64_t IssueGatherMask(DType type, const View& dst, const View& src, const View* pattern,
                                uint8_t fixed_pattern, bool counts, uint32_t mask,
                                const AscendC::GatherMaskParams& params, Site site) {
  const uint32_t per_repeat = kRepeatBytes * 8 / BitsOf(type);
  if (counts) CheckRange("mask", mask, 1, UINT32_MAX, site);
  const bool counts_all = counts && TargetHas(Feature::kGatherMaskCountsAll);
  params.ascsim_given.Check(counts_all ? UnitsFor(mask, per_repeat) : params.repeatTimes, site);
  Rows rows{params.repeatTimes, counts ? mask : per_repeat};
  if (counts_all) rows = {UnitsFor(mask, per_repeat), mask < per_repeat ? mask : per_repeat};
  Instruction instruction(Op::kGatherMask, Pipe::kV, site);
  instruction.detail = &rows;
  instruction.scalar = counts_all ? mask : rows.count * rows.elements;
  instruction.mode = fixed_pattern;
  instruction.AddListed(dst, type, Use::kWrite);
  AddStrided(instruction, src, type, Use::kRead, params.src0BlockStride * kBlockBytes,
             params.src0RepeatStride * kBlockBytes);
  if (pattern != nullptr) {
    instruction.AddBursts(*pattern, DType::kUint8, Use::kRead, static_cast<uint32_t>(rows.count),
                          UnitsFor(rows.elements, 8), params.src1RepeatStride * kBlockBytes,
                          kBlockBytes);
  } else {
    CheckRange("src1Pattern", fixed_pattern, 1, TargetHas(Feature::kGatherMaskKeepsAll) ? 7 : 6,
               site);
  }
  IssueUnmasked(instruction, rows.count * RoundUp(rows.elements, per_repeat), per_repeat);
  CoreRegisters().counter_mode = false;
  LeaveMask(mask, 0);
  return instruction.scalar == 0 ? 0 : LastResults().kept_by_gather_mask;
}

}  // namespace ascsim

namespace AscendC {

#define ASCSIM_OFFSET_CALLS(Name, Stride)                                                       \
  template <typename T>                                                                         \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src,                               \
            const LocalTensor<uint32_t>& offsets, uint32_t baseAddr, uint32_t count,            \
            ascsim::Site site = {}) {                                                           \
    ascsim::IssueFirstByOffsets<ascsim::Op::k##Name, T>(dst.view(), src.view(), offsets.view(), \
                                                        baseAddr, count, site);                 \
  }                                                                                             \
  template <typename T>                                                                         \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src,                               \
            const LocalTensor<uint32_t>& offsets, uint32_t baseAddr, ascsim::MaskArgument mask, \
            ascsim::Passed repeatTime, ascsim::Passed repStride, ascsim::Site site = {}) {      \
    ascsim::IssueByOffsets<ascsim::Op::k##Name, T>(                                             \
        dst.view(), src.view(), offsets.view(), baseAddr,                                       \
        mask.ToLanes<ascsim::Op::k##Name, ascsim::OffsetLane<T>, true>(repeatTime, {}, site),   \
        ascsim::Narrowed<Stride>("repStride", repStride, site, repeatTime > 1), site);          \
  }
ASCSIM_OFFSET_CALLS(Gather, uint16_t)
ASCSIM_OFFSET_CALLS(Scatter, uint8_t)
#undef ASCSIM_OFFSET_CALLS

template <typename T>
void Gatherb(const LocalTensor<T>& dst, const LocalTensor<T>& src,
             const LocalTensor<uint32_t>& offset, ascsim::Passed repeatTime,
             const GatherRepeatParams& repeatParams, ascsim::Site site = {}) {
  using ascsim::Use;
  constexpr uint32_t kPerRepeat = ascsim::kRepeatBytes / ascsim::kSizeOf<T>;
  ascsim::RequireSupport<ascsim::Op::kGatherb, T>();
  const uint32_t repeats = ascsim::Narrowed<uint8_t>("repeatTime", repeatTime, site);
  repeatParams.ascsim_given.Check(repeats, site);
  ascsim::Instruction instruction(ascsim::Op::kGatherb, ascsim::Pipe::kV, site);
  instruction.AddLanes(dst.view(), ascsim::kDTypeOf<T>, Use::kWrite,
                       repeatParams.dstBlkStride == 0 ? 1 : repeatParams.dstBlkStride,
                       repeatParams.dstRepStride);
  instruction.AddListed(src.view(), ascsim::kDTypeOf<T>, Use::kRead);
  ascsim::AddRun(instruction, offset.view(), ascsim::DType::kUint32, Use::kRead,
                 repeats * ascsim::kBlocksPerRepeat * sizeof(uint32_t));
  ascsim::IssueUnmasked(instruction, repeats * kPerRepeat, kPerRepeat);
}

template <typename T, typename U, GatherMaskMode mode = defaultGatherMaskMode>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src0,
                const LocalTensor<U>& src1Pattern, bool reduceMode, uint32_t mask,
                const GatherMaskParams& gatherMaskParams, uint64_t& rsvdCnt,
                ascsim::Site site = {}) {
  ascsim::RequireSupport<ascsim::Op::kGatherMask, T>();
  static_assert((ascsim::kSizeOf<T> != 2 && ascsim::kSizeOf<T> != 4) ||
                    ascsim::kDTypeOf<U> ==
                        (ascsim::kSizeOf<T> == 2 ? ascsim::DType::kUint16 : ascsim::DType::kUint32),
                "GatherMask's pattern is uint16_t for 16-bit data and uint32_t for 32-bit data");
  rsvdCnt =
      ascsim::IssueGatherMask(ascsim::kDTypeOf<T>, dst.view(), src0.view(), &src1Pattern.view(), 0,
                              reduceMode, mask, gatherMaskParams, site);
}

template <typename T, GatherMaskMode mode = defaultGatherMaskMode>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src0, uint8_t src1Pattern,
                bool reduceMode, uint32_t mask, const GatherMaskParams& gatherMaskParams,
                uint64_t& rsvdCnt, ascsim::Site site = {}) {
  ascsim::RequireSupport<ascsim::Op::kGatherMask, T>();
  rsvdCnt = ascsim::IssueGatherMask(ascsim::kDTypeOf<T>, dst.view(), src0.view(), nullptr,
                                    src1Pattern, reduceMode, mask, gatherMaskParams, site);
}

template <typename T>
void BilinearInterpolation(const LocalTensor<T>& dst, const LocalTensor<T>& src0,
                           const LocalTensor<uint32_t>& src0Offset, const LocalTensor<T>& src1,
                           ascsim::MaskArgument mask, ascsim::Passed hRepeatIn, bool repeatMode,
                           ascsim::Passed dstBlkStrideIn, ascsim::Passed vROffsetIn,
                           ascsim::Passed vRepeatIn, const LocalTensor<uint8_t>& sharedTmpBuffer,
                           ascsim::Site site = {}) {
  using ascsim::AddRun, ascsim::DType, ascsim::kBlockBytes, ascsim::kBlocksPerRepeat, ascsim::Use;
  ascsim::RequireSupport<ascsim::Op::kBilinearInterpolation, T>();
  const auto hRepeat = ascsim::Narrowed<uint8_t>("hRepeat", hRepeatIn, site);
  const auto vRepeat = ascsim::Narrowed<uint8_t>("vRepeat", vRepeatIn, site);
  const auto vROffset = ascsim::Narrowed<uint16_t>("vROffset", vROffsetIn, site);
  const auto dstBlkStride = ascsim::Narrowed<uint16_t>("dstBlkStride", dstBlkStrideIn, site);
  ascsim::CheckRange("hRepeat", hRepeat, 1, UINT8_MAX, site);
  ascsim::CheckRange("vRepeat", vRepeat, 1, UINT8_MAX, site);
  ascsim::CheckRange("vROffset", vROffset, 128, UINT16_MAX - 1, site);
  if (vROffset * ascsim::kSizeOf<T> % kBlockBytes != 0) {
    ascsim::ReportParameter("vROffset must span whole 32-byte blocks", site);
  }
  const uint64_t blocks = uint64_t{hRepeat} * vRepeat * kBlocksPerRepeat;
  const uint64_t weights = repeatMode ? blocks : blocks / kBlocksPerRepeat;
  ascsim::Instruction instruction(ascsim::Op::kBilinearInterpolation, ascsim::Pipe::kV, site);
  instruction.lanes = mask.ToLanes<ascsim::Op::kBilinearInterpolation, T, true>(
      hRepeat == 0 ? 0 : vRepeat, {}, site);
  instruction.argument = hRepeat;
  instruction.mode = repeatMode;
  instruction.AddLanes(dst.view(), DType::kHalf, Use::kWrite, dstBlkStride,
                       vROffset * ascsim::kSizeOf<T> / kBlockBytes);
  instruction.AddListed(src0.view(), DType::kHalf, Use::kRead);
  AddRun(instruction, src0Offset.view(), DType::kUint32, Use::kRead, blocks * sizeof(uint32_t));
  AddRun(instruction, src1.view(), DType::kHalf, Use::kRead, weights * ascsim::kSizeOf<T>);
  // dav-2201 keeps the gathered blocks there, and a block for each weight; the 310P, addresses.
  AddRun(instruction, sharedTmpBuffer.view(), DType::kUint8, Use::kScratch,
         ascsim::TargetHas(ascsim::Feature::kInterpolationByAddress)
             ? blocks * sizeof(uint32_t)
             : (blocks + ascsim::RoundUp(weights, kBlocksPerRepeat)) * kBlockBytes);
  ascsim::CoreRegisters().counter_mode = false;
  ascsim::Issue(instruction);
}

}  // namespace AscendC
