#pragma once

#include "exec/simd/lane_kernels.h"
#include "machine/core.h"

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

inline LaneKernel KernelOf(const Instruction& instruction) {
  const Operand* operands = instruction.operands;
  if (instruction.op == Op::kCast) return LaneKernels().Cast(operands[0].type, operands[1].type);
  return FindLaneKernel(instruction.op, operands[0].type);
}

void RunLanewise(Core& core, const Instruction& instruction);

// For the element-wise operations whose shape is irregular.
class HandlerTable;
void RegisterElementwiseHandlers(HandlerTable& handlers);

}  // namespace ascsim
