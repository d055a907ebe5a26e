// Sorts and merges: the same elements in another order.
#include <array>

#include "exec/vector/crosslane/plan.h"

namespace ascsim {
namespace {

// A number that is ordered as the score is. Zeros are equal, and NaN is above everything.
uint32_t RankOf(DType type, Address at) {
  const float score =
      type == DType::kHalf ? static_cast<float>(LoadAt<half>(at)) : LoadAt<float>(at);
  if (std::isnan(score)) return UINT32_MAX;
  const auto magnitude = __builtin_bit_cast(uint32_t, std::fabs(score));
  return score < 0 ? 0x80000000U - magnitude : 0x80000000U + magnitude;
}

// Calls visit(place, index) for all records, sorted in groups. Equal scores keep their order.
template <typename Visit>
void SortGroups(const Instruction& instruction, Address scores, uint32_t score_stride,
                Visit visit) {
  const uint32_t group = instruction.lanes.per_repeat;
  // Counting who is ahead has no branches to mispredict, and vectorises.
  std::array<uint32_t, kSortedAtOnce> ranks{};
  std::array<uint32_t, kSortedAtOnce> order{};
  for (uint64_t first = 0; first < instruction.lanes.count; first += group) {
    for (uint32_t i = 0; i < group; ++i)
      ranks[i] = RankOf(instruction.operands[1].type, scores + (first + i) * score_stride);
    uint64_t taken = 0;
    for (uint32_t i = 0; i < group; ++i) {
      uint32_t ahead = 0;
      for (const uint32_t rank : ranks) ahead += rank > ranks[i] ? 1 : 0;
      const int place = __builtin_ctzll(~taken >> ahead << ahead);
      taken |= uint64_t{1} << place;
      order[place] = i;
    }
    for (uint32_t i = 0; i < group; ++i) visit(first + i, first + order[i]);
  }
}

void PlanSort32(Core& /*core*/, const Instruction& instruction, Plan& plan) {
  constexpr uint32_t kIndexBytes = sizeof(uint32_t);
  const Operand& scores = instruction.operands[1];
  const uint32_t bytes = ElementBytes(scores);
  plan.deciding.push_back(Flow::Consumed(1, scores.view.address, scores.burst_bytes));
  SortGroups(instruction, scores.view.address, bytes, [&](uint64_t place, uint64_t index) {
    const Address to = instruction.operands[0].view.address + place * kScoredIndexBytes;
    plan.Add(to, 1, scores.view.address + index * bytes, bytes);
    if (bytes < kIndexBytes) plan.AddZeros(to + bytes, kIndexBytes - bytes);
    plan.Add(to + kIndexBytes, 2, instruction.operands[2].view.address + index * kIndexBytes,
             kIndexBytes);
  });
}

void PlanProposalSort(Core& /*core*/, const Instruction& instruction, Plan& plan) {
  const Operand& src = instruction.operands[1];
  const uint32_t record = RecordBytes(instruction.op, src.type);
  const Address scores = src.view.address + kProposalScoreField * ElementBytes(src);
  SortGroups(instruction, scores, record, [&](uint64_t place, uint64_t index) {
    plan.deciding.push_back(Flow::Consumed(1, scores + index * record, ElementBytes(src)));
    plan.Add(instruction.operands[0].view.address + place * record, 1,
             src.view.address + index * record, record);
  });
}

// ProposalConcat and ProposalExtract. `argument` is the field.
void PlanField(Core& /*core*/, const Instruction& instruction, Plan& plan) {
  const uint32_t bytes = ElementBytes(instruction.operands[0]);
  const bool extracts = instruction.op == Op::kProposalExtract;
  for (uint64_t i = 0; i < instruction.lanes.count; ++i) {
    const uint64_t field = i * kProposalFields + instruction.argument;
    plan.Add(instruction.operands[0].view.address + (extracts ? i : field) * bytes, 1,
             instruction.operands[1].view.address + (extracts ? field : i) * bytes, bytes);
  }
}

// Operands 1 to 4 are the queues. `mode` stops the merge as soon as one of them is empty.
void PlanMerge(Core& core, const Instruction& instruction, Plan& plan) {
  constexpr int64_t kEmpty = -1;
  const Operand* queues = instruction.operands + 1;
  const int count = instruction.operand_count - 1;
  const uint32_t score_bytes = ElementBytes(queues[0]);
  const uint32_t record = RecordBytes(instruction.op, queues[0].type);
  const uint32_t score = instruction.op == Op::kMrgSort ? 0 : kProposalScoreField * score_bytes;
  uint16_t* taken = ResultsOf(core).merged;
  Address to = instruction.operands[0].view.address;
  plan.operands_apart = true;
  for (uint32_t repeat = 0; repeat < queues[0].bursts; ++repeat) {
    const auto head = [&](int i) {
      return queues[i].view.address + repeat * queues[i].stride + uint64_t{taken[i]} * record;
    };
    const auto rank_of_head = [&](int i) -> int64_t {
      if (uint64_t{taken[i]} * record == queues[i].burst_bytes) return kEmpty;
      if (core.observed())
        plan.deciding.push_back(Flow::Consumed(1 + i, head(i) + score, score_bytes));
      return RankOf(queues[i].type, head(i) + score);
    };
    std::fill_n(taken, kMergeQueues, 0);
    int64_t ranks[kMergeQueues] = {};
    for (int i = 0; i < count; ++i) ranks[i] = rank_of_head(i);
    while (instruction.mode == 0 || std::find(ranks, ranks + count, kEmpty) == ranks + count) {
      const auto best = static_cast<int>(std::max_element(ranks, ranks + count) - ranks);
      if (ranks[best] == kEmpty) break;
      plan.Add(to, 1 + best, head(best), record);
      to += record;
      ++taken[best];
      ranks[best] = rank_of_head(best);
    }
  }
}

}  // namespace

void RegisterReorderings(HandlerTable& table) {
  table[Op::kSort32] = Planned<PlanSort32>();
  table[Op::kRpSort16] = Planned<PlanProposalSort>();
  table[Op::kProposalConcat] = table[Op::kProposalExtract] = Planned<PlanField>();
  table[Op::kMrgSort] = table[Op::kMrgSort4] = Planned<PlanMerge>();
}

}  // namespace ascsim
