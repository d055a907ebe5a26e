// What the handlers of the cross-lane operations share.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstring>

#include "ascsim/isa/crosslane.h"
#include "exec/executor.h"
#include "machine/lanes.h"

namespace ascsim {

void RegisterReductions(HandlerTable& table);
void RegisterGroupReductions(HandlerTable& table);
void RegisterGathers(HandlerTable& table);
void RegisterGatherMask(HandlerTable& table);
void RegisterSorts(HandlerTable& table);
void RegisterMerges(HandlerTable& table);
void RegisterTransposes(HandlerTable& table);
void RegisterSpreads(HandlerTable& table);

// Runs the common forms of CreateVecIndex. If it is false, nothing has been written.
bool FillDenseIndices(const Core& core, const Instruction& instruction);

inline uint32_t ElementBytes(const Operand& operand) { return BitsOf(operand.type) / 8; }

template <typename T>
T LoadAt(Address address) {
  T value;
  std::memcpy(&value, Pointer(address), sizeof(T));
  return value;
}

template <typename T>
void StoreAt(Address address, const T& value) {
  std::memcpy(Pointer(address), &value, sizeof(T));
}

inline CrosslaneResults& ResultsOf(Core& core) {
  return *Pointer<CrosslaneResults>(
      core.memories.RegisterView(kCrosslaneResultsOffset, sizeof(CrosslaneResults)).address);
}

// A result as the vector unit gives it in half or float. Every NaN has the same bits.
template <typename T>
T Rounded(double value, bool saturate) {
  if constexpr (std::is_same_v<T, half>) {
    if (std::isnan(value)) return half::FromBits(saturate ? 0 : INT16_MAX);
    return half(saturate ? std::clamp(value, -65504.0, 65504.0) : value);
  } else {
    return std::isnan(value) ? __builtin_bit_cast(float, INT32_MAX) : static_cast<float>(value);
  }
}

// Blocks are counted over all repeats.
inline Address BlockAddress(const Operand& operand, uint64_t block) {
  return operand.view.address + block / kBlocksPerRepeat * operand.stride +
         block % kBlocksPerRepeat * operand.block_stride;
}

// Calls visit(repeat, lane) for each active lane, in order.
template <typename Visit>
void ForEachLane(const Lanes& lanes, Visit visit) {
  for (uint64_t repeat = 0, repeats = RepeatsOf(lanes); repeat < repeats; ++repeat) {
    ForEachLaneRun(lanes, repeat, [&](uint32_t first, uint32_t length) {
      for (uint32_t lane = first; lane < first + length; ++lane) visit(repeat, lane);
    });
  }
}

// Fills the scratch operand, if there is one, with NaN: what it held is gone on the chip too.
inline void SpoilScratch(const Instruction& instruction) {
  const Operand& last = instruction.operands[instruction.operand_count - 1];
  if (last.use == Use::kScratch && last.burst_bytes != 0) {
    std::memset(Pointer(last.view.address), LocalMemories::kUnwrittenByte, last.burst_bytes);
  }
}

}  // namespace ascsim
