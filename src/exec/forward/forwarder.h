// Fast mode's way to the memory limit: a load or an element-wise operation only notes what its part
// of UB is owed. The steps run as one chain when a store needs their result, straight from GM to
// GM, or when anything else touches those bytes and so has to make them real. A store to a large
// allocation then goes on in the background.
#pragma once

#include <cstdint>

#include "exec/copy/copy.h"
#include "exec/forward/background_store.h"
#include "exec/vector/lanewise.h"
#include "machine/core.h"
#include "machine/footprint.h"

namespace ascsim {

class Forwarder {
 public:
  explicit Forwarder(const Core& core) : core_(core) {}

  // These do the work, now or later.
  void Load(Address to, const View& src, uint64_t bytes) {
    if (bytes >= kFewestBytes && enabled_) return OweCopy({to, to + bytes}, src);
    if (!IsIdle()) BeforeFill({to, to + bytes}, src.address);
    CopyBytes({}, to, src.address, bytes);
  }
  void Store(const View& dst, Address from, uint64_t bytes) {
    if (!IsIdle() || bytes >= kFewestBytes) return StoreOwed(dst, {from, from + bytes});
    CopyBytes(dst, dst.address, from, bytes);
  }
  [[gnu::always_inline]] void RunLanes(const DenseLanes& lanes) {
    if (lanes.count >= kFewestLanes && enabled_ && OweResult(lanes)) return;
    if (!IsIdle()) BeforeLanes(lanes);
    RunDense(core_.registers, lanes);
  }
  // `ends` are those of its operands.
  [[gnu::always_inline]] void RunLanes(LaneRows& rows, const Address* ends) {
    if (!IsIdle()) BeforeRows(rows, ends);
    RunRows(core_.registers, rows);
  }
  // True if the instruction is one of those.
  bool Take(const Instruction& instruction) {
    if (InfoOf(instruction.op).shape == Shape::kCopy) return TakeCopy(instruction);
    if (!IsDenseLanewise(instruction) || instruction.operands[0].view.memory != Memory::kUb)
      return false;
    RunLanes(DenseLanesOf(instruction));
    return true;
  }
  // Lets any other run: its operands are real, or have been pointed at GM that holds the same.
  void Prepare(Instruction& instruction, const Outlines& outlines) {
    if (!IsIdle()) PrepareOperands(instruction, outlines);
  }
  // Follows that, for an instruction that lists some of its spans.
  void PrepareListed(const Instruction& instruction, const Footprint& footprint);
  // Comes with each of the kernel's calls that does any work.
  void Advance(uint64_t step) { background_.Advance(step); }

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

  using Range = ByteRange;
  // What an operation reads. The commonest have code of their own.
  enum class Sources : uint8_t { kOne, kTwo, kAny };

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

  static uint64_t BitOf(const View& gm) { return uint64_t{1} << gm.lease % 64; }
  bool IsIdle() const { return count_ == 0 && !background_.busy(); }
  bool TakeCopy(const Instruction& instruction);
  void PrepareOperands(Instruction& instruction, const Outlines& outlines);
  // Where the source's bytes are to be read, which may be in GM. It is read in pieces of `unit`.
  Address BeforeSource(const Range& ub, const Range& result, uint64_t unit);
  void BeforeRows(LaneRows& rows, const Address* ends);
  void BeforeUse(const Range& range, Memory memory, Use use);
  void BeforeGlobalWrite(const Range& gm);
  void BeforeLanes(const DenseLanes& lanes);
  void BeforeFill(const Range& ub, Address from);
  void BeforeRead(const Range& ub);
  void BeforeOverwrite(const Range& ub);

  void OweCopy(const Range& ub, const View& src);
  bool OweResult(const DenseLanes& lanes) {
    const bool plain = lanes.form.operand_count > 1 && lanes.form.use == Use::kWrite;
    if (!plain) return OweResult<Sources::kAny>(lanes);
    return lanes.operands[1] == lanes.operands[2] ? OweResult<Sources::kOne>(lanes)
                                                  : OweResult<Sources::kTwo>(lanes);
  }
  template <Sources kSources>
  bool OweResult(const DenseLanes& lanes);
  [[gnu::always_inline]] Debt* FindOverlap(const Range& ub) {
    for (Debt *debt = debts_, *end = debts_ + count_; debt != end; ++debt) {
      if (debt->range.Overlaps(ub)) return debt;
    }
    return nullptr;
  }
  // `found` is what FindOverlap has given.
  bool CanRead(const Debt* found, const Range& ub, uint64_t lanes);
  bool CanWrite(const Debt* found, const Range& result, uint64_t lanes);
  bool CanWriteBesideTied(const Debt* found, const Range& result, uint64_t lanes);
  uint32_t TakeNode();
  void RecycleNodes();
  uint32_t NodeOf(const Debt* source, const Range& ub, DType type, Nodes& needs);
  void StoreOwed(const View& dst, const Range& ub);
  void StoreCopy(const View& dst, Address from, uint64_t bytes);
  void RunChain(ReadyChain& ready);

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
  // Comes before any write to memory.
  void Settle() {
    if (tied_needs_ != 0) Pay(TiedDebts(), kNone, nullptr);
  }
  void MakeReal(int index);
  // Runs one chain that pays the debts. With `store`, it also puts debt `stored`'s result there.
  void Pay(Debts debts, int stored, const View* store);
  Debts AlsoPayable(Nodes needs) const;
  // Scalar accesses must now ask first.
  void LeaveUnfinished() {
    core_state.direct = false;
    scalars_ = 0;
  }
  void Drop(int index) { debts_[index] = debts_[--count_]; }

  const Core& core_;
  bool enabled_ = true;
  int count_ = 0;
  int scalars_ = 0;  // Since the last debt.
  // A store leaves UB owed, since its buffers are mostly overwritten next. If a result has had to
  // be computed again, this many stores write UB as well.
  int eager_stores_ = 0;
  uint32_t next_node_ = 0;
  uint32_t free_nodes_ = 0;   // From that one on, no debt needs this many.
  uint64_t loaded_from_ = 0;  // A bit for each allocation, by its number.
  Nodes reads_ = 0;
  Nodes stored_ = 0;
  Nodes tied_needs_ = 0;  // At least those of the tied debts.
  uint64_t tied_lanes_ = 0;
  Debt debts_[kMostDebts] = {};  // Disjoint.
  Node nodes_[kNodeCount] = {};
  LoopFinder loops_;
  ReadyChain immediate_;
  BackgroundStore background_;
};

}  // namespace ascsim
