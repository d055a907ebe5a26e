#include "exec/vector/crosslane/plan.h"

#include <string>
#include <utility>

namespace ascsim {
namespace {

// A set of UB's bytes. It turns moves in any order into the few runs that they cover.
class ByteSet {
 public:
  void Clear(Address begin, Address end) {
    begin_ = begin;
    words_.assign((end - begin) / 64 + 1, 0);
  }
  void Insert(Address first, uint64_t bytes) {
    ForEachWord(first, bytes, [&](size_t word, uint64_t bits) { words_[word] |= bits; });
  }
  bool Intersects(Address first, uint64_t bytes) const {
    const Address from = std::max(first, begin_);
    const Address to = std::min(first + bytes, begin_ + words_.size() * 64);
    bool found = false;
    if (from >= to) return false;
    ForEachWord(from, to - from,
                [&](size_t word, uint64_t bits) { found = found || (words_[word] & bits) != 0; });
    return found;
  }
  template <typename Visit>
  void ForEachRun(Visit visit) const {
    uint64_t start = 0;
    uint64_t inside = 0;
    for (size_t word = 0; word < words_.size(); ++word) {
      for (uint64_t edges = words_[word] ^ (words_[word] << 1 | inside); edges != 0;
           edges &= edges - 1) {
        const uint64_t at = word * 64 + __builtin_ctzll(edges);
        if (inside != 0) visit(begin_ + start, at - start);
        start = at;
        inside ^= 1;
      }
    }
  }

 private:
  template <typename Visit>
  void ForEachWord(Address first, uint64_t bytes, Visit visit) const {
    for (uint64_t at = first - begin_, end = at + bytes; at < end;) {
      const uint64_t some = std::min(end - at, 64 - at % 64);
      visit(at / 64, ~uint64_t{0} >> (64 - some) << at % 64);
      at += some;
    }
  }

  Address begin_ = 0;
  std::vector<uint64_t> words_;
};

struct Workspace {
  Plan plan;
  ByteSet bytes;
  std::vector<uint8_t> staged;
};

// A kernel that calls exit destroys its thread's variables, and the thread's other cores run on.
Workspace& ThisThread() {
  thread_local Workspace* workspace = nullptr;
  if (workspace != nullptr) return *workspace;
  thread_local const struct Owner {
    ~Owner() { delete std::exchange(workspace, nullptr); }
  } owner;
  return *(workspace = new Workspace);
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

void Collect(const Plan& plan, int operand, ByteSet& set) {
  set.Clear(plan.extents[operand].begin, plan.extents[operand].last + 1);
  ForEachAccess(plan, operand, [&](Address first, uint32_t bytes) { set.Insert(first, bytes); });
}

// False if the operand leaves UB. Then only the first such access is added, for validation to find.
bool ListOperand(const Core& core, const Instruction& instruction, int operand,
                 Footprint& footprint) {
  auto& [plan, set, staged] = ThisThread();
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
  Collect(plan, operand, set);
  set.ForEachRun([&](Address first, uint64_t some) { footprint.Add(operand, first, some); });
  return true;
}

void CheckOperandsApart(Core& core, const Instruction& instruction) {
  Workspace& workspace = ThisThread();
  if (!SourcesMayOverlapDestination(workspace.plan)) return;
  Collect(workspace.plan, 0, workspace.bytes);
  for (const Plan::Move& move : workspace.plan.moves) {
    if (workspace.bytes.Intersects(move.from, move.bytes)) return ReportOverlap(core, instruction);
  }
}

void CheckWritesOnce(Core& core, const Instruction& instruction) {
  Workspace& workspace = ThisThread();
  Collect(workspace.plan, 0, workspace.bytes);
  uint64_t distinct = 0;
  workspace.bytes.ForEachRun([&](Address /*first*/, uint64_t bytes) { distinct += bytes; });
  if (distinct == workspace.plan.total_bytes) return;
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
  Plan& plan = ThisThread().plan;
  plan.moves.clear();
  plan.deciding.clear();
  std::fill_n(plan.extents, kMaxOperands, Plan::Extent());
  plan.total_bytes = 0;
  plan.operands_apart = plan.writes_once = false;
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
  if (plan.operands_apart) CheckOperandsApart(core, instruction);
  if (plan.writes_once) CheckWritesOnce(core, instruction);
}

void ListPlannedFlows(const Instruction& /*instruction*/, const Footprint& /*footprint*/,
                      std::vector<Flow>& flows) {
  const Plan& plan = ThisThread().plan;
  flows.insert(flows.end(), plan.deciding.begin(), plan.deciding.end());
  for (const Plan::Move& move : plan.moves) {
    if (move.operand != 0)
      flows.push_back(Flow::Bytes(0, move.to, move.operand, move.from, move.bytes));
  }
}

void RunPlan(Core& /*core*/, const Instruction& instruction) {
  auto& [plan, set, staged] = ThisThread();
  const bool spoils = instruction.operands[instruction.operand_count - 1].use == Use::kScratch;
  if (!spoils && !SourcesMayOverlapDestination(plan)) {
    for (const Plan::Move& move : plan.moves)
      MoveBytes(Pointer(move.to), SourceOf(move), move.bytes);
    return;
  }
  staged.resize(plan.total_bytes);
  uint8_t* at = staged.data();
  for (const Plan::Move& move : plan.moves) {
    MoveBytes(at, SourceOf(move), move.bytes);
    at += move.bytes;
  }
  SpoilScratch(instruction);
  at = staged.data();
  for (const Plan::Move& move : plan.moves) {
    MoveBytes(Pointer(move.to), at, move.bytes);
    at += move.bytes;
  }
}

}  // namespace ascsim
