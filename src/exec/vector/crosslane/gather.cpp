// Gather, Gatherb, Scatter and BilinearInterpolation. Operand 2 holds their offsets.
#include <string>
#include <utility>

#include "exec/simd/picks.h"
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

// Some chips keep an offset in 16 bits, as a count of narrow elements.
uint32_t LargestOffset(const Core& core, uint32_t element_bytes) {
  const bool narrow = element_bytes < 4 && core.launch().chip.Has(Feature::kNarrowGatherOffsets);
  return narrow ? (element_bytes << 16) - 1 : UINT32_MAX;
}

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
  const uint32_t limit = LargestOffset(core, bytes);
  if (largest > limit) core.ReportRange("an offset", largest, 0, limit, instruction.site);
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

// Lays an operand's active lanes end to end, and counts them.
uint64_t PackLanes(const Lanes& lanes, const Operand& operand, void* to) {
  uint64_t count = 0;
  ForEachSegment(lanes, &operand, 1, [&](const Address* at, uint64_t some) {
    std::memcpy(static_cast<uint8_t*>(to) + LaneBytes(operand, count), Pointer(at[0]),
                LaneBytes(operand, some));
    count += some;
  });
  return count;
}

// The units of a listed operand that offsets pick.
struct Picks {
  Picks(const Core& core, const Instruction& instruction, int listed, const uint32_t* all_offsets,
        uint64_t offset_count, uint32_t unit_bytes)
      : base(instruction.operands[listed].view.address + instruction.argument),
        offsets(all_offsets),
        count(offset_count),
        unit(unit_bytes) {
    const OffsetBounds bounds = BoundsOf(offsets, count);
    first = base + bounds.lowest;
    extent = uint64_t{bounds.highest} - bounds.lowest + unit;
    sound = ((instruction.argument | bounds.any_bits) & (unit - 1)) == 0 &&
            bounds.highest <= LargestOffset(core, unit) &&
            StaysInside(core, instruction.operands[listed], first, extent);
  }

  bool MayOverlap(const Lanes& lanes, const Operand& operand) const {
    return Overlap(first, extent, operand.view.address, ExtentOf(lanes, operand));
  }
  const UnitSet& Collect(UnitSet& set) const {
    set.Clear(first, first + extent, unit);
    set.InsertEach(base, offsets, count);
    return set;
  }

  Address base;
  const uint32_t* offsets;
  uint64_t count;
  uint32_t unit;
  Address first;
  uint64_t extent;
  bool sound;
};

bool GatherPicks(Core& core, const Instruction& instruction, const Picks& picks,
                 Footprint& footprint, Workbench& bench) {
  if (!picks.sound) return false;
  const Operand& dst = instruction.operands[0];
  const uint64_t bytes = picks.count * picks.unit;
  // Kernels do gather in place, so that report must be cheap too.
  if (picks.MayOverlap(instruction.lanes, dst)) {
    if (!IsDense(instruction.lanes, dst)) return false;
    const auto is_written = [&](uint32_t at) { return picks.base + at - dst.view.address < bytes; };
    if (std::any_of(picks.offsets, picks.offsets + picks.count, is_written))
      ReportOverlap(core, instruction);
  }
  GatherUnits(bench.results.Reserve(bytes), Pointer(picks.base), picks.offsets, picks.count,
              picks.unit);
  if (core.observed()) picks.Collect(bench.touched).AddTo(footprint, 1);
  return true;
}

uint64_t MostLanes(const Lanes& lanes) { return RepeatsOf(lanes) * lanes.per_repeat; }

bool GatherAtOnce(Core& core, const Instruction& instruction, Footprint& footprint,
                  Workbench& bench) {
  const Lanes& lanes = instruction.lanes;
  const Operand& table = instruction.operands[2];
  const uint32_t* offsets = Pointer<const uint32_t>(table.view.address);
  uint64_t count = lanes.count;
  if (!IsDense(lanes, table)) {
    uint32_t* const packed = bench.offsets.For(MostLanes(lanes));
    count = PackLanes(lanes, table, packed);
    offsets = packed;
  }
  const Picks picks(core, instruction, 1, offsets, count, ElementBytes(instruction.operands[0]));
  return GatherPicks(core, instruction, picks, footprint, bench);
}

bool GatherbAtOnce(Core& core, const Instruction& instruction, Footprint& footprint,
                   Workbench& bench) {
  const Operand& table = instruction.operands[2];
  const Picks picks(core, instruction, 1, Pointer<const uint32_t>(table.view.address),
                    table.burst_bytes / sizeof(uint32_t), kBlockBytes);
  return GatherPicks(core, instruction, picks, footprint, bench);
}

bool ScatterAtOnce(Core& core, const Instruction& instruction, Footprint& footprint,
                   Workbench& bench) {
  const Lanes& lanes = instruction.lanes;
  const Operand& src = instruction.operands[1];
  uint32_t* const offsets = bench.offsets.For(MostLanes(lanes));
  const uint64_t count = PackLanes(lanes, instruction.operands[2], offsets);
  const Picks picks(core, instruction, 0, offsets, count, ElementBytes(src));
  if (!picks.sound || picks.MayOverlap(lanes, src) ||
      picks.Collect(bench.touched).Bytes() != count * picks.unit)
    return false;
  PackLanes(lanes, src, bench.results.Reserve(count * picks.unit));
  bench.results.Scatter(picks.base, offsets);
  if (core.observed()) bench.touched.AddTo(footprint, 0);
  return true;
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
  table[Op::kGather] = Planned<PlanByOffsets, GatherAtOnce>();
  table[Op::kScatter] = Planned<PlanByOffsets, ScatterAtOnce>();
  table[Op::kGatherb] = Planned<PlanGatherb, GatherbAtOnce>();
  table[Op::kBilinearInterpolation] = {RunInterpolation, ListInterpolationSpans,
                                       ListInterpolationFlows};
}

}  // namespace ascsim
