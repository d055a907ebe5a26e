#include "exec/vector/lanewise.h"

#include <cstring>

#include "exec/vector/compare_select.h"
#include "exec/vector/dequantize.h"
#include "machine/lanes.h"

namespace ascsim {
namespace {

constexpr uint32_t kStagedRepeats = 16;

// Whether a source's scattered blocks can be collected ahead of the repeats that use them.
bool CanStage(const Instruction& instruction, const Operand& source) {
  const Operand& dst = instruction.operands[0];
  const auto end = [&](const Operand& operand) {
    return operand.view.address + RepeatsOf(instruction.lanes) * operand.stride +
           kRepeatBytes / kBlockBytes * operand.block_stride + kBlockBytes - operand.stride -
           operand.block_stride;
  };
  return end(source) <= dst.view.address || end(dst) <= source.view.address;
}

// Lays the first `bytes` of each repeat end to end. Whole blocks exist wherever a lane does.
void Stage(const Operand& source, uint64_t first_repeat, uint32_t repeats, uint64_t bytes,
           uint8_t* staged) {
  for (uint32_t repeat = 0; repeat < repeats; ++repeat) {
    const Address first = source.view.address + (first_repeat + repeat) * source.stride;
    uint8_t block[kBlockBytes];
    for (uint64_t at = 0; at < bytes; at += kBlockBytes) {
      if (at == 0 || source.block_stride != 0)
        std::memcpy(block, Pointer(first + at / kBlockBytes * source.block_stride), kBlockBytes);
      std::memcpy(staged + repeat * kRepeatBytes + at, block, kBlockBytes);
    }
  }
}

// Runs `repeats` repeats of `lanes` leading lanes each, as rows of few kernel calls.
void RunRows(const Core& core, const Instruction& instruction, uint64_t first_repeat,
             uint64_t repeats, uint32_t lanes, bool stages) {
  alignas(64) uint8_t staged[2][kStagedRepeats * kRepeatBytes];
  const LaneKernel kernel = KernelOf(FormOf(instruction));
  for (uint64_t done = 0; done < repeats;) {
    const auto rows = static_cast<uint32_t>(
        stages ? std::min<uint64_t>(repeats - done, kStagedRepeats) : repeats);
    Address addresses[kMaxOperands] = {};
    uint32_t strides[3] = {};
    for (int i = 0; i < instruction.operand_count; ++i) {
      const Operand& operand = instruction.operands[i];
      addresses[i] = operand.view.address + (first_repeat + done) * operand.stride;
      strides[i] = static_cast<uint32_t>(operand.stride);
      if (operand.block_stride == kBlockBytes) continue;
      const bool same_rows = operand.stride == 0;
      if (!same_rows || done == 0) {
        Stage(operand, first_repeat + done, same_rows ? 1 : rows, LaneBytes(operand, lanes),
              staged[i - 1]);
      }
      addresses[i] = AddressOf(staged[i - 1]);
      strides[i] = same_rows ? 0 : kRepeatBytes;
    }
    LaneArguments arguments = ArgumentsOf(core, instruction, addresses, lanes);
    arguments.rows = rows;
    arguments.row_strides[0] = strides[0];
    arguments.row_strides[1] = strides[std::min(1, instruction.operand_count - 1)];
    arguments.row_strides[2] = strides[instruction.operand_count - 1];
    kernel(arguments);
    done += rows;
  }
}

// False if the lanes are not rows.
bool RunAsRows(const Core& core, const Instruction& instruction) {
  const Lanes& lanes = instruction.lanes;
  const uint32_t leading = LeadingLanes(lanes);
  if (leading == 0 || instruction.operands[0].block_stride != kBlockBytes) return false;
  bool stages = false;
  for (int i = 1; i < instruction.operand_count; ++i) {
    if (instruction.operands[i].block_stride == kBlockBytes) continue;
    if (!CanStage(instruction, instruction.operands[i])) return false;
    stages = true;
  }
  const bool counted = lanes.form == Lanes::Form::kCount;
  const uint64_t whole = counted ? lanes.count / leading : lanes.repeats;
  RunRows(core, instruction, 0, whole, leading, stages);
  if (counted && lanes.count % leading != 0) {
    RunRows(core, instruction, whole, 1, lanes.count % leading, stages);
  }
  return true;
}

// For a mask such as every second lane: computes all of each repeat, and keeps the chosen lanes.
// False if the operands' blocks are scattered too.
bool RunAndBlend(const Core& core, const Instruction& instruction) {
  const Lanes& lanes = instruction.lanes;
  const Operand* operands = instruction.operands;
  const auto is_whole = [](const Operand& operand) {
    return operand.block_stride == kBlockBytes && operand.type != DType::kInt4;
  };
  if (lanes.form != Lanes::Form::kBits ||
      !std::all_of(operands, operands + instruction.operand_count, is_whole))
    return false;
  uint64_t chosen[kRepeatBytes / sizeof(uint64_t)] = {};
  uint32_t reach = 0;
  ForEachLaneRun(lanes, 0, [&](uint32_t first, uint32_t length) {
    std::fill_n(Pointer(AddressOf(chosen) + LaneBytes(operands[0], first)),
                LaneBytes(operands[0], length), UINT8_MAX);
    reach = first + length;
  });
  const uint64_t words = (LaneBytes(operands[0], reach) + 7) / sizeof(uint64_t);
  const LaneKernel kernel = KernelOf(FormOf(instruction));
  alignas(64) uint64_t results[std::size(chosen)];
  for (uint64_t repeat = 0; repeat < lanes.repeats; ++repeat) {
    Address addresses[3] = {AddressOf(results)};
    for (int i = 1; i < instruction.operand_count; ++i)
      addresses[i] = operands[i].view.address + repeat * operands[i].stride;
    auto* const dst = Pointer<uint64_t>(operands[0].view.address + repeat * operands[0].stride);
    std::copy_n(dst, words, results);
    kernel(ArgumentsOf(core, instruction, addresses, reach));
    for (uint64_t i = 0; i < words; ++i) dst[i] ^= (dst[i] ^ results[i]) & chosen[i];
  }
  return true;
}

}  // namespace

void RunLanewise(Core& core, const Instruction& instruction) {
  bool dense = true;
  Address addresses[3] = {};
  for (int i = 0; i < instruction.operand_count; ++i) {
    dense = dense && IsDense(instruction.lanes, instruction.operands[i]);
    addresses[i] = instruction.operands[i].view.address;
  }
  const LaneKernel kernel = KernelOf(FormOf(instruction));
  if (dense) return kernel(ArgumentsOf(core, instruction, addresses, instruction.lanes.count));
  if (RunAsRows(core, instruction) || RunAndBlend(core, instruction)) return;
  ForEachSegment(instruction.lanes, instruction.operands, instruction.operand_count,
                 [&](const Address* segment, uint64_t lanes) {
                   kernel(ArgumentsOf(core, instruction, segment, lanes));
                 });
}

void RegisterElementwiseHandlers(HandlerTable& handlers) {
  RegisterCompareAndSelect(handlers);
  RegisterDequantize(handlers);
}

}  // namespace ascsim
