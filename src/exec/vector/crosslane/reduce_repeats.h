// What all reductions share. Operand 1 holds the lanes; masked ones count as a value that changes
// nothing.
#pragma once

#include <limits>

#include "exec/simd/fold.h"
#include "exec/vector/crosslane/crosslane.h"

namespace ascsim::reduction {

using AscendC::ReduceOrder;
using AscendC::ReduceType;

inline constexpr uint64_t kBatchRepeats = 32;
inline constexpr float kInfinity = std::numeric_limits<float>::infinity();

inline ReduceType KindOf(const Instruction& instruction) {
  return static_cast<ReduceType>(instruction.mode);
}
inline ReduceOrder OrderOf(const Instruction& instruction) {
  return static_cast<ReduceOrder>(instruction.argument);
}

// The lanes that give one result.
inline uint32_t GroupOf(const Instruction& instruction) {
  if (instruction.op == Op::kReducePairElem) return 2;
  const uint32_t per_repeat = instruction.lanes.per_repeat;
  return instruction.op == Op::kReduceDataBlock ? per_repeat / kBlocksPerRepeat : per_repeat;
}

inline float NeutralOf(ReduceType kind) {
  if (kind == ReduceType::SUM) return -0.0F;
  return kind == ReduceType::MAX ? -kInfinity : kInfinity;
}

// Puts a repeat's lanes end to end.
template <typename T>
void Stage(const Instruction& instruction, uint64_t repeat, T neutral, T* staged) {
  constexpr uint32_t kPerRepeat = kRepeatBytes / sizeof(T);
  const Operand& src = instruction.operands[1];
  const uint32_t unbroken = src.block_stride == kBlockBytes ? kPerRepeat : kBlockBytes / sizeof(T);
  const Lanes& lanes = instruction.lanes;
  if (unbroken == kPerRepeat && lanes.form == Lanes::Form::kCount &&
      (repeat + 1) * kPerRepeat <= lanes.count) {
    std::memcpy(staged, Pointer(src.view.address + repeat * src.stride), kRepeatBytes);
    return;
  }
  std::fill_n(staged, kPerRepeat, neutral);
  ForEachLaneRun(instruction.lanes, repeat, [&](uint32_t first, uint32_t length) {
    for (uint32_t lane = first; lane < first + length;) {
      const uint32_t end = std::min(first + length, (lane | (unbroken - 1)) + 1);
      std::memcpy(staged + lane, Pointer(LaneAddress(src, repeat, lane)), (end - lane) * sizeof(T));
      lane = end;
    }
  });
}

// Calls visit(repeat, results) with the results of each repeat's groups.
template <typename T, typename Visit>
void FoldEachRepeat(const Core& core, const Instruction& instruction, Visit visit) {
  constexpr uint32_t kPerRepeat = kRepeatBytes / sizeof(T);
  const Lanes& lanes = instruction.lanes;
  const Operand& src = instruction.operands[1];
  const Fold fold{KindOf(instruction), src.type, core.registers.saturate, GroupOf(instruction)};
  const uint32_t groups = kPerRepeat / fold.group;
  const uint64_t repeats = RepeatsOf(lanes);
  const uint64_t in_place = IsDense(lanes, src) ? lanes.count / kPerRepeat : 0;
  alignas(64) T staged[kBatchRepeats * kPerRepeat];
  alignas(64) float results[kBatchRepeats * kPerRepeat / 2];
  for (uint64_t first = 0; first < repeats;) {
    const uint64_t batch = std::min(kBatchRepeats, (first < in_place ? in_place : repeats) - first);
    Address from = src.view.address + first * kRepeatBytes;
    if (first >= in_place) {
      const T neutral(NeutralOf(fold.kind));
      for (uint64_t i = 0; i < batch; ++i) {
        Stage(instruction, first + i, neutral, staged + i * kPerRepeat);
      }
      from = AddressOf(staged);
    }
    FoldRepeats(fold, Pointer(from), batch, results);
    for (uint64_t i = 0; i < batch; ++i) visit(first + i, results + i * groups);
    first += batch;
  }
}

// The first active lane of a repeat that holds `value`.
template <typename T>
uint32_t FindLane(const Instruction& instruction, uint64_t repeat, float value) {
  constexpr uint32_t kPerBlock = kBlockBytes / sizeof(T);
  const Operand& src = instruction.operands[1];
  const Address start = src.view.address + repeat * src.stride;
  uint32_t found = UINT32_MAX;
  ForEachLaneRun(instruction.lanes, repeat, [&](uint32_t first, uint32_t length) {
    for (uint32_t lane = first; lane < first + length && lane < found; ++lane) {
      const float held = LoadAt<T>(start + lane / kPerBlock * uint64_t{src.block_stride} +
                                   lane % kPerBlock * sizeof(T));
      if (held == value || (std::isnan(held) && std::isnan(value))) found = lane;
    }
  });
  return found;
}

// The maximum or minimum over the repeats so far, and the first repeat that has it.
template <typename T>
class Leader {
 public:
  Leader(const Core& core, ReduceType kind)
      : saturate_(core.registers.saturate), maximum_(kind == ReduceType::MAX) {}

  // True if `repeat` takes the lead. Saturation applies to each repeat before they are compared.
  bool Offer(uint64_t repeat, float extreme) {
    const float value = saturate_ ? static_cast<float>(Rounded<T>(extreme, true)) : extreme;
    const bool beaten = maximum_ ? value <= value_ : value >= value_;
    if (repeat != 0 && (beaten || std::isnan(value_))) {
      if (value == value_ && std::signbit(value) != maximum_) value_ = value;
      return false;
    }
    value_ = value;
    unsaturated_ = extreme;
    repeat_ = repeat;
    return true;
  }
  T Value() const { return Rounded<T>(value_, false); }
  uint64_t FindIndex(const Instruction& instruction) const {
    return repeat_ * instruction.lanes.per_repeat + FindLane<T>(instruction, repeat_, unsaturated_);
  }

 private:
  bool saturate_;
  bool maximum_;
  float value_ = 0;
  float unsaturated_ = 0;
  uint64_t repeat_ = 0;
};

template <typename T>
void StoreResult(Address to, ReduceOrder order, T value, uint32_t index) {
  using Index = std::conditional_t<sizeof(T) == 2, uint16_t, uint32_t>;
  if (order == ReduceOrder::ORDER_ONLY_VALUE) return StoreAt(to, value);
  if (order == ReduceOrder::ORDER_ONLY_INDEX) return StoreAt(to, index);
  const bool index_first = order == ReduceOrder::ORDER_INDEX_VALUE;
  StoreAt(to + (index_first ? sizeof(T) : 0), value);
  StoreAt(to + (index_first ? 0 : sizeof(T)), static_cast<Index>(index));
}

template <auto kForHalf, auto kForFloat>
void ByFloatType(Core& core, const Instruction& instruction) {
  (instruction.operands[0].type == DType::kHalf ? kForHalf : kForFloat)(core, instruction);
}

}  // namespace ascsim::reduction
