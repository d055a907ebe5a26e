#include "exec/vector/lanewise.h"

#include <cstring>

#include "exec/simd/stream.h"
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
void Stage(Address first, uint32_t stride, uint32_t block_stride, uint32_t repeats, uint64_t bytes,
           uint8_t* staged) {
  if (block_stride == 0) return RepeatBlocks(staged, Pointer(first), stride, repeats);
  for (uint64_t repeat = 0; repeat < repeats; ++repeat) {
    for (uint64_t at = 0; at < bytes; at += kBlockBytes) {
      std::memcpy(staged + repeat * kRepeatBytes + at,
                  Pointer(first + repeat * stride + at / kBlockBytes * block_stride), kBlockBytes);
    }
  }
}

// False if the lanes are not rows.
bool RunAsRows(const Core& core, const Instruction& instruction) {
  const Lanes& lanes = instruction.lanes;
  const uint32_t leading = LeadingLanes(lanes);
  if (leading == 0 || instruction.operands[0].block_stride != kBlockBytes) return false;
  LaneRows rows{DenseLanesOf(instruction), lanes.repeats, {}};
  for (int i = 0; i < 3; ++i) {
    const Operand& operand = instruction.operands[std::min(i, instruction.operand_count - 1)];
    if (operand.block_stride != kBlockBytes && !CanStage(instruction, operand)) return false;
    rows.strides[i] = static_cast<uint32_t>(operand.stride);
    rows.block_strides[i] = operand.block_stride;
  }
  const bool counted = lanes.form == Lanes::Form::kCount;
  if (counted) rows.count = static_cast<uint32_t>(lanes.count >> __builtin_ctz(leading));
  rows.first.count = leading;
  if (rows.count != 0) RunRows(core.registers, rows);
  if (!counted || (rows.first.count = lanes.count & (leading - 1)) == 0) return true;
  for (int i = 0; i < 3; ++i) rows.first.operands[i] += uint64_t{rows.count} * rows.strides[i];
  rows.count = 1;
  RunRows(core.registers, rows);
  return true;
}

// For a mask such as every second lane: computes all of each repeat, and keeps the chosen lanes.
// False if the operands' blocks are scattered too.
[[gnu::noinline]] bool RunAndBlend(const Core& core, const Instruction& instruction) {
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

void RunStagedRows(const Registers& registers, const LaneRows& rows) {
  alignas(64) uint8_t staged[2][kStagedRepeats * kRepeatBytes];
  const LaneForm form = rows.first.form;
  LaneArguments arguments = ArgumentsOf(registers, rows);
  for (uint64_t done = 0; done < rows.count; done += kStagedRepeats) {
    arguments.rows = static_cast<uint32_t>(std::min<uint64_t>(rows.count - done, kStagedRepeats));
    arguments.dst = Pointer(rows.first.operands[0] + done * rows.strides[0]);
    for (int i = 1; i < form.operand_count; ++i) {
      const uint32_t stride = rows.strides[i];
      const Address first = rows.first.operands[i] + done * stride;
      arguments.src[i - 1] = Pointer(first);
      if (rows.block_strides[i] == kBlockBytes) continue;
      if (stride != 0 || done == 0) {
        Stage(first, stride, rows.block_strides[i], stride != 0 ? arguments.rows : 1,
              rows.first.count * BitsOf(form.source_type) / 8, staged[i - 1]);
      }
      arguments.src[i - 1] = staged[i - 1];
      arguments.row_strides[i] = stride != 0 ? kRepeatBytes : 0;
    }
    KernelOf(form)(arguments);
  }
}

void RunLanewise(Core& core, const Instruction& instruction) {
  if (IsDenseLanewise(instruction)) return RunDense(core.registers, DenseLanesOf(instruction));
  if (RunAsRows(core, instruction) || RunAndBlend(core, instruction)) return;
  const LaneKernel kernel = KernelOf(FormOf(instruction));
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
