#pragma once

#include "ascsim/abi/short_calls.h"
#include "exec/simd/lane_kernels.h"
#include "machine/core.h"
#include "machine/lanes.h"

namespace ascsim {

// An instruction's parameters for its lane kernel, with `addresses` in place of its operands'.
inline LaneArguments ArgumentsOf(const Core& core, const Instruction& instruction,
                                 const Address* addresses, uint64_t lanes) {
  const int last = instruction.operand_count - 1;
  return {Pointer(addresses[0]),
          {Pointer(addresses[last < 1 ? 0 : 1]), Pointer(addresses[last])},
          lanes,
          instruction.scalar,
          instruction.operands[last].type,
          instruction.mode,
          core.registers.saturate,
          false,
          core.registers.saturate_casts};
}

inline LaneForm FormOf(const Instruction& instruction) {
  const Operand* operands = instruction.operands;
  return {instruction.op,   operands[0].type,          operands[instruction.operand_count - 1].type,
          instruction.mode, instruction.operand_count, operands[0].use};
}

inline LaneKernel KernelOf(LaneForm form) {
  return FindLaneKernel(form.op, form.type, form.source_type);
}

inline bool IsDenseLanewise(const Instruction& instruction) {
  return InfoOf(instruction.op).shape == Shape::kLanewise &&
         std::all_of(instruction.operands, instruction.operands + instruction.operand_count,
                     [&](const Operand& operand) { return IsDense(instruction.lanes, operand); });
}

void RunLanewise(Core& core, const Instruction& instruction);

// For the element-wise operations whose shape is irregular.
class HandlerTable;
void RegisterElementwiseHandlers(HandlerTable& handlers);

}  // namespace ascsim
