#include "timing/record/vector_work.h"

#include <algorithm>

#include "machine/lanes.h"

namespace ascsim::timing {
namespace {

// Rates from the API reference's table of theoretical vector performance.
constexpr uint64_t kIterativeElementsPerCycle = 32;
constexpr uint64_t kAddressedElementsPerCycle = 2;
constexpr uint64_t kReductionCycles = 7;

constexpr uint32_t kBankGroups = 16;
constexpr uint32_t kBlocksPerBankRow = 2048;  // The next 64 KiB lie in each group's next bank.

uint64_t CyclesPerRepeat(Cost cost, uint64_t lanes) {
  switch (cost) {
    case Cost::kHalfRate:
      return 2;
    case Cost::kIterative:
      return std::max<uint64_t>(lanes / kIterativeElementsPerCycle, 1);
    case Cost::kRepeatReduce:
      return kReductionCycles;
    case Cost::kBlockReduce:
      return lanes * sizeof(float) > kRepeatBytes ? kReductionCycles : 1;
    case Cost::kElementwise:
      return std::max<uint64_t>(lanes / kAddressedElementsPerCycle, 1);
    default:
      return 1;
  }
}

// The distinct blocks that one repeat reads, or writes.
class BlockSet {
 public:
  void Add(uint32_t block) {
    if (std::find(blocks_.begin(), blocks_.end(), block) != blocks_.end()) return;
    blocks_.push_back(block);
    const uint32_t group = block % kBankGroups;
    turns_ = std::max(turns_, ++in_group_[group]);
    banks_ |= uint64_t{1} << (block / kBlocksPerBankRow % 4 * kBankGroups + group);
  }
  void Clear() {
    blocks_.clear();
    std::fill_n(in_group_, kBankGroups, 0);
    turns_ = banks_ = 0;
  }
  // A group serves one block a cycle.
  uint64_t turns() const { return turns_; }
  uint64_t banks() const { return banks_; }

 private:
  std::vector<uint32_t> blocks_;
  uint64_t in_group_[kBankGroups] = {};
  uint64_t turns_ = 0;
  uint64_t banks_ = 0;
};

void CountConflicts(const Instruction& instruction, Address ub_begin, uint64_t rate,
                    Action& action) {
  BlockSet reads;
  BlockSet writes;
  for (uint64_t repeat = 0; repeat < RepeatsOf(instruction.lanes); ++repeat) {
    const uint64_t being_written = writes.banks();  // Writes trail reads by one repeat.
    reads.Clear();
    writes.Clear();
    ForEachLaneRun(instruction.lanes, repeat, [&](uint32_t first, uint32_t length) {
      action.elements += length;
      for (int i = 0; i < instruction.operand_count; ++i) {
        const Operand& operand = instruction.operands[i];
        if (operand.walk != Walk::kLanes || operand.view.memory != Memory::kUb) continue;
        const uint32_t per_block = kBlockBytes * 8 / BitsOf(operand.type);
        for (uint32_t lane = first - first % per_block; lane < first + length; lane += per_block) {
          const uint32_t block = (LaneAddress(operand, repeat, lane) - ub_begin) / kBlockBytes;
          if (Reads(operand.use)) reads.Add(block);
          if (Writes(operand.use)) writes.Add(block);
        }
      }
    });
    const uint64_t cycles = std::max({rate, reads.turns(), writes.turns()});
    action.conflict_cycles += cycles - rate;
    if (cycles == 1 && (reads.banks() & being_written) != 0) ++action.collisions;
  }
}

}  // namespace

void MeasureVectorWork(const Instruction& instruction, const Footprint& footprint, Address ub_begin,
                       Action& action) {
  const Cost cost = InfoOf(instruction.op).cost;
  action.reduces = cost == Cost::kRepeatReduce || cost == Cost::kBlockReduce;
  if (instruction.lanes.form != Lanes::Form::kNone) {
    action.lanes = instruction.lanes.per_repeat;
    const uint64_t rate = CyclesPerRepeat(cost, action.lanes);
    action.cycles = RepeatsOf(instruction.lanes) * rate;
    CountConflicts(instruction, ub_begin, rate, action);
    return;
  }
  // With no lanes to go by, the largest operand sets the number of repeats.
  uint64_t bytes[kMaxOperands] = {};
  for (const Span& span : footprint.spans) bytes[span.operand] += span.bytes * span.count;
  const auto largest = std::max_element(bytes, bytes + instruction.operand_count) - bytes;
  const uint32_t bits = BitsOf(instruction.operands[largest].type);
  action.lanes = kRepeatBytes * 8 / bits;
  action.elements = bytes[largest] * 8 / bits;
  action.cycles =
      RoundUp(bytes[largest], kRepeatBytes) / kRepeatBytes * CyclesPerRepeat(cost, action.lanes);
}

}  // namespace ascsim::timing
