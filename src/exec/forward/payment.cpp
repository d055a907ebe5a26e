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
  Chain& chain = runner_.next();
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
    Step& step = chain.steps[length] = node.step;
    for (int i = 0; i < Step::kSourceCount; ++i) step.sources[i] = positions[node.step.sources[i]];
    chain.values[length] = node.range.begin;
  }
  const auto write = [&](const Debt& debt, Step::Kind kind, Address to) {
    const DType type = nodes_[debt.node].step.type;
    const auto self = static_cast<uint8_t>(length);
    chain.steps[length] = {{}, kind, type, type, 0, 0, 0, {positions[debt.node], self, self, 0}};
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
    const Address to = store->address;
    const uint32_t element_bytes = BitsOf(nodes_[debts_[stored].node].step.type) / 8;
    const bool stream =
        ShouldStream(*store, debts_[stored].range.bytes()) && (to & (element_bytes - 1)) == 0;
    write(debts_[stored], stream ? Step::Kind::kStream : Step::Kind::kWrite, to);
    if (debts == 0) stored_ |= needs & ~reads_;
  }
  const bool can_wait = debts == 0 && chain.steps[length - 1].kind == Step::Kind::kStream;
  for (; debts != 0; debts &= ~(Debts{1} << (31 - __builtin_clz(debts))))
    Drop(31 - __builtin_clz(debts));
  chain.length = length;
  can_wait ? runner_.RunLater() : runner_.Run();
}

void Forwarder::MakeReal(int index) {
  // Settling reorders the debts, and may pay this one.
  const Range range = debts_[index].range;
  runner_.CatchUp();
  if (tied_needs_ != 0) {
    Settle();
    for (index = 0; index < count_ && debts_[index].range != range;) ++index;
    if (index == count_) return;
  }
  if (debts_[index].needs != 0) return Pay(Debts{1} << index, kNone, nullptr);
  CopyBytes({}, range.begin, debts_[index].copy_of, range.bytes());
  Drop(index);
}

void Forwarder::MakeAllReal() {
  Settle();
  while (count_ != 0) MakeReal(count_ - 1);
}

void Forwarder::Disable() {
  MakeAllReal();
  enabled_ = false;
}

void Forwarder::Reset() {
  runner_.CatchUp();
  count_ = eager_stores_ = 0;
  tied_needs_ = 0;
  enabled_ = true;
}

void Forwarder::BeforeRead(const Range& ub) {
  MakeRealIf([&](const Debt& debt) { return debt.range.Overlaps(ub); });
}

void Forwarder::BeforeFill(const Range& ub) {
  Settle();
  BeforeOverwrite(ub);
}

