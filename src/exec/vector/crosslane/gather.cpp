// Gather, Gatherb, Scatter, GatherMask and BilinearInterpolation. Operand 2 holds their offsets or
// their pattern.
#include <string>
#include <utility>

#include "exec/vector/crosslane/plan.h"

namespace ascsim {
namespace {

// Reads offsets, and reports the first that the chip would misread.
class OffsetChecker {
 public:
  OffsetChecker(Core& core, const Instruction& instruction, uint32_t unit)
      : core_(core), instruction_(instruction), unit_(unit) {}

  uint64_t Aligned(uint64_t offset) {
    if ((offset & (unit_ - 1)) != 0 && !std::exchange(reported_, true)) Report(offset);
    return offset & ~uint64_t{unit_ - 1};
  }

 private:
  [[gnu::cold]] void Report(uint64_t offset) {
    const std::string message = std::string(instruction_.Name()) +
                                "'s offsets count bytes and must be multiples of " +
                                std::to_string(unit_) + ", but one is " + std::to_string(offset);
    core_.ReportParameter(message.c_str(), instruction_.site);
  }

  Core& core_;
  const Instruction& instruction_;
  uint32_t unit_;
  bool reported_ = false;
};

void PlanByOffsets(Core& core, const Instruction& instruction, Plan& plan) {
  const bool gathers = instruction.op == Op::kGather;
  const Operand walked[] = {instruction.operands[gathers ? 0 : 1], instruction.operands[2]};
  const Address base = instruction.operands[gathers ? 1 : 0].view.address;
  const uint32_t bytes = ElementBytes(walked[0]);
  OffsetChecker checker(core, instruction, bytes);
  uint32_t largest = 0;
  plan.operands_apart = true;
  plan.writes_once = !gathers;
  ForEachSegment(instruction.lanes, walked, 2, [&](const Address* at, uint64_t lanes) {
    plan.deciding.push_back(Flow::Consumed(2, at[1], lanes * sizeof(uint32_t)));
    for (uint64_t lane = 0; lane < lanes; ++lane) {
      const auto offset = LoadAt<uint32_t>(at[1] + lane * sizeof(uint32_t));
      const Address near = at[0] + lane * bytes;
      const Address far = base + checker.Aligned(uint64_t{instruction.argument} + offset);
      plan.Add(gathers ? near : far, 1, gathers ? far : near, bytes);
      largest = std::max(largest, offset);
    }
  });
  const int64_t limit = (int64_t{bytes} << 16) - 1;
  if (core.launch().chip.Has(Feature::kNarrowGatherOffsets) && bytes < 4 && largest > limit) {
    core.ReportRange("an offset", largest, 0, limit, instruction.site);
  }
}

void PlanGatherb(Core& core, const Instruction& instruction, Plan& plan) {
  const Operand& offsets = instruction.operands[2];
  OffsetChecker checker(core, instruction, kBlockBytes);
  plan.operands_apart = true;
  plan.deciding.push_back(Flow::Consumed(2, offsets.view.address, offsets.burst_bytes));
  for (uint64_t block = 0; block < offsets.burst_bytes / sizeof(uint32_t); ++block) {
    const auto offset = LoadAt<uint32_t>(offsets.view.address + block * sizeof(uint32_t));
    plan.Add(BlockAddress(instruction.operands[0], block), 1,
             instruction.operands[1].view.address + checker.Aligned(offset), kBlockBytes);
  }
}

void PlanGatherMask(Core& core, const Instruction& instruction, Plan& plan) {
  constexpr uint8_t kFixedPatterns[] = {0, 0x55, 0xAA, 0x11, 0x22, 0x44, 0x88, 0xFF};
  const bool fixed = instruction.operand_count == 2;
  const uint8_t fixed_bits = instruction.mode < 8 ? kFixedPatterns[instruction.mode] : 0;
  const Rows& rows = *static_cast<const Rows*>(instruction.detail);
  const Address dst = instruction.operands[0].view.address;
  const Operand& src = instruction.operands[1];
  const uint32_t bytes = ElementBytes(src);
  uint64_t kept = 0;
  for (uint64_t row = 0; row < rows.count && (!fixed || fixed_bits != 0); ++row) {
    const uint64_t elements = std::min(rows.elements, instruction.scalar - row * rows.elements);
    Address pattern = 0;
    if (!fixed) {
      pattern = instruction.operands[2].view.address + row * instruction.operands[2].stride;
      plan.deciding.push_back({Flow::Kind::kConsumed, 0, 2, 1, 1, 0, pattern * 8, elements});
    }
    for (uint64_t first = 0; first < elements; first += 8) {
      uint32_t bits = fixed ? fixed_bits : LoadAt<uint8_t>(pattern + first / 8);
      if (elements - first < 8) bits &= (1U << (elements - first)) - 1;
      for (; bits != 0; bits &= bits - 1) {
        const auto lane = static_cast<uint32_t>(first + __builtin_ctz(bits));
        plan.Add(dst + kept++ * bytes, 1, LaneAddress(src, row, lane), bytes);
      }
    }
  }
  ResultsOf(core).kept_by_gather_mask = kept;
}

// One product of an interpolation, as the addresses of its sum and of its two factors.
struct Product {
  uint64_t slot;  // The sum's lane, counted over all repeats.
  Address sum;
  Address value;
  Address weight;
};

// `argument` products add up to each result. `mode` gives each block a weight of its own.
template <typename Visit>
void ForEachProduct(const Instruction& instruction, Visit visit) {
  constexpr uint32_t kPerBlock = kBlockBytes / sizeof(half);
  const Operand* operands = instruction.operands;
  for (uint32_t term = 0; term < instruction.argument; ++term) {
    ForEachLane(instruction.lanes, [&](uint64_t repeat, uint32_t lane) {
      const uint64_t step = repeat * instruction.argument + term;
      const uint64_t block = step * kBlocksPerRepeat + lane / kPerBlock;
      const uint32_t offset = LoadAt<uint32_t>(operands[2].view.address + block * sizeof(uint32_t));
      visit(Product{
          repeat * instruction.lanes.per_repeat + lane, LaneAddress(operands[0], repeat, lane),
          operands[1].view.address + offset + lane % kPerBlock * sizeof(half),
          operands[3].view.address + (instruction.mode != 0 ? block : step) * sizeof(half)});
    });
  }
}

void ListInterpolationSpans(Core& core, const Instruction& instruction, Footprint& footprint) {
  const Operand& offsets = instruction.operands[2];
  OffsetChecker checker(core, instruction, kBlockBytes);
  for (uint64_t at = 0; at < offsets.burst_bytes; at += sizeof(uint32_t)) {
    checker.Aligned(LoadAt<uint32_t>(offsets.view.address + at));
  }
  ForEachProduct(instruction, [&](const Product& of) { footprint.Add(1, of.value, sizeof(half)); });
}

void ListInterpolationFlows(const Instruction& instruction, const Footprint& /*footprint*/,
                            std::vector<Flow>& flows) {
  const Operand& offsets = instruction.operands[2];
  flows.push_back(Flow::Consumed(2, offsets.view.address, offsets.burst_bytes));
  ForEachProduct(instruction, [&](const Product& of) {
    flows.push_back({Flow::Kind::kLanes, 0, 1, 16, 16, of.sum * 8, of.value * 8, 1});
    flows.push_back({Flow::Kind::kLanes, 0, 3, 16, 16, of.sum * 8, of.weight * 8, 1});
  });
}

void RunInterpolation(Core& core, const Instruction& instruction) {
  const bool saturate = core.registers.saturate;
  const Lanes& lanes = instruction.lanes;
  // Nothing is stored until every offset has been used, since the destination may cover them.
  std::vector<half> sums(RepeatsOf(lanes) * lanes.per_repeat, half(-0.0F));
  ForEachProduct(instruction, [&](const Product& of) {
    const float value = LoadAt<half>(of.value);
    const float weight = LoadAt<half>(of.weight);
    const float product = Rounded<half>(value * weight, saturate);
    sums[of.slot] = Rounded<half>(static_cast<float>(sums[of.slot]) + product, saturate);
  });
  SpoilScratch(instruction);
  ForEachLane(lanes, [&](uint64_t repeat, uint32_t lane) {
    StoreAt(LaneAddress(instruction.operands[0], repeat, lane),
            sums[repeat * lanes.per_repeat + lane]);
  });
}

}  // namespace

void RegisterGathers(HandlerTable& table) {
  table[Op::kGather] = table[Op::kScatter] = Planned<PlanByOffsets>();
  table[Op::kGatherb] = Planned<PlanGatherb>();
  table[Op::kGatherMask] = Planned<PlanGatherMask>();
  table[Op::kBilinearInterpolation] = {RunInterpolation, ListInterpolationSpans,
                                       ListInterpolationFlows};
}

}  // namespace ascsim
