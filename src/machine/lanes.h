// Masks, strides and repeats, written once for validation, execution and the observers.
#pragma once

#include <algorithm>
#include <cstdint>

#include "ascsim/isa/instruction.h"
#include "machine/footprint.h"

namespace ascsim {

class Core;

constexpr uint64_t LowBits(int64_t count) {
  return count <= 0 ? 0 : ~uint64_t{0} >> (count < 64 ? 64 - count : 0);
}

// Whether a call's own mask names only lanes that its repeats have.
inline bool IsMaskInRange(const Lanes& lanes) {
  if (lanes.form == Lanes::Form::kLength) return lanes.mask[0] <= lanes.per_repeat;
  return lanes.form != Lanes::Form::kBits || ((lanes.mask[0] & ~LowBits(lanes.per_repeat)) == 0 &&
                                              (lanes.per_repeat > 64 || lanes.mask[1] == 0));
}

[[gnu::always_inline]] inline void ChooseMask(Registers& registers, uint64_t low, uint64_t high) {
  registers.mask[0] = registers.chosen_mask[0] = low;
  registers.mask[1] = registers.chosen_mask[1] = high;
  registers.mask_choice = registers.counter_mode ? MaskChoice::kCount : MaskChoice::kBits;
}

// The lanes of a strided call, with the mask registers folded in. A call with isSetMask writes its
// mask to them, where later calls find it.
[[gnu::always_inline]] inline Lanes FoldMask(Registers& registers, const Lanes& given) {
  uint64_t low = given.mask[0];
  uint64_t high = given.mask[1];
  const bool counts = registers.counter_mode;
  if (given.form == Lanes::Form::kRegister) {
    low = registers.mask[0];
    high = registers.mask[1];
  } else {
    if (given.form == Lanes::Form::kLength && !counts) {
      const auto length = static_cast<int64_t>(std::min<uint64_t>(low, given.per_repeat));
      low = LowBits(length);
      high = LowBits(length - 64);
    }
    ChooseMask(registers, low, high);
  }
  Lanes lanes{Lanes::Form::kCount,
              given.per_repeat,
              given.repeats,
              std::min<uint64_t>(low, UINT32_MAX),
              {given.mask[0], given.mask[1]}};
  if (counts) return lanes;
  const uint64_t all[2] = {LowBits(lanes.per_repeat), LowBits(lanes.per_repeat - 64)};
  lanes.mask[0] = low & all[0];
  lanes.mask[1] = high & all[1];
  const bool full = lanes.mask[0] == all[0] && lanes.mask[1] == all[1];
  const bool empty = lanes.repeats == 0 || (lanes.mask[0] | lanes.mask[1]) == 0;
  lanes.form = full || empty ? Lanes::Form::kCount : Lanes::Form::kBits;
  lanes.count = full ? uint64_t{lanes.repeats} * lanes.per_repeat : 0;
  return lanes;
}

// FoldMask, with the findings that go with it.
void ResolveMaskedLanes(Core& core, Instruction& instruction);

constexpr uint64_t LaneBytes(const Operand& operand, uint64_t lanes) {
  return lanes * BitsOf(operand.type) / 8;
}

// Whether the operand's lanes lie end to end.
inline bool IsDense(const Lanes& lanes, const Operand& operand) {
  return lanes.form == Lanes::Form::kCount && operand.block_stride == kBlockBytes &&
         (lanes.count <= lanes.per_repeat ||
          operand.stride == LaneBytes(operand, lanes.per_repeat));
}

inline uint64_t RepeatsOf(const Lanes& lanes) {
  if (lanes.form != Lanes::Form::kCount) return lanes.repeats;
  return (lanes.count + lanes.per_repeat - 1) >> __builtin_ctz(lanes.per_repeat);
}

// How many lanes a whole repeat has if they are its first ones, else 0.
[[gnu::always_inline]] inline uint32_t LeadingLanes(const Lanes& lanes) {
  if (lanes.form == Lanes::Form::kCount) return lanes.per_repeat;
  const bool high = ~lanes.mask[0] == 0;
  const uint64_t word = lanes.mask[high ? 1 : 0];
  if ((word & (word + 1)) != 0 || (!high && lanes.mask[1] != 0)) return 0;
  return (high ? 64 : 0) + (~word == 0 ? 64 : __builtin_ctzll(~word));
}

// The operand's bytes as one run for each repeat, as most strided calls have them. Its count is 0
// for any other shape. Runs may overlap.
[[gnu::always_inline]] inline Span RowsOf(const Lanes& lanes, const Operand& operand) {
  const bool counted = lanes.form == Lanes::Form::kCount;
  const uint64_t repeats = RepeatsOf(lanes);
  const uint64_t bytes =
      LaneBytes(operand, counted && repeats == 1 ? lanes.count : LeadingLanes(lanes));
  const bool alike = !counted || repeats == 1 || (lanes.count & (lanes.per_repeat - 1U)) == 0;
  if (!alike || bytes == 0 || operand.type == DType::kInt4 ||
      (operand.block_stride > kBlockBytes && bytes > kBlockBytes))
    return {};
  return {operand.view.address,
          operand.block_stride == 0 ? std::min<uint64_t>(bytes, kBlockBytes) : bytes,
          operand.stride, static_cast<uint32_t>(repeats), 0};
}

inline Address LaneAddress(const Operand& operand, uint64_t repeat, uint32_t lane) {
  const uint64_t byte = LaneBytes(operand, lane);
  return operand.view.address + repeat * operand.stride +
         byte / kBlockBytes * operand.block_stride + byte % kBlockBytes;
}

// Calls visit(first_lane, lanes) for each run of active lanes in one repeat.
template <typename Visit>
void ForEachLaneRun(const Lanes& lanes, uint64_t repeat, Visit visit) {
  if (lanes.form == Lanes::Form::kCount) {
    const uint64_t left = lanes.count - repeat * lanes.per_repeat;
    visit(0U, static_cast<uint32_t>(std::min<uint64_t>(left, lanes.per_repeat)));
    return;
  }
  // The first lane from `lane` on whose bit is `set`.
  const auto find = [&](uint32_t lane, bool set) {
    for (; lane < 128; lane = (lane | 63) + 1) {
      const uint64_t word = (set ? lanes.mask[lane / 64] : ~lanes.mask[lane / 64]) >> lane % 64;
      if (word != 0) return lane + __builtin_ctzll(word);
    }
    return 128U;
  };
  for (uint32_t first = find(0, true); first < 128;) {
    const uint32_t end = find(first, false);
    visit(first, end - first);
    first = find(end, true);
  }
}

// Calls visit(addresses, lanes) for each stretch of active lanes that is contiguous in all the
// given operands, in the order that the chip works through them.
template <typename Visit>
void ForEachSegment(const Lanes& lanes, const Operand* operands, int count, Visit visit) {
  Address addresses[kMaxOperands] = {};
  bool dense = true;
  uint32_t unbroken = lanes.per_repeat;  // Lanes between the breaks that block strides make.
  for (int i = 0; i < count; ++i) {
    addresses[i] = operands[i].view.address;
    dense = dense && IsDense(lanes, operands[i]);
    if (operands[i].block_stride != kBlockBytes) {
      unbroken = std::min(unbroken, kBlockBytes * 8 / BitsOf(operands[i].type));
    }
  }
  if (dense) return visit(addresses, lanes.count);
  for (uint64_t repeat = 0, repeats = RepeatsOf(lanes); repeat < repeats; ++repeat) {
    ForEachLaneRun(lanes, repeat, [&](uint32_t first, uint32_t length) {
      for (uint32_t lane = first; lane < first + length;) {
        const uint32_t end = std::min(first + length, (lane | (unbroken - 1)) + 1);
        for (int i = 0; i < count; ++i) addresses[i] = LaneAddress(operands[i], repeat, lane);
        visit(addresses, uint64_t{end - lane});
        lane = end;
      }
    });
  }
}

uint64_t SparseExtent(const Lanes& lanes, const Operand& operand);

// The operand's bytes as one span, as nearly all have them. For any other shape its count is 0, and
// it reaches over all that is touched. Not for listed operands.
[[gnu::always_inline]] inline Span SpanOf(const Lanes& lanes, const Operand& operand) {
  const Address address = operand.view.address;
  Span span{address, operand.burst_bytes, operand.stride, operand.bursts, 0};
  if (operand.walk == Walk::kBursts) {
    if (span.count == 0 || span.bytes == 0) return {address, 0, 0, 1, 0};
  } else if (IsDense(lanes, operand)) {
    return {address, LaneBytes(operand, lanes.count), 0, 1, 0};
  } else if (span = RowsOf(lanes, operand); span.count == 0) {
    return {address, SparseExtent(lanes, operand), 0, 0, 0};
  }
  return span.count == 1 || span.stride <= span.bytes ? Span{address, span.Extent(), 0, 1, 0}
                                                      : span;
}

// Bytes from an operand's address to the end of the last one that is touched.
inline uint64_t ExtentOf(const Lanes& lanes, const Operand& operand) {
  return SpanOf(lanes, operand).Extent();
}

}  // namespace ascsim