void Forwarder::BeforeLanes(const DenseLanes& lanes) {
  Settle();
  const auto range_of = [&](int i, DType type) -> Range {
    return {lanes.operands[i], lanes.operands[i] + (lanes.count * BitsOf(type) + 7) / 8};
  };
  for (int i = 0; i < lanes.form.operand_count; ++i)
    BeforeRead(range_of(i, i == 0 ? lanes.form.type : lanes.form.source_type));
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

void Forwarder::BeforeUse(const Range& range, Memory memory, Use use) {
  if (memory == Memory::kUb) {
    BeforeRead(range);
  } else if (memory == Memory::kGm && Writes(use)) {
    MakeRealIf([&](const Debt& debt) { return DependsOn(debt, range); });
  }
}

bool Forwarder::StoreOwed(const View& dst, const Range& ub) {
  const Range gm{dst.address, dst.address + ub.bytes()};
  int found = kNone;
  bool spoils = false;
  for (int i = 0; i < count_; ++i) {
    spoils = spoils || DependsOn(debts_[i], gm);
    if (debts_[i].range.Covers(ub)) found = i;
  }
  if (spoils || found == kNone || (debts_[found].needs != 0 && debts_[found].range != ub)) {
    Settle();
    BeforeRead(ub);
    BeforeUse(gm, Memory::kGm, Use::kWrite);
    return false;
  }
  const Debt& debt = debts_[found];
  if (debt.needs == 0) {
    runner_.CatchUp();
    CopyBytes(dst, gm.begin, debt.copy_of + (ub.begin - debt.range.begin), gm.bytes());
  } else if (debt.tied) {
    Pay(TiedDebts(), found, &dst);
  } else if (tied_needs_ != 0) {
    Settle();
    return StoreOwed(dst, ub);
  } else if (eager_stores_ != 0) {
    --eager_stores_;
    Pay(Debts{1} << found, found, &dst);
  } else {
    Pay(0, found, &dst);
  }
  return true;
}

// Vector kernels may load whole blocks, and reductions whole repeats, aligned as in UB.
inline bool Forwarder::PointAtGlobal(const Instruction& instruction, Operand& operand,
                                     const Range& ub) const {
  if (operand.use != Use::kRead || operand.walk != Walk::kLanes) return false;
  const Shape shape = InfoOf(instruction.op).shape;
  if (shape != Shape::kReduction && shape != Shape::kLanewise) return false;
  const uint64_t unit = shape == Shape::kReduction ? kRepeatBytes : kBlockBytes;
  for (int i = 0; i < count_; ++i) {
    const Debt& debt = debts_[i];
    if (debt.needs != 0 || !debt.range.Covers({ub.begin, ub.begin + RoundUp(ub.bytes(), unit)}))
      continue;
    const Address gm = debt.copy_of + (ub.begin - debt.range.begin);
    if (gm % kBlockBytes != 0) return false;
    operand.view.address = gm;
    return true;
  }
  return false;
}

void Forwarder::Prepare(Instruction& instruction) {
  Settle();
  const auto range_of = [&](const Operand& operand) -> Range {
    const View& view = operand.view;
    if (operand.walk == Walk::kListed) return {view.begin, view.end};
    return {view.address, view.address + ExtentOf(instruction.lanes, operand)};
  };
  // Most buffers are owed nothing, which shows without working out what is touched of them.
  const auto is_clear = [&](const View& view) {
    return view.memory == Memory::kUb && !core_.memories.overrun &&
           std::none_of(debts_, debts_ + count_, [&](const Debt& debt) {
             return debt.range.Overlaps({view.begin, view.end});
           });
  };
  const Operand& dst = instruction.operands[0];
  const Range result = is_clear(dst.view) ? Range{} : range_of(dst);
  for (int i = 1; i < instruction.operand_count; ++i) {
    Operand& operand = instruction.operands[i];
    if (is_clear(operand.view)) continue;
    const Range range = range_of(operand);
    if (range.Overlaps(result) || !PointAtGlobal(instruction, operand, range))
      BeforeUse(range, operand.view.memory, operand.use);
  }
  if (result.bytes() == 0) return;
  // Other operations may leave some of their destination as it was.
  const bool fills = InfoOf(instruction.op).shape == Shape::kCopy &&
                     dst.view.memory == Memory::kUb && dst.use == Use::kWrite &&
                     static_cast<Filler>(instruction.mode) == Filler::kNone &&
                     (dst.bursts == 1 || dst.stride == dst.burst_bytes);
  fills ? BeforeOverwrite(result) : BeforeUse(result, dst.view.memory, dst.use);
}

// A listed operand may leave its buffer.
void Forwarder::PrepareListed(const Instruction& instruction, const Footprint& footprint) {
  for (size_t i = 0; count_ != 0 && i < footprint.spans.size(); ++i) {
    const Span& span = footprint.spans[i];
    const Operand& operand = instruction.operands[span.operand];
    if (!operand.view.Holds(span.address, span.Extent()))
      BeforeUse({span.address, span.address + span.Extent()}, operand.view.memory, operand.use);
  }
}

bool Forwarder::PrepareScalar(const ScalarAccess& access) {
  Settle();
  if (++scalars_ > kScalarsPerTile) {
    scalars_ = 0;
    MakeAllReal();
  }
  BeforeUse({access.view.address, access.view.address + access.bytes}, access.view.memory,
            access.use);
  return count_ == 0;
}

}  // namespace ascsim
