// Fast mode's way to the memory limit: a load or an element-wise operation only notes what its part
// of UB is owed. The steps run as one chain when a store needs their result, straight from GM to
// GM, or when anything else touches those bytes and so has to make them real.
#pragma once

#include <cstdint>

#include "exec/copy/copy.h"
#include "exec/forward/chain_runner.h"
#include "exec/vector/lanewise.h"
#include "machine/core.h"
#include "machine/footprint.h"
#include "machine/lanes.h"

namespace ascsim {

// An element-wise operation whose lanes lie end to end in UB.
struct DenseLanes {
  LaneForm form;
  uint64_t count;
  uint64_t scalar;
  Address operands[3];  // One that it lacks is like the one before.
};

class Forwarder {
 public:
  explicit Forwarder(const Core& core) : core_(core) {}

  // These do the work, now or later.
  void Load(Address to, Address from, uint64_t bytes) {
    if (bytes >= kFewestBytes && enabled_) return OweCopy({to, to + bytes}, from);
    if (count_ != 0) BeforeFill({to, to + bytes});
    CopyBytes({}, to, from, bytes);
  }
  void Store(const View& dst, Address from, uint64_t bytes) {
    if (count_ == 0 || !StoreOwed(dst, {from, from + bytes}))
      CopyBytes(dst, dst.address, from, bytes);
  }
  void RunLanes(const DenseLanes& lanes) {
    if (lanes.count >= kFewestLanes && enabled_ && OweResult(lanes)) return;
    if (count_ != 0) BeforeLanes(lanes);
    const Registers& registers = core_.registers;
    KernelOf(lanes.form)({Pointer(lanes.operands[0]),
                          {Pointer(lanes.operands[1]), Pointer(lanes.operands[2])},
                          lanes.count,
                          lanes.scalar,
                          lanes.form.source_type,
                          lanes.form.mode,
                          registers.saturate,
                          false,
                          registers.saturate_casts});
  }
  // True if the instruction is one of those. If not, it may run: its operands are real, or have
  // been pointed at GM that holds the same.
  bool Take(Instruction& instruction);

  // For an instruction that lists some of its spans: before it does so, and after.
  void PrepareToList(Instruction& instruction) {
    if (count_ != 0) Prepare(instruction);
  }
  void PrepareListed(const Instruction& instruction, const Footprint& footprint);
  // Makes the bytes real. True if everything is, so that scalar accesses need not ask again.
  bool PrepareScalar(const ScalarAccess& access);
  void MakeAllReal();
  // For the rest of the task: a raw pointer could look at UB at any time.
  void Disable();
  void Reset();

 private:
  // Below these, doing the work costs less than keeping track of it.
  static constexpr uint64_t kFewestBytes = 1024;
  static constexpr uint64_t kFewestLanes = 256;
  static constexpr int kMostDebts = 16;
  static constexpr int kMostTiedDebts = 6;   // Each needs a register in a generated loop.
  static constexpr int kScalarsPerTile = 8;  // More than this is a scalar loop.
  static constexpr int kEagerStores = 16;
  static constexpr int kNone = -1;

  // Nodes form a ring, and a set of them has a bit for each.
  using Nodes = uint64_t;
  static constexpr int kNodeCount = 64;
  static constexpr uint32_t kNodesPerOperation = 4;
  static constexpr uint32_t kNodesRecycledAtOnce = 16;
  using Debts = uint32_t;  // A bit for each index.

  struct Range {
    Address begin;
    Address end;

    uint64_t bytes() const { return end - begin; }
    bool Overlaps(const Range& other) const { return begin < other.end && other.begin < end; }
    bool Covers(const Range& other) const { return begin <= other.begin && other.end <= end; }
    bool operator==(const Range& other) const { return begin == other.begin && end == other.end; }
    bool operator!=(const Range& other) const { return !(*this == other); }
    bool ClashesWith(const Range& other) const { return Overlaps(other) && *this != other; }
  };

  // A step whose sources are nodes. One that reads has a range; any other, its scalar in `begin`.
  struct Node {
    Step step;
    Range range;
  };

  // What a range of UB is owed: a copy of GM, or a node's result.
  struct Debt {
    Range range;
    Address copy_of;
    Nodes needs;  // 0 for a copy.
    uint64_t lanes;
    uint8_t node;
    // It reads real UB. Such debts may overwrite each other's sources, so they have the same lanes,
    // and are settled together before anything else writes to memory.
    bool tied;
  };

  void Prepare(Instruction& instruction);
  bool PointAtGlobal(const Instruction& instruction, Operand& operand, const Range& ub) const;
  void BeforeUse(const Range& range, Memory memory, Use use);
  void BeforeLanes(const DenseLanes& lanes);
  void BeforeFill(const Range& ub);
  void BeforeRead(const Range& ub);
  void BeforeOverwrite(const Range& ub);

  void OweCopy(const Range& ub, Address from);
  bool OweResult(const DenseLanes& lanes);
  int FindOverlap(const Range& ub) const;
  bool FindSource(const Range& ub, uint64_t lanes, const Debt*& source);
  bool MakeRoom(const Range& result, uint64_t lanes);
  void RecycleNodes();
  uint8_t NodeOf(const Debt* source, const Range& ub, DType type, Nodes& needs);
  Debt& DebtFor(const Range& ub);
  // If false, it has made real whatever the store reads or spoils.
  bool StoreOwed(const View& dst, const Range& ub);

  template <typename Test>
  bool AnyRead(Nodes nodes, Test test) const {
    for (Nodes left = nodes & reads_; left != 0; left &= left - 1) {
      if (test(nodes_[__builtin_ctzll(left)].range)) return true;
    }
    return false;
  }
  bool DependsOn(const Debt& debt, const Range& gm) const;
  template <typename Test>
  void MakeRealIf(Test test) {
    for (int i = 0; i < count_; ++i) {
      // Paying reorders the debts.
      if (test(debts_[i])) MakeReal(std::exchange(i, kNone));
    }
  }
  Debts TiedDebts() const;
  // Comes before any use of memory.
  void Settle() {
    runner_.CatchUp();
    if (tied_needs_ != 0) Pay(TiedDebts(), kNone, nullptr);
  }
  void MakeReal(int index);
  // Runs one chain that pays the debts. With `store`, it also puts debt `stored`'s result there.
  void Pay(Debts debts, int stored, const View* store);
  Debts AlsoPayable(Nodes needs) const;
  void Drop(int index) { debts_[index] = debts_[--count_]; }

  const Core& core_;
  bool enabled_ = true;
  int count_ = 0;
  int scalars_ = 0;  // Since the last debt.
  // A store leaves UB owed, since its buffers are mostly overwritten next. If a result has had to
  // be computed again, this many stores write UB as well.
  int eager_stores_ = 0;
  uint32_t next_node_ = 0;
  uint32_t free_nodes_ = 0;  // From that one on, no debt needs this many.
  Nodes reads_ = 0;
  Nodes stored_ = 0;
  Nodes tied_needs_ = 0;  // At least those of the tied debts.
  uint64_t tied_lanes_ = 0;
  Debt debts_[kMostDebts] = {};  // Disjoint.
  Node nodes_[kNodeCount] = {};
  ChainRunner runner_;
};

}  // namespace ascsim
