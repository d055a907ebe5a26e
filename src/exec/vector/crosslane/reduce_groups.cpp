// Reductions of each repeat, block or pair.
#include <vector>

#include "exec/vector/crosslane/reduce_repeats.h"

namespace ascsim {
namespace reduction {
namespace {

bool FillsIdleGroups(const Core& core) {
  return core.launch().chip.Has(Feature::kReduceFillsIdleGroups);
}

uint64_t LowOnes(uint32_t count) { return ~uint64_t{0} >> (64 - count); }

// A bit for each group of a repeat that has an active lane.
uint64_t ActiveGroups(const Instruction& instruction, uint64_t repeat) {
  const int shift = __builtin_ctz(GroupOf(instruction));
  uint64_t groups = 0;
  ForEachLaneRun(instruction.lanes, repeat, [&](uint32_t first, uint32_t length) {
    groups |= LowOnes(((first + length - 1) >> shift) + 1) >> (first >> shift) << (first >> shift);
  });
  return groups;
}

void ListGroupResults(Core& core, const Instruction& instruction, Footprint& footprint) {
  const Operand& dst = instruction.operands[0];
  const uint32_t bytes = ResultBytes(OrderOf(instruction), ElementBytes(dst));
  const uint32_t per_repeat = instruction.lanes.per_repeat / GroupOf(instruction);
  const uint64_t repeats = RepeatsOf(instruction.lanes);
  if (FillsIdleGroups(core) || per_repeat == 1)
    return footprint.Add(0, dst.view.address, uint64_t{per_repeat} * bytes, dst.stride, repeats);
  for (uint64_t repeat = 0; repeat < repeats; ++repeat) {
    const Lanes groups{Lanes::Form::kBits, 0, 1, 0, {ActiveGroups(instruction, repeat), 0}};
    ForEachLaneRun(groups, 0, [&](uint32_t first, uint32_t length) {
      footprint.Add(0, dst.view.address + repeat * dst.stride + first * bytes, length * bytes);
    });
  }
}

void ListGroupFlows(const Instruction& instruction, const Footprint& /*footprint*/,
                    std::vector<Flow>& flows) {
  const Operand& dst = instruction.operands[0];
  const Operand& src = instruction.operands[1];
  const uint32_t bytes = ResultBytes(OrderOf(instruction), ElementBytes(dst));
  const uint32_t group = GroupOf(instruction);
  const uint32_t unbroken =
      src.block_stride == kBlockBytes ? group : std::min(group, kBlockBytes / ElementBytes(src));
  for (uint64_t repeat = 0, repeats = RepeatsOf(instruction.lanes); repeat < repeats; ++repeat) {
    ForEachLaneRun(instruction.lanes, repeat, [&](uint32_t first, uint32_t length) {
      for (uint32_t lane = first; lane < first + length;) {
        const uint32_t end = std::min(first + length, (lane | (unbroken - 1)) + 1);
        const Address result =
            dst.view.address + repeat * dst.stride + uint64_t{lane} / group * bytes;
        flows.push_back({Flow::Kind::kGroup, 0, 1, static_cast<uint16_t>(bytes * 8),
                         static_cast<uint16_t>((end - lane) * BitsOf(src.type)), result * 8,
                         LaneAddress(src, repeat, lane) * 8, 1});
        lane = end;
      }
    });
  }
}

template <typename T>
void RunGroups(Core& core, const Instruction& instruction) {
  const Operand& dst = instruction.operands[0];
  const bool saturate = core.registers.saturate;
  const uint32_t groups = instruction.lanes.per_repeat / GroupOf(instruction);
  const bool fills = FillsIdleGroups(core);
  const ReduceType kind = KindOf(instruction);
  const T idle = Rounded<T>(kind == ReduceType::SUM ? 0 : NeutralOf(kind), true);
  FoldEachRepeat<T>(core, instruction, [&](uint64_t repeat, const float* results) {
    const uint64_t active = groups == 1 ? 1 : ActiveGroups(instruction, repeat);
    for (uint32_t group = 0; group < groups; ++group) {
      const Address to = dst.view.address + repeat * dst.stride + group * sizeof(T);
      if ((active >> group & 1) != 0) {
        StoreAt(to, Rounded<T>(results[group], saturate));
      } else if (fills) {
        StoreAt(to, idle);
      }
    }
  });
}

template <typename T>
void RunRepeats(Core& core, const Instruction& instruction) {
  if (KindOf(instruction) == ReduceType::SUM) return RunGroups<T>(core, instruction);
  const Operand& dst = instruction.operands[0];
  const ReduceOrder order = OrderOf(instruction);
  CrosslaneResults& results = ResultsOf(core);
  Leader<T> leader(core, KindOf(instruction));
  FoldEachRepeat<T>(core, instruction, [&](uint64_t repeat, const float* extreme) {
    if (leader.Offer(repeat, *extreme)) {
      results.extreme_index = static_cast<uint32_t>(leader.FindIndex(instruction));
    }
    const uint32_t lane =
        order == ReduceOrder::ORDER_ONLY_VALUE ? 0 : FindLane<T>(instruction, repeat, *extreme);
    StoreResult(dst.view.address + repeat * dst.stride, order,
                Rounded<T>(*extreme, core.registers.saturate), lane);
  });
  results.extreme = static_cast<uint32_t>(ScalarBits(leader.Value()));
}

}  // namespace
}  // namespace reduction

void RegisterGroupReductions(HandlerTable& table) {
  using reduction::ByFloatType, reduction::RunGroups, reduction::RunRepeats;
  for (const Op op : {Op::kReduceRepeat, Op::kReduceDataBlock, Op::kReducePairElem}) {
    table[op].run = op == Op::kReduceRepeat ? ByFloatType<RunRepeats<half>, RunRepeats<float>>
                                            : ByFloatType<RunGroups<half>, RunGroups<float>>;
    table[op].list_spans = reduction::ListGroupResults;
    table[op].list_flows = reduction::ListGroupFlows;
  }
}

}  // namespace ascsim
