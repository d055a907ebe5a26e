// Reductions of a whole tensor to one value.
#pragma once

#include "ascsim/api/vector/crosslane_support.h"

namespace ascsim {

// The elements of sharedTmpBuffer that hold intermediate results. A search for an index keeps
// every round's, each from the start of a block.
constexpr uint64_t ReductionScratch(Op op, bool with_index, uint64_t repeats, uint32_t per_repeat) {
  if (op == Op::kReduceSum) return repeats;
  uint64_t round = 2 * repeats;
  if (!with_index) return round;
  uint64_t earlier = 0;
  do {
    earlier += RoundUp(round, per_repeat / kBlocksPerRepeat);
    round = 2 * UnitsFor(round, per_repeat);
  } while (round > 2);
  return earlier + round;
}

// A search goes in rounds. Each repeat leaves a value and an index, and the next round masks out
// the indices.
inline void LeaveMaskOfLastRound(const Lanes& lanes, uint64_t repeats) {
  constexpr uint64_t kValues = 0x5555555555555555;
  if (repeats == 1) {
    if (lanes.form == Lanes::Form::kCount) LeaveFirstLanes(lanes.count);
    return;
  }
  uint64_t elements = 2 * repeats;
  while (elements > lanes.per_repeat) elements = 2 * UnitsFor(elements, lanes.per_repeat);
  LeaveFirstLanes(elements, kValues);
}

// A sum with no scratch adds its repeats in sequence.
inline void IssueWholeReduction(Op op, DType type, const View& dst, const View& src,
                                const View* scratch, const Lanes& lanes, uint32_t src_stride,
                                bool with_index, Site site) {
  using AscendC::ReduceOrder;
  using AscendC::ReduceType;
  const uint32_t element_bytes = BitsOf(type) / 8;
  const auto order = with_index ? ReduceOrder::ORDER_VALUE_INDEX : ReduceOrder::ORDER_ONLY_VALUE;
  const uint32_t result_bytes = ResultBytes(order, element_bytes);
  const ReduceType extreme = op == Op::kReduceMax ? ReduceType::MAX : ReduceType::MIN;
  Instruction instruction(op, Pipe::kV, site);
  instruction.lanes = lanes;
  instruction.mode = static_cast<uint8_t>(op == Op::kReduceSum ? ReduceType::SUM : extreme);
  instruction.argument = static_cast<uint32_t>(order);
  AddRun(instruction, dst, type, Use::kWrite, result_bytes, result_bytes);
  instruction.AddLanes(src, type, Use::kRead, 1, src_stride);
  if (scratch == nullptr) return Issue(instruction);
  uint64_t count = lanes.count;
  if (lanes.form != Lanes::Form::kCount) {
    const uint64_t counter = lanes.mask[0] < UINT32_MAX ? lanes.mask[0] : UINT32_MAX;
    count = CoreRegisters().counter_mode ? counter : uint64_t{lanes.repeats} * lanes.per_repeat;
  }
  const uint64_t repeats = UnitsFor(count, lanes.per_repeat);
  if (repeats > 1) {
    // The reference's formula leaves out a partial last repeat.
    const uint64_t elements =
        ReductionScratch(op, with_index, count / lanes.per_repeat, lanes.per_repeat);
    AddRun(instruction, *scratch, type, Use::kScratch, elements * element_bytes);
  }
  Issue(instruction);
  if (op != Op::kReduceSum && count != 0) LeaveMaskOfLastRound(lanes, repeats);
}

template <Op op, typename T>
void ReduceStrided(const View& dst, const View& src, const View& scratch, MaskArgument mask,
                   int32_t repeats, int32_t stride, bool with_index, Site site) {
  RequireSupport<op, T>();
  CheckRange("repeatTime", repeats, 0, INT32_MAX, site);
  IssueWholeReduction(op, kDTypeOf<T>, dst, src, &scratch,
                      mask.ToLanes<T, true>(repeats < 0 ? 0 : repeats),
                      InField("srcRepStride", stride, kMaxStrideField, site), with_index, site);
}

template <typename T>
T ElementFromBits(uint32_t bits) {
  T value{};
  __builtin_memcpy(&value, &bits, sizeof(T) < sizeof(bits) ? sizeof(T) : sizeof(bits));
  return value;
}

}  // namespace ascsim

namespace AscendC {

template <typename T, bool isSetMask = true>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src,
               const LocalTensor<T>& sharedTmpBuffer, int32_t count, ascsim::Site site = {}) {
  // isSetMask counts only where there is an accumulator.
  constexpr bool kAccumulates = ascsim::TargetHas(ascsim::Feature::kSumAccumulator);
  ascsim::RequireSupport<ascsim::Op::kReduceSum, T>();
  ascsim::IssueWholeReduction(ascsim::Op::kReduceSum, ascsim::kDTypeOf<T>, dst.view(), src.view(),
                              kAccumulates ? nullptr : &sharedTmpBuffer.view(),
                              ascsim::FirstLanes<T, (isSetMask || !kAccumulates)>(count, site),
                              DEFAULT_REPEAT_STRIDE, false, site);
  if (kAccumulates) ascsim::AwaitAccumulator(site);
}

