// The part of Forwarder that pays debts, for a store or for whatever needs real bytes.
#include <cstring>

#include "exec/copy/copy.h"
#include "exec/forward/forwarder.h"

namespace ascsim {

Forwarder::Debts Forwarder::TiedDebts() const {
  Debts tied = 0;
  for (int i = 0; i < count_; ++i) tied |= static_cast<Debts>(debts_[i].tied) << i;
  return tied;
}

// The debts whose results a chain computes anyway.
Forwarder::Debts Forwarder::AlsoPayable(Nodes needs) const {
  Debts payable = 0;
  for (int i = 0; i < count_; ++i) {
    const Debt& debt = debts_[i];
    if (debt.needs != 0 && (debt.needs & ~needs) == 0 &&
        !AnyRead(needs, [&](const Range& read) { return read.ClashesWith(debt.range); }))
      payable |= Debts{1} << i;
  }
  return payable;
}

void Forwarder::Pay(Debts debts, int stored, const View* store) {
  tied_needs_ = 0;
  if (debts == 0 && store == nullptr) return;
  const DType stored_type = store != nullptr ? nodes_[debts_[stored].node].step.type : DType{};
  const bool streams = store != nullptr && ShouldStream(*store, debts_[stored].range.bytes()) &&
                       (store->address & (BitsOf(stored_type) / 8 - 1)) == 0;
  ReadyChain& ready = streams ? background_.next() : immediate_;
  Chain& chain = ready.chain;
  Nodes needs = store != nullptr ? debts_[stored].needs : 0;
  for (Debts left = debts; left != 0; left &= left - 1) needs |= debts_[__builtin_ctz(left)].needs;
  chain.lanes = debts_[store != nullptr ? stored : __builtin_ctz(debts)].lanes;
  if (debts != 0) debts |= AlsoPayable(needs);
  if (store == nullptr && (needs & stored_) != 0) eager_stores_ = kEagerStores;

  int length = 0;
  uint8_t positions[kNodeCount];
  // The oldest node is the next to be reused.
  for (Nodes left = needs >> next_node_ | needs << 1 << (kNodeCount - 1 - next_node_); left != 0;
       left &= left - 1, ++length) {
    const uint32_t index = (__builtin_ctzll(left) + next_node_) % kNodeCount;
    const Node& node = nodes_[index];
    positions[index] = static_cast<uint8_t>(length);
    const uint8_t* const sources = node.step.sources;
    (chain.steps[length] = node.step)
        .SetSources(positions[sources[0]], positions[sources[1]], positions[sources[2]]);
    chain.values[length] = node.range.begin;
  }
  const auto write = [&](const Debt& debt, Step::Kind kind, Address to) {
    chain.steps[length] =
        Step::Moving(kind, nodes_[debt.node].step.type, positions[debt.node], length);
    chain.values[length++] = to;
  };
  // In the order of their steps, so that a chain looks the same wherever its debts are listed.
  for (Debts left = debts; left != 0;) {
    int first = __builtin_ctz(left);
    for (Debts others = left & (left - 1); others != 0; others &= others - 1) {
      const int other = __builtin_ctz(others);
      if (positions[debts_[other].node] < positions[debts_[first].node]) first = other;
    }
    write(debts_[first], Step::Kind::kWrite, debts_[first].range.begin);
    left &= ~(Debts{1} << first);
  }
  if (store != nullptr) {
    const Step::Kind stream = debts_[stored].tied ? Step::Kind::kStream : Step::Kind::kWalk;
    write(debts_[stored], streams ? stream : Step::Kind::kWrite, store->address);
    if (debts == 0) stored_ |= needs & ~reads_;
  }
  for (; debts != 0; debts &= ~(Debts{1} << (31 - __builtin_clz(debts))))
    Drop(31 - __builtin_clz(debts));
  chain.length = length;
  loops_.Prepare(ready);
  RunChain(ready);
}

inline void Forwarder::RunChain(ReadyChain& ready) {
  if (&ready == &immediate_) {
    background_.FinishBefore(ready.chain);
    return ready.Run(0, ready.chain.lanes);
  }
  LeaveUnfinished();
  background_.Begin(core_.moment().step);
}

void Forwarder::MakeReal(int index) {
  // Settling reorders the debts, and may pay this one.
  const Range range = debts_[index].range;
  if (tied_needs_ != 0) {
    Settle();
    for (index = 0; index < count_ && debts_[index].range != range;) ++index;
    if (index == count_) return;
  }
  if (debts_[index].needs != 0) return Pay(Debts{1} << index, kNone, nullptr);
  const Address from = debts_[index].copy_of;
  background_.FinishBefore(range, true);
  background_.FinishBefore({from, from + range.bytes()}, false);
  CopyBytes({}, range.begin, from, range.bytes());
  Drop(index);
}

void Forwarder::MakeAllReal() {
  background_.Finish();
  Settle();
  while (count_ != 0) MakeReal(count_ - 1);
}

void Forwarder::Disable() {
  MakeAllReal();
  enabled_ = false;
}

void Forwarder::Reset() {
  background_.Finish();
  count_ = eager_stores_ = 0;
  tied_needs_ = loaded_from_ = 0;
  enabled_ = true;
}

void Forwarder::BeforeRead(const Range& ub) {
  MakeRealIf([&](const Debt& debt) { return debt.range.Overlaps(ub); });
}

[[gnu::always_inline]] inline void Forwarder::BeforeUse(const Range& range, Memory memory,
                                                        Use use) {
  if (memory == Memory::kUb) {
    if (FindOverlap(range) != nullptr) BeforeRead(range);
  } else if (memory == Memory::kGm && Writes(use)) {
    BeforeGlobalWrite(range);
  }
  background_.FinishBefore(range, Writes(use));
}

void Forwarder::BeforeFill(const Range& ub, Address from) {
  Settle();
  BeforeOverwrite(ub);
  background_.FinishBefore(ub, true);
  background_.FinishBefore({from, from + ub.bytes()}, false);
}

void Forwarder::BeforeLanes(const DenseLanes& lanes) {
  Settle();
  for (int i = 0; i < lanes.form.operand_count; ++i) {
    const uint32_t bits = BitsOf(i == 0 ? lanes.form.type : lanes.form.source_type);
    BeforeUse({lanes.operands[i], lanes.operands[i] + (lanes.count * bits + 7) / 8}, Memory::kUb,
              i == 0 ? Use::kWrite : Use::kRead);
  }
}

void Forwarder::BeforeOverwrite(const Range& ub) {
  MakeRealIf([&](const Debt& debt) { return debt.range.Overlaps(ub) && !ub.Covers(debt.range); });
  for (int i = count_ - 1; i >= 0; --i) {
    if (ub.Covers(debts_[i].range)) Drop(i);
  }
}

inline bool Forwarder::DependsOn(const Debt& debt, const Range& gm) const {
  if (debt.needs == 0) return gm.Overlaps({debt.copy_of, debt.copy_of + debt.range.bytes()});
  return AnyRead(debt.needs, [&](const Range& read) { return read.Overlaps(gm); });
}

void Forwarder::BeforeGlobalWrite(const Range& gm) {
  MakeRealIf([&](const Debt& debt) { return DependsOn(debt, gm); });
}

void Forwarder::StoreCopy(const View& dst, Address from, uint64_t bytes) {
  if (!enabled_ || bytes < kFewestBytes || !ShouldStream(dst, bytes))
    return CopyBytes(dst, dst.address, from, bytes);
  ReadyChain& ready = background_.next();
  Chain& chain = ready.chain;
  chain.steps[0] = Step::Moving(Step::Kind::kRead, DType::kUint8, 0, 0);
  chain.steps[1] = Step::Moving(Step::Kind::kStream, DType::kUint8, 0, 1);
  chain.values[0] = from;
  chain.values[1] = dst.address;
  chain.length = 2;
  chain.lanes = bytes;
  ready.loop = nullptr;
  RunChain(ready);
}

void Forwarder::StoreOwed(const View& dst, const Range& ub) {
  background_.Finish();
  const Range gm{dst.address, dst.address + ub.bytes()};
  const Debt* const first = FindOverlap(ub);
  const int found =
      first != nullptr && first->range.Covers(ub) ? static_cast<int>(first - debts_) : kNone;
  const bool spoils =
      (loaded_from_ & BitOf(dst)) != 0 &&
      std::any_of(debts_, debts_ + count_, [&](const Debt& debt) { return DependsOn(debt, gm); });
  if (spoils || found == kNone || (debts_[found].needs != 0 && debts_[found].range != ub)) {
    Settle();
    BeforeRead(ub);
    if (spoils) BeforeGlobalWrite(gm);
    return StoreCopy(dst, ub.begin, ub.bytes());
  }
  const Debt& debt = debts_[found];
  if (debt.needs == 0) {
    StoreCopy(dst, debt.copy_of + (ub.begin - debt.range.begin), ub.bytes());
  } else if (debt.tied) {
    Pay(TiedDebts(), found, &dst);
  } else if (tied_needs_ != 0) {
    Settle();
    StoreOwed(dst, ub);
  } else if (eager_stores_ != 0) {
    --eager_stores_;
    Pay(Debts{1} << found, found, &dst);
  } else {
    Pay(0, found, &dst);
  }
}

[[gnu::always_inline]] inline Address Forwarder::BeforeSource(const Range& ub, const Range& result,
                                                              uint64_t unit) {
  Range read = ub;
  if (const Debt* const found = FindOverlap(ub)) {
    const Debt& debt = *found;
    const Address gm = debt.copy_of + (ub.begin - debt.range.begin);
    const uint64_t bytes = RoundUp(ub.bytes(), unit);
    if (debt.needs == 0 && debt.range.Covers({ub.begin, ub.begin + bytes}) &&
        gm % kBlockBytes == 0 && !ub.Overlaps(result)) {
      read = {gm, gm + bytes};
    } else {
      BeforeRead(ub);
    }
  }
  background_.FinishBefore(read, false);
  return read.begin;
}

void Forwarder::BeforeRows(LaneRows& rows, const Address* ends) {
  Settle();
  Address* const operands = rows.first.operands;
  const Range result{operands[0], ends[0]};
  for (int i = 1; i < rows.first.form.operand_count; ++i)
    operands[i] = BeforeSource({operands[i], ends[i]}, result, kBlockBytes);
  BeforeUse(result, Memory::kUb, Use::kWrite);
}

void Forwarder::PrepareOperands(Instruction& instruction, const Outlines& outlines) {
  Settle();
  const auto range_of = [&](int i) -> Range {
    return {outlines[i].address, outlines[i].address + outlines[i].Extent()};
  };
  const Range result = range_of(0);
  const Shape shape = InfoOf(instruction.op).shape;
  for (int i = 1; i < instruction.operand_count; ++i) {
    Operand& operand = instruction.operands[i];
    const bool reads_lanes = operand.use == Use::kRead && operand.walk == Walk::kLanes;
    // Vector kernels may load whole blocks, and reductions whole repeats, aligned as in UB.
    if (reads_lanes && shape == Shape::kReduction) {
      operand.view.address = BeforeSource(range_of(i), result, kRepeatBytes);
    } else if (reads_lanes && shape == Shape::kLanewise) {
      operand.view.address = BeforeSource(range_of(i), result, kBlockBytes);
    } else {
      BeforeUse(range_of(i), operand.view.memory, operand.use);
    }
  }
  // Other operations may leave some of their destination as it was.
  const Operand& dst = instruction.operands[0];
  if (InfoOf(instruction.op).shape == Shape::kCopy && dst.view.memory == Memory::kUb &&
      dst.use == Use::kWrite && static_cast<Filler>(instruction.mode) == Filler::kNone &&
      (dst.bursts == 1 || dst.stride == dst.burst_bytes))
    BeforeOverwrite(result);
  BeforeUse(result, dst.view.memory, dst.use);
}

// A listed operand may leave its buffer.
void Forwarder::PrepareListed(const Instruction& instruction, const Footprint& footprint) {
  for (size_t i = 0; !IsIdle() && i < footprint.spans.size(); ++i) {
    const Span& span = footprint.spans[i];
    const Operand& operand = instruction.operands[span.operand];
    if (!operand.view.Holds(span.address, span.Extent()))
      BeforeUse({span.address, span.address + span.Extent()}, operand.view.memory, operand.use);
  }
}

bool Forwarder::PrepareScalar(const ScalarAccess& access) {
  Settle();
  // The access may wait for copies, after which the kernel may use raw pointers on their GM.
  if (++scalars_ > kScalarsPerTile || core_.launch().kernel.raw_pointers) {
    scalars_ = 0;
    MakeAllReal();
  }
  BeforeUse({access.view.address, access.view.address + access.bytes}, access.view.memory,
            access.use);
  return IsIdle();
}

}  // namespace ascsim
