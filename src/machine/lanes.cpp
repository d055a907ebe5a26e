#include "machine/lanes.h"

#include "machine/core.h"

namespace ascsim {
namespace {

constexpr uint64_t LowBits(int64_t count) {
  return count <= 0 ? 0 : ~uint64_t{0} >> (count < 64 ? 64 - count : 0);
}

// A strided call with isSetMask writes its mask to the register, where later calls find it.
void SetMaskRegister(Core& core, const Instruction& instruction) {
  const Lanes& lanes = instruction.lanes;
  uint64_t* mask = core.registers.mask;
  mask[0] = lanes.mask[0];
  mask[1] = lanes.mask[1];
  if (core.registers.counter_mode) return;
  if (lanes.form == Lanes::Form::kLength) {
    const auto length = static_cast<int64_t>(std::min<uint64_t>(lanes.mask[0], lanes.per_repeat));
    if (lanes.mask[0] > lanes.per_repeat) {
      core.ReportRange("mask", static_cast<int64_t>(lanes.mask[0]), 0, lanes.per_repeat,
                       instruction.site);
    }
    mask[0] = LowBits(length);
    mask[1] = LowBits(length - 64);
  } else if ((mask[0] & ~LowBits(lanes.per_repeat)) != 0 ||
             (lanes.per_repeat <= 64 && mask[1] != 0)) {
    core.ReportParameter("the bit mask selects lanes that a repeat of this type does not have",
                         instruction.site);
  }
}

}  // namespace

void ResolveMaskedLanes(Core& core, Instruction& instruction) {
  Lanes& lanes = instruction.lanes;
  Registers& registers = core.registers;
  if (lanes.form != Lanes::Form::kRegister) {
    SetMaskRegister(core, instruction);
    std::copy_n(registers.mask, 2, registers.chosen_mask);
    registers.mask_choice = registers.counter_mode ? MaskChoice::kCount : MaskChoice::kBits;
  } else if (core.checking()) {
    CheckMaskIsChosen(core, instruction);
  }
  if (registers.counter_mode) {
    core.mode_uses.counted_call = instruction.site;
    lanes.form = Lanes::Form::kCount;
    lanes.count = std::min<uint64_t>(registers.mask[0], UINT32_MAX);
    return;
  }
  const uint64_t all[2] = {LowBits(lanes.per_repeat), LowBits(lanes.per_repeat - 64)};
  lanes.mask[0] = registers.mask[0] & all[0];
  lanes.mask[1] = registers.mask[1] & all[1];
  const bool full = lanes.mask[0] == all[0] && lanes.mask[1] == all[1];
  const bool empty = lanes.repeats == 0 || (lanes.mask[0] | lanes.mask[1]) == 0;
  lanes.form = full || empty ? Lanes::Form::kCount : Lanes::Form::kBits;
  lanes.count = full ? uint64_t{lanes.repeats} * lanes.per_repeat : 0;
}

uint64_t SparseExtent(const Lanes& lanes, const Operand& operand) {
  const uint64_t repeats = RepeatsOf(lanes);
  const uint32_t per_block = kBlockBytes * 8 / BitsOf(operand.type);
  uint64_t extent = 0;
  const auto reach = [&](uint64_t repeat, uint32_t lane) {
    const uint64_t start = LaneAddress(operand, repeat, lane) - operand.view.address;
    extent = std::max(extent, start + std::max<uint64_t>(LaneBytes(operand, 1), 1));
  };
  // With a stride of 0, a whole repeat or block can reach further than the partial last one.
  for (uint64_t repeat = repeats < 2 ? 0 : repeats - 2; repeat < repeats; ++repeat) {
    ForEachLaneRun(lanes, repeat, [&](uint32_t first, uint32_t length) {
      reach(repeat, first + length - 1);
      reach(repeat, std::min(first + length - 1, first | (per_block - 1)));
    });
  }
  return extent;
}

}  // namespace ascsim
