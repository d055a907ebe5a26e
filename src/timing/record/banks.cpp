#include "timing/record/banks.h"

#include <algorithm>

#include "ascsim/isa/instruction.h"

namespace ascsim::timing {
namespace {

constexpr uint32_t kBankGroups = kBankRowBytes / kBlockBytes;
constexpr uint32_t kBlocksPerBank = 2048;  // The next 64 KiB lie in each group's next bank.
constexpr uint32_t kRepeatBlocks = kRepeatBytes / kBlockBytes;

// The distinct blocks that one repeat reads, or writes.
class BlockSet {
 public:
  void Add(uint32_t block) {
    const uint32_t group = block % kBankGroups;
    uint32_t* const end = blocks_.data() + count_;
    if (in_group_[group] != 0 && std::find(blocks_.data(), end, block) != end) return;
    blocks_[count_++] = block;
    turns_ = std::max<uint64_t>(turns_, ++in_group_[group]);
    banks_ |= uint64_t{1} << (block / kBlocksPerBank % 4 * kBankGroups + group);
  }
  void Clear() {
    in_group_ = {};
    count_ = turns_ = banks_ = 0;
  }
  // A group serves one block a cycle.
  uint64_t turns() const { return turns_; }
  uint64_t banks() const { return banks_; }

 private:
  std::array<uint32_t, size_t{kTrackedOperands} * kRepeatBlocks> blocks_{};
  std::array<uint8_t, kBankGroups> in_group_{};
  uint64_t count_ = 0;
  uint64_t turns_ = 0;
  uint64_t banks_ = 0;
};

}  // namespace

void CountBankConflicts(Action& action) {
  action.conflict_cycles = action.collisions = 0;
  BlockSet reads;
  BlockSet writes;
  for (uint32_t repeat = 0; repeat < action.repeats; ++repeat) {
    const uint64_t being_written = writes.banks();  // Writes trail reads by one repeat.
    reads.Clear();
    writes.Clear();
    for (const LocalOperand& operand : action.operands) {
      const uint32_t first = operand.begin / kBlockBytes + repeat * operand.repeat_stride;
      uint32_t left = repeat + 1 == action.repeats ? operand.last_blocks : operand.blocks;
      for (; left != 0; left &= left - 1) {
        const uint32_t block = first + __builtin_ctz(left) * operand.block_stride;
        if (operand.reads) reads.Add(block);
        if (operand.writes) writes.Add(block);
      }
    }
    const uint64_t rate = std::max<uint64_t>(action.cycles / action.repeats, 1);
    const uint64_t cycles = std::max({rate, reads.turns(), writes.turns()});
    action.conflict_cycles += cycles - rate;
    if (cycles == 1 && (reads.banks() & being_written) != 0) ++action.collisions;
  }
}

}  // namespace ascsim::timing
