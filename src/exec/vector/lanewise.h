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

[[gnu::always_inline]] inline const LaneKernel& KernelOf(const LaneKernelTable& table,
                                                         const LaneForm& form) {
  return table.Find(form.op, form.type, form.source_type);
}
[[gnu::always_inline]] inline const LaneKernel& KernelOf(const LaneForm& form) {
  return KernelOf(LaneKernels(), form);
}

// An element-wise operation whose lanes lie end to end in UB.
struct DenseLanes {
  [[gnu::always_inline]] DenseLanes(LaneForm lane_form, uint64_t lanes, uint64_t scalar_bits,
                                    Address dst, Address first, Address second)
      : form(lane_form),
        count(lanes),
        scalar(scalar_bits),
        operands{dst, first, second},
        result_bytes(lanes * BitsOf(form.type) / 8),
        source_bytes(lanes * BitsOf(form.source_type) / 8) {}

  LaneForm form;
  uint64_t count;
  uint64_t scalar;
  Address operands[3];  // One that it lacks is like the one before.
  uint64_t result_bytes;
  uint64_t source_bytes;
};

inline DenseLanes DenseLanesOf(const Instruction& instruction) {
  const int last = instruction.operand_count - 1;
  const auto at = [&](int index) { return instruction.operands[index].view.address; };
  return {FormOf(instruction),   instruction.lanes.count,
          instruction.scalar,    at(0),
          at(std::min(1, last)), at(last)};
}

[[gnu::always_inline]] inline LaneArguments ArgumentsOf(const Registers& registers,
                                                        const DenseLanes& lanes) {
  return {Pointer(lanes.operands[0]),
          {Pointer(lanes.operands[1]), Pointer(lanes.operands[2])},
          lanes.count,
          lanes.scalar,
          lanes.form.source_type,
          lanes.form.mode,
          registers.saturate,
          false,
          registers.saturate_casts};
}

[[gnu::always_inline]] inline void RunDense(const Registers& registers, const DenseLanes& lanes) {
  KernelOf(lanes.form)(ArgumentsOf(registers, lanes));
}

// The same for the leading lanes of several repeats. Strides count bytes.
struct LaneRows {
  [[gnu::always_inline]] LaneRows(const DenseLanes& lanes, uint32_t rows, const LaneStrides& given)
      : first(lanes), count(rows) {
#pragma GCC unroll 3
    for (int i = 0; i < 3; ++i) {
      const int known = std::min(i, lanes.form.operand_count - 1);
      strides[i] = given.repeat[known] * kBlockBytes;
      block_strides[i] = given.block[known] * kBlockBytes;
    }
  }

  bool NeedsStaging() const {
    return block_strides[1] != kBlockBytes || block_strides[2] != kBlockBytes;
  }
  // For an operand whose blocks adjoin, or are all the same.
  [[gnu::always_inline]] uint64_t ExtentOf(int index) const {
    const uint64_t row_bytes = index == 0 ? first.result_bytes : first.source_bytes;
    return uint64_t{count - 1} * strides[index] +
           (block_strides[index] != 0 ? row_bytes : kBlockBytes);
  }

  DenseLanes first;
  uint32_t count;
  uint32_t strides[3];
  uint32_t block_strides[3];  // The destination's blocks adjoin.
};

[[gnu::always_inline]] inline LaneArguments ArgumentsOf(const Registers& registers,
                                                        const LaneRows& rows) {
  LaneArguments arguments = ArgumentsOf(registers, rows.first);
  arguments.rows = rows.count;
  for (int i = 0; i < 3; ++i) arguments.row_strides[i] = rows.strides[i];
  return arguments;
}

void RunStagedRows(const Registers& registers, const LaneRows& rows);
// A source whose blocks do not adjoin must be apart from the destination.
[[gnu::always_inline]] inline void RunRows(const Registers& registers, const LaneRows& rows) {
  if (rows.NeedsStaging()) return RunStagedRows(registers, rows);
  KernelOf(rows.first.form)(ArgumentsOf(registers, rows));
}

inline bool IsDenseLanewise(const Instruction& instruction) {
  if (InfoOf(instruction.op).shape != Shape::kLanewise) return false;
  for (int i = 0; i < instruction.operand_count; ++i) {
    if (!IsDense(instruction.lanes, instruction.operands[i])) return false;
  }
  return true;
}

void RunLanewise(Core& core, const Instruction& instruction);

// For the element-wise operations whose shape is irregular.
class HandlerTable;
void RegisterElementwiseHandlers(HandlerTable& handlers);

}  // namespace ascsim
