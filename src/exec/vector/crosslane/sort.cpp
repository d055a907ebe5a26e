// Sorts of small groups, and the calls that move one field of the proposals that older chips sort.
#include "exec/simd/picks.h"
#include "exec/simd/ranks.h"
#include "exec/vector/crosslane/plan.h"

namespace ascsim {
namespace {

constexpr uint32_t kIndexBytes = sizeof(uint32_t);

// Calls visit(place, index) for all records, by place. Each group is sorted on its own.
template <typename Visit>
void SortGroups(const Instruction& instruction, Address scores, uint32_t score_stride,
                Visit visit) {
  const Operand& src = instruction.operands[1];
  const uint32_t group = instruction.lanes.per_repeat;
  const uint32_t bytes = ElementBytes(src);
  uint8_t packed[kSortedAtOnce * sizeof(float)];
  int32_t places[kSortedAtOnce];
  uint32_t order[kSortedAtOnce];
  for (uint64_t first = 0; first < instruction.lanes.count; first += group) {
    for (uint32_t i = 0; i < group; ++i)
      std::memcpy(packed + i * bytes, Pointer(scores + (first + i) * score_stride), bytes);
    PlaceInGroups(src.type, packed, group, group, places);
    for (uint32_t i = 0; i < group; ++i) order[places[i]] = i;
    for (uint32_t i = 0; i < group; ++i) visit(first + i, first + order[i]);
  }
}

void PlanSort32(Core& /*core*/, const Instruction& instruction, Plan& plan) {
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

template <typename Bits>
void PlaceRecords(const Instruction& instruction, const int32_t* places, uint64_t* records) {
  const auto* scores = Pointer<const Bits>(instruction.operands[1].view.address);
  const auto* indices = Pointer<const uint32_t>(instruction.operands[2].view.address);
  for (uint64_t first = 0, count = instruction.lanes.count; first < count; first += kSortedAtOnce) {
#pragma GCC unroll 8
    for (uint64_t i = 0; i < kSortedAtOnce; ++i)
      records[first + places[first + i]] = scores[first + i] | uint64_t{indices[first + i]} << 32;
  }
}

bool Sort32AtOnce(Core& /*core*/, const Instruction& instruction, Footprint& /*footprint*/,
                  Workbench& bench) {
  const Operand& scores = instruction.operands[1];
  const uint64_t count = instruction.lanes.count;
  auto* const places = reinterpret_cast<int32_t*>(bench.offsets.For(count));
  PlaceInGroups(scores.type, Pointer(scores.view.address), count, kSortedAtOnce, places);
  (scores.type == DType::kHalf
       ? PlaceRecords<uint16_t>
       : PlaceRecords<uint32_t>)(instruction, places,
                                 reinterpret_cast<uint64_t*>(
                                     bench.results.Reserve(count * kScoredIndexBytes)));
  return true;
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

bool MoveFieldAtOnce(Core& core, const Instruction& instruction, Footprint& footprint,
                     Workbench& bench) {
  const int listed = instruction.op == Op::kProposalExtract ? 1 : 0;
  const Operand& proposals = instruction.operands[listed];
  const uint32_t bytes = ElementBytes(proposals);
  const uint32_t stride = kProposalFields * bytes;
  const auto count = static_cast<uint32_t>(instruction.lanes.count);
  const Address first = proposals.view.address + instruction.argument * bytes;
  if (!StaysInside(core, proposals, first, (count - 1) * stride + bytes)) return false;
  footprint.Add(listed, first, bytes, stride, count);
  uint32_t* const offsets = bench.offsets.For(count);
  for (uint32_t i = 0; i < count; ++i) offsets[i] = i * stride;
  uint8_t* const results = bench.results.Reserve(count * bytes);
  if (listed == 1) {
    GatherUnits(results, Pointer(first), offsets, count, bytes);
  } else {
    std::memcpy(results, Pointer(instruction.operands[1].view.address), count * bytes);
    bench.results.Scatter(first, offsets);
  }
  return true;
}

}  // namespace

void RegisterSorts(HandlerTable& table) {
  table[Op::kSort32] = Planned<PlanSort32, Sort32AtOnce>();
  table[Op::kRpSort16] = Planned<PlanProposalSort>();
  table[Op::kProposalConcat] = table[Op::kProposalExtract] = Planned<PlanField, MoveFieldAtOnce>();
}

}  // namespace ascsim
