// An operation that only rearranges bytes states its moves once, as a plan. Its footprint, its data
// flow and its execution all follow from that.
#pragma once

#include <vector>

#include "exec/vector/crosslane/shortcut.h"

namespace ascsim {

struct Plan {
  // Bytes that go to operand 0.
  struct Move {
    Address to;
    Address from;
    uint32_t bytes;
    int32_t operand;  // The source's; 0 for bytes that are set to zero.
  };

  struct Extent {
    void Include(Address first, uint32_t bytes) {
      begin = std::min(begin, first);
      last = std::max(last, first + bytes - 1);
    }
    bool Overlaps(const Extent& other) const { return begin <= other.last && other.begin <= last; }

    Address begin = UINTPTR_MAX;
    Address last = 0;
  };

  // Only a wild count moves this much, which is many times what UB holds.
  static constexpr uint64_t kMaxBytes = uint64_t{4} << 20;
  struct TooLong {};

  void Add(Address to, int operand, Address from, uint32_t bytes) {
    if (total_bytes > kMaxBytes) throw TooLong{};
    total_bytes += bytes;
    extents[0].Include(to, bytes);
    if (operand != 0) extents[operand].Include(from, bytes);
    if (!moves.empty()) {
      Move& last = moves.back();
      if (last.from + last.bytes == from && last.to + last.bytes == to && last.operand == operand) {
        last.bytes += bytes;
        return;
      }
    }
    // Filled in place: copying a value that was just put together stalls the processor.
    Move& move = moves.emplace_back();
    move.to = to;
    move.from = from;
    move.bytes = bytes;
    move.operand = operand;
  }
  // At most a block.
  void AddZeros(Address to, uint32_t bytes) { Add(to, 0, 0, bytes); }

  std::vector<Move> moves;
  Extent extents[kMaxOperands];
  uint64_t total_bytes = 0;
  // What the moves depend on: offsets, patterns and scores. Such operands are never listed.
  std::vector<Flow> deciding;
  bool operands_apart = false;  // The chip cannot read bytes that the same instruction writes.
  bool writes_once = false;     // Which of two moves to one place wins is not defined.
};

// It may read the operands that are not listed, and must not touch the others: the plan is
// validated afterwards.
using Planner = void (*)(Core& core, const Instruction& instruction, Plan& plan);

// The engine lists an instruction's spans, perhaps its flows, and runs it with no pause between,
// so a thread needs one plan. Every source is read before anything is written.
void MakePlan(Planner planner, Core& core, const Instruction& instruction, Footprint& footprint);
// After a shortcut, the plan is made only if its flows are asked for.
void TryShortcut(Shortcut shortcut, Planner planner, Core& core, const Instruction& instruction,
                 Footprint& footprint);
void ListPlannedFlows(const Instruction& instruction, const Footprint& footprint,
                      std::vector<Flow>& flows);
void RunPlan(Core& core, const Instruction& instruction);

template <Planner planner>
Handler Planned() {
  return {RunPlan,
          [](Core& core, const Instruction& instruction, Footprint& footprint) {
            MakePlan(planner, core, instruction, footprint);
          },
          ListPlannedFlows};
}

template <Planner planner, Shortcut shortcut>
Handler Planned() {
  return {RunPlan,
          [](Core& core, const Instruction& instruction, Footprint& footprint) {
            TryShortcut(shortcut, planner, core, instruction, footprint);
          },
          ListPlannedFlows};
}

void ReportOverlap(Core& core, const Instruction& instruction);

}  // namespace ascsim
