// Room for values that live during one step, and the pattern that 64-bit elements need.
#pragma once

#include "custom_ops/kernel/basics.h"

namespace custom_ops {

constexpr uint64_t kRepeatWords = kRepeatBytes / sizeof(uint16_t);

__aicore__ inline uint8_t RepeatsForPairs(uint32_t count) {
  return static_cast<uint8_t>(UnitsFor(count * sizeof(uint64_t), kRepeatBytes));
}

// Fills whole repeats with at least `count` elements of 64 bits. The rest are copies of the first.
__aicore__ inline void FillPairs(const Bytes& dst, uint32_t low, uint32_t high, uint32_t count) {
  uint64_t odd_lanes[2] = {0xAAAAAAAAAAAAAAAA, 0};
  AscendC::Duplicate(As<uint32_t>(dst), low, kRepeatBytes / sizeof(uint32_t));
  AwaitVector();
  AscendC::Duplicate(As<uint32_t>(dst), high, odd_lanes, 1, 1, kRepeatBlocks);
  AwaitVector();
  const auto copies = static_cast<uint8_t>(RepeatsForPairs(count) - 1);
  if (copies == 0) return;
  const AscendC::LocalTensor<uint16_t> first = As<uint16_t>(dst);
  AscendC::Or(first[kRepeatWords], first, first, kRepeatWords, copies,
              AscendC::BinaryRepeatParams(1, 1, 1, kRepeatBlocks, 0, 0));
  AwaitVector();
}

// Each slot holds a tile in the wide type.
class Scratch {
 public:
  __aicore__ inline void Init(AscendC::TPipe& pipe, const AddTiling& tiling) {
    memory_ = Reserve(pipe, buffers_[0], tiling.scratch_bytes);
    slot_bytes_ = tiling.slot_bytes;
    low_halves_ = Reserve(pipe, buffers_[1], tiling.pattern_bytes);
    if (tiling.pattern_bytes > 0) FillPairs(low_halves_, UINT32_MAX, 0, 1);
  }

  __aicore__ inline Bytes operator[](uint32_t slot) const { return memory_[slot * slot_bytes_]; }

  // Of at least `count` elements of 64 bits.
  __aicore__ inline void ClearHighHalves(const Bytes& values, uint32_t count) const {
    AscendC::And(As<uint16_t>(values), As<uint16_t>(values), As<uint16_t>(low_halves_),
                 kRepeatWords, RepeatsForPairs(count),
                 AscendC::BinaryRepeatParams(1, 1, 1, kRepeatBlocks, kRepeatBlocks, 0));
    AwaitVector();
  }

 private:
  Buffer buffers_[2];
  Bytes memory_;
  Bytes low_halves_;
  uint32_t slot_bytes_ = 0;
};

}  // namespace custom_ops