template <typename T>
void ReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src,
               const LocalTensor<T>& sharedTmpBuffer, ascsim::MaskArgument mask, int32_t repeatTime,
               int32_t srcRepStride, ascsim::Site site = {}) {
  ascsim::ReduceStrided<ascsim::Op::kReduceSum, T>(dst.view(), src.view(), sharedTmpBuffer.view(),
                                                   mask, repeatTime, srcRepStride, false, site);
}

#define ASCSIM_EXTREME_CALLS(Name)                                                                 \
  template <typename T>                                                                            \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src,                                  \
            const LocalTensor<T>& sharedTmpBuffer, int32_t count, bool calIndex = false,           \
            ascsim::Site site = {}) {                                                              \
    ascsim::RequireSupport<ascsim::Op::k##Name, T>();                                              \
    ascsim::IssueWholeReduction(ascsim::Op::k##Name, ascsim::kDTypeOf<T>, dst.view(), src.view(),  \
                                &sharedTmpBuffer.view(), ascsim::FirstLanes<T>(count, site),       \
                                DEFAULT_REPEAT_STRIDE, calIndex, site);                            \
  }                                                                                                \
  template <typename T>                                                                            \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src,                                  \
            const LocalTensor<T>& sharedTmpBuffer, ascsim::MaskArgument mask, int32_t repeatTime,  \
            int32_t srcRepStride, bool calIndex = false, ascsim::Site site = {}) {                 \
    ascsim::ReduceStrided<ascsim::Op::k##Name, T>(dst.view(), src.view(), sharedTmpBuffer.view(),  \
                                                  mask, repeatTime, srcRepStride, calIndex, site); \
  }                                                                                                \
  /* Without this one, a stride of literal 0 could also pass for the count form's site. */         \
  template <typename T>                                                                            \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src,                                  \
            const LocalTensor<T>& sharedTmpBuffer, int32_t mask, int32_t repeatTime,               \
            int32_t srcRepStride, bool calIndex = false, ascsim::Site site = {}) {                 \
    Name(dst, src, sharedTmpBuffer, ascsim::MaskArgument(mask), repeatTime, srcRepStride,          \
         calIndex, site);                                                                          \
  }
ASCSIM_EXTREME_CALLS(ReduceMax)
ASCSIM_EXTREME_CALLS(ReduceMin)
#undef ASCSIM_EXTREME_CALLS

template <typename T>
T GetReduceRepeatSumSpr() {
  ascsim::RequireSupport<ascsim::Op::kGetReduceRepeatSumSpr, T>();
  return ascsim::ElementFromBits<T>(ascsim::LastResults().sum);
}

template <typename T>
void GetReduceRepeatMaxMinSpr(T& maxMinValue, T& maxMinIndex) {
  ASCSIM_REQUIRE(T, kExtremeWithIndex, "GetReduceRepeatMaxMinSpr with an index");
  ascsim::RequireSupport<ascsim::Op::kGetReduceRepeatMaxMinSpr, T>();
  maxMinValue = ascsim::ElementFromBits<T>(ascsim::LastResults().extreme);
  maxMinIndex = ascsim::ElementFromBits<T>(ascsim::LastResults().extreme_index);
}

template <typename T>
void GetReduceRepeatMaxMinSpr(T& maxMinValue) {
  ASCSIM_REQUIRE(T, kExtremeWithoutIndex, "GetReduceRepeatMaxMinSpr without an index");
  ascsim::RequireSupport<ascsim::Op::kGetReduceRepeatMaxMinSpr, T>();
  maxMinValue = ascsim::ElementFromBits<T>(ascsim::LastResults().extreme);
}

// The names before CANN 9.1.
template <typename T>
T GetAccVal() {
  return GetReduceRepeatSumSpr<T>();
}
template <typename T>
void GetReduceMaxMinCount(T& maxMinValue, T& maxMinIndex) {
  GetReduceRepeatMaxMinSpr(maxMinValue, maxMinIndex);
}
template <typename T>
void GetReduceMaxMinCount(T& maxMinValue) {
  GetReduceRepeatMaxMinSpr(maxMinValue);
}
// The register's bits, which callers reinterpret.
template <int..., typename T = float>
int64_t GetAccVal() {
  return static_cast<int64_t>(ascsim::ScalarBits(GetReduceRepeatSumSpr<T>()));
}

}  // namespace AscendC
