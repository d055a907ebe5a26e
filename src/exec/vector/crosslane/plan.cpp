#include "exec/vector/crosslane/plan.h"

#include <string>

namespace ascsim {
namespace {

struct Workspace {
  Plan plan;
  Workbench bench;
  // These are set while the instruction goes by its shortcut.
  Planner skipped_planner = nullptr;
  Core* core = nullptr;
};

Workspace& ThisThread() { return PerThread<Workspace>(); }

void Clear(Plan& plan) {
  plan.moves.clear();
  plan.deciding.clear();
  std::fill_n(plan.extents, kMaxOperands, Plan::Extent());
  plan.total_bytes = 0;
  plan.operands_apart = plan.writes_once = false;
}

template <typename Visit>
void ForEachAccess(const Plan& plan, int operand, Visit visit) {
  for (const Plan::Move& move : plan.moves) {
    if (operand == 0 || move.operand == operand)
      visit(operand == 0 ? move.to : move.from, move.bytes);
  }
}

bool LeavesUb(const Core& core, Address first, uint64_t bytes) {
  return !core.memories.Holds(Memory::kUb, first, bytes);
}

bool SourcesMayOverlapDestination(const Plan& plan) {
  return std::any_of(plan.extents + 1, plan.extents + kMaxOperands,
                     [&](const Plan::Extent& source) { return source.Overlaps(plan.extents[0]); });
}

const UnitSet& BytesOf(int operand) {
  const Plan& plan = ThisThread().plan;
  UnitSet& set = ThisThread().bench.touched;
  set.Clear(plan.extents[operand].begin, plan.extents[operand].last + 1, 1);
  ForEachAccess(plan, operand, [&](Address first, uint32_t bytes) { set.Insert(first, bytes); });
  return set;
}

// False if the operand leaves UB. Then only the first such access is added, for validation to find.
bool ListOperand(const Core& core, const Instruction& instruction, int operand,
                 Footprint& footprint) {
  const Plan& plan = ThisThread().plan;
  const Plan::Extent& extent = plan.extents[operand];
  if (extent.begin > extent.last) return true;
  const uint64_t bytes = extent.last - extent.begin + 1;
  if (LeavesUb(core, extent.begin, 1) || LeavesUb(core, extent.last, 1)) {
    bool added = false;
    ForEachAccess(plan, operand, [&](Address first, uint32_t some) {
      if (added || !LeavesUb(core, first, some)) return;
      footprint.spans.push_back({first, some, 0, 1, static_cast<uint8_t>(operand)});
      added = true;
    });
    return false;
  }
  if (!core.observed() && instruction.operands[operand].view.Holds(extent.begin, bytes))
    return true;
  BytesOf(operand).AddTo(footprint, operand);
  return true;
}

void CheckOperandsApart(Core& core, const Instruction& instruction, const Plan& plan) {
  if (!SourcesMayOverlapDestination(plan)) return;
  const UnitSet& written = BytesOf(0);
  for (const Plan::Move& move : plan.moves) {
    if (written.Intersects(move.from, move.bytes)) return ReportOverlap(core, instruction);
  }
}

void CheckWritesOnce(Core& core, const Instruction& instruction, const Plan& plan) {
  if (BytesOf(0).Bytes() == plan.total_bytes) return;
  core.ReportParameter("two offsets are the same, so either element may win", instruction.site);
}

const uint8_t* SourceOf(const Plan::Move& move) {
  static constexpr uint8_t kZeros[kBlockBytes] = {};
  return move.operand == 0 ? kZeros : Pointer(move.from);
}

// Most moves are one element, which a call of memcpy would take longer over.
void MoveBytes(uint8_t* to, const uint8_t* from, uint32_t bytes) {
  if (bytes == 2) {
    std::memcpy(to, from, 2);
  } else if (bytes == 4) {
    std::memcpy(to, from, 4);
  } else {
    std::memcpy(to, from, bytes);
  }
}

}  // namespace

void ReportOverlap(Core& core, const Instruction& instruction) {
  const std::string name = instruction.Name();
  core.ReportParameter((name + "'s destination must not overlap its source").c_str(),
                       instruction.site);
}

void MakePlan(Planner planner, Core& core, const Instruction& instruction, Footprint& footprint) {
  ThisThread().skipped_planner = nullptr;
  Plan& plan = ThisThread().plan;
  Clear(plan);
  bool complete = true;
  try {
    planner(core, instruction, plan);
  } catch (const Plan::TooLong&) {
    complete = false;
  }
  for (int operand = 0; operand < instruction.operand_count; ++operand) {
    if (instruction.operands[operand].walk != Walk::kListed) continue;
    if (!ListOperand(core, instruction, operand, footprint)) return;
  }
  if (!complete) {
    throw Fault{{Rule::kBadParameter,
                 std::string(instruction.Name()) + " moves many times what UB holds",
                 "check the count, the repeats and the strides",
                 {core.Here(instruction.site, instruction.pipe, "")}}};
  }
  if (plan.operands_apart) CheckOperandsApart(core, instruction, plan);
  if (plan.writes_once) CheckWritesOnce(core, instruction, plan);
}

void TryShortcut(Shortcut shortcut, Planner planner, Core& core, const Instruction& instruction,
                 Footprint& footprint) {
  Workspace& workspace = ThisThread();
  workspace.bench.results.Clear();
  if (!shortcut(core, instruction, footprint, workspace.bench))
    return MakePlan(planner, core, instruction, footprint);
  workspace.skipped_planner = planner;
  workspace.core = &core;
}

void ListPlannedFlows(const Instruction& instruction, const Footprint& /*footprint*/,
                      std::vector<Flow>& flows) {
  auto& [plan, bench, skipped_planner, core] = ThisThread();
  if (skipped_planner != nullptr) {
    Clear(plan);
    skipped_planner(*core, instruction, plan);
  }
  flows.insert(flows.end(), plan.deciding.begin(), plan.deciding.end());
  for (const Plan::Move& move : plan.moves) {
    // Filled in place, as the moves are.
    if (move.operand != 0)
      flows.emplace_back() = Flow::Bytes(0, move.to, move.operand, move.from, move.bytes);
  }
}

void RunPlan(Core& /*core*/, const Instruction& instruction) {
  auto& [plan, bench, skipped_planner, core] = ThisThread();
  if (skipped_planner != nullptr) {
    SpoilScratch(instruction);
    return bench.results.Write(instruction);
  }
  const bool spoils = instruction.operands[instruction.operand_count - 1].use == Use::kScratch;
  if (!spoils && !SourcesMayOverlapDestination(plan)) {
    for (const Plan::Move& move : plan.moves)
      MoveBytes(Pointer(move.to), SourceOf(move), move.bytes);
    return;
  }
  uint8_t* const staged = bench.results.Reserve(plan.total_bytes);
  uint8_t* at = staged;
  for (const Plan::Move& move : plan.moves) {
    MoveBytes(at, SourceOf(move), move.bytes);
    at += move.bytes;
  }
  SpoilScratch(instruction);
  at = staged;
  for (const Plan::Move& move : plan.moves) {
    MoveBytes(Pointer(move.to), at, move.bytes);
    at += move.bytes;
  }
}

}  // namespace ascsim
