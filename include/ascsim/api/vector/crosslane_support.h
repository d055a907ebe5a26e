// What the calls that work across lanes share.
#pragma once

#include <cstdint>

#include "ascsim/api/local_tensor.h"
#include "ascsim/api/support.h"
#include "ascsim/api/vector/mask.h"
#include "ascsim/isa/crosslane.h"

namespace ascsim {

inline constexpr int64_t kMaxRepeatField = UINT8_MAX;
inline constexpr int64_t kMaxStrideField = UINT16_MAX;

// A parameter as the chip sees it in a field whose largest value is `all_ones`.
inline uint32_t InField(const char* name, int64_t value, int64_t all_ones, Site site) {
  CheckRange(name, value, 0, all_ones, site);
  return static_cast<uint32_t>(value & all_ones);
}

inline const CrosslaneResults& LastResults() {
  const View view = RegisterView(kCrosslaneResultsOffset, sizeof(CrosslaneResults));
  return *reinterpret_cast<const CrosslaneResults*>(view.address);
}

inline void AddRun(Instruction& instruction, const View& view, DType type, Use use, uint64_t bytes,
                   uint32_t alignment = kBlockBytes) {
  instruction.AddBursts(view, type, use, 1, bytes, 0, alignment);
}

// A listed operand with strides for its handler to follow, in bytes.
inline void AddStrided(Instruction& instruction, const View& view, DType type, Use use,
                       uint32_t block_stride, uint64_t stride, uint32_t alignment = kBlockBytes) {
  instruction.AddListed(view, type, use, alignment);
  Operand& operand = instruction.operands[instruction.operand_count - 1];
  operand.block_stride = block_stride;
  operand.stride = stride;
}

// Issues an instruction that the mask registers neither steer nor are changed by.
inline void IssueUnmasked(Instruction& instruction, uint64_t count, uint32_t per_repeat) {
  instruction.lanes = {Lanes::Form::kCount, static_cast<uint16_t>(per_repeat), 0, count, {0, 0}};
  Registers& registers = CoreRegisters();
  const Registers before = registers;
  Issue(instruction);
  registers = before;
}

// For calls that set the mask for their own use, and do not restore it.
inline void LeaveMask(uint64_t low, uint64_t high) {
  Registers& registers = CoreRegisters();
  registers.mask[0] = low;
  registers.mask[1] = high;
}
// The lanes of `pattern` among the first `lanes`, which are at least 1.
inline void LeaveFirstLanes(uint64_t lanes, uint64_t pattern = ~uint64_t{0}) {
  const auto low_bits = [&](uint64_t count) { return pattern & ~uint64_t{0} >> (64 - count); };
  LeaveMask(lanes < 64 ? low_bits(lanes) : pattern, lanes > 64 ? low_bits(lanes - 64) : 0);
}

// Members of some parameter structures that the chip no longer looks at.
struct IgnoredRepeatParams {
  uint32_t blockNumber = 0;
  uint8_t src0BlkStride = 0, src1BlkStride = 0, src0RepStride = 0, src1RepStride = 0;
  bool repeatStrideMode = false, strideSizeMode = false;
};

}  // namespace ascsim
