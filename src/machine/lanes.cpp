#include "machine/lanes.h"

#include "machine/core.h"

namespace ascsim {

void ResolveMaskedLanes(Core& core, Instruction& instruction) {
  const Lanes& lanes = instruction.lanes;
  if (lanes.form == Lanes::Form::kRegister && core.checking()) CheckMaskIsChosen(core, instruction);
  if (core.registers.counter_mode) {
    core.mode_uses.counted_call = instruction.site;
  } else if (!IsMaskInRange(lanes) && lanes.form == Lanes::Form::kLength) {
    core.ReportRange("mask", static_cast<int64_t>(lanes.mask[0]), 0, lanes.per_repeat,
                     instruction.site);
  } else if (!IsMaskInRange(lanes)) {
    core.ReportParameter("the bit mask selects lanes that a repeat of this type does not have",
                         instruction.site);
  }
  instruction.lanes = FoldMask(core.registers, lanes);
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
