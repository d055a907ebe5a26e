// An operation that only rearranges bytes states its moves once, as a plan. Its footprint, its data
// flow and its execution all follow from that.
#pragma once

#include <vector>

#include "exec/crosslane/crosslane.h"

namespace ascsim {

struct Plan {
  // Bytes that go to operand 0.
  struct Move {
    Address to;
    Address from;
    uint32_t bytes;
    int32_t operand;  // The source's; 0 for bytes that are set to zero.
  };

  void Add(Address to, int operand, Address from, uint32_t bytes) {
    if (!moves.empty()) {
      Move& last = moves.back();
      if (last.operand == operand && last.to + last.bytes == to && last.from + last.bytes == from) {
        last.bytes += bytes;
        return;
      }
    }
    Push({to, from, bytes, operand});
  }
  void AddZeros(Address to, uint32_t bytes) { Push({to, 0, bytes, 0}); }

  void Push(const Move& move) {
    if (moves.size() == kMaxMoves) throw TooLong{};
    moves.push_back(move);
  }

  // Only strides of 0 under a wild count can move this much, several times what UB holds.
  static constexpr size_t kMaxMoves = size_t{1} << 21;
  struct TooLong {};

  std::vector<Move> moves;
  // What the moves depend on: offsets, patterns and scores. Such operands are never listed.
  std::vector<Flow> deciding;
  bool operands_apart = false;  // The chip cannot read bytes that the same instruction writes.
};

// It may read the operands that are not listed, and must not touch the others: the plan is
// validated afterwards.
using Planner = void (*)(Core& core, const Instruction& instruction, Plan& plan);

// The engine lists an instruction's spans, perhaps its flows, and runs it with no pause between,
// so a thread needs one plan. Every source is read before anything is written.
void MakePlan(Planner planner, Core& core, const Instruction& instruction, Footprint& footprint);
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

void ReportOverlap(Core& core, const Instruction& instruction);

// Whether an access would end the block.
inline bool LeavesUb(const Core& core, Address first, uint64_t bytes) {
  const uint64_t offset = first - core.ub_begin();
  return offset > core.ub_bytes() || bytes > core.ub_bytes() - offset;
}

}  // namespace ascsim
