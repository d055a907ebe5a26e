// The part of Forwarder that runs up debts. payment.cpp pays them.
#include "exec/forward/forwarder.h"

namespace ascsim {
namespace {

// One contiguous run of bytes, as they are.
bool IsPlainCopy(const Instruction& copy, Memory from, Memory to) {
  const Operand& dst = copy.operands[0];
  return dst.bursts == 1 && dst.use == Use::kWrite &&
         static_cast<Filler>(copy.mode) == Filler::kNone && dst.view.memory == to &&
         copy.operands[1].view.memory == from;
}

}  // namespace

bool Forwarder::TakeCopy(const Instruction& instruction) {
  const Operand* operands = instruction.operands;
  if (IsPlainCopy(instruction, Memory::kGm, Memory::kUb)) {
    Load(operands[0].view.address, operands[1].view, operands[0].burst_bytes);
  } else if (IsPlainCopy(instruction, Memory::kUb, Memory::kGm)) {
    Store(operands[0].view, operands[1].view.address, operands[0].burst_bytes);
  } else {
    return false;
  }
  return true;
}

void Forwarder::OweCopy(const Range& ub, const View& src) {
  LeaveUnfinished();
  loaded_from_ |= BitOf(src);
  // A loop reuses the same few buffers, so this nearly always finds an earlier turn's debt.
  Debt* debt = FindOverlap(ub);
  if (debt == nullptr || debt->range != ub) {
    if (debt != nullptr) BeforeOverwrite(ub);
    if (count_ == kMostDebts) MakeAllReal();
    debt = &debts_[count_++];
  }
  *debt = {ub, src.address, 0, 0, 0, false};
}

void Forwarder::RecycleNodes() {
  constexpr Nodes kFirst = (Nodes{1} << kNodesRecycledAtOnce) - 1;
  const Nodes recycled = kFirst << next_node_ | kFirst >> 1 >> (kNodeCount - 1 - next_node_);
  if ((tied_needs_ & recycled) != 0) Settle();
  MakeRealIf([&](const Debt& debt) { return (debt.needs & recycled) != 0; });
  reads_ &= ~recycled;
  stored_ &= ~recycled;
  free_nodes_ = kNodesRecycledAtOnce;
}

// These three are false if something stood in the way, and has been made real. That changes the
// debts.
[[gnu::always_inline]] inline bool Forwarder::CanRead(const Debt* found, const Range& ub,
                                                      uint64_t lanes) {
  if (found == nullptr ||
      (found->needs == 0 ? found->range.Covers(ub) : found->range == ub && found->lanes == lanes))
    return true;
  BeforeRead(Range(ub));
  return false;
}

bool Forwarder::CanWriteBesideTied(const Debt* found, const Range& result, uint64_t lanes) {
  const auto clashes = [&](const Range& read) { return read.ClashesWith(result); };
  if (lanes == tied_lanes_ && !AnyRead(tied_needs_, clashes) &&
      (found != nullptr || count_ < kMostTiedDebts ||
       __builtin_popcount(TiedDebts()) < kMostTiedDebts))
    return true;
  return Settle(), false;
}

[[gnu::always_inline]] inline bool Forwarder::CanWrite(const Debt* found, const Range& result,
                                                       uint64_t lanes) {
  if (found != nullptr && found->range != result) return BeforeOverwrite(Range(result)), false;
  if (found == nullptr && count_ == kMostDebts) return MakeAllReal(), false;
  return tied_needs_ == 0 || CanWriteBesideTied(found, Range(result), lanes);
}

[[gnu::always_inline]] inline uint32_t Forwarder::TakeNode() {
  --free_nodes_;
  return std::exchange(next_node_, (next_node_ + 1) % kNodeCount);
}

// The node that gives a source. If it is new, it is added to `needs`.
[[gnu::always_inline]] inline uint32_t Forwarder::NodeOf(const Debt* source, const Range& ub,
                                                         DType type, Nodes& needs) {
  if (source != nullptr && source->needs != 0) return source->node;
  const Address begin = ub.begin + (source != nullptr ? source->copy_of - source->range.begin : 0);
  for (Nodes left = needs & reads_; left != 0; left &= left - 1) {
    const int known = __builtin_ctzll(left);
    if (nodes_[known].range.begin == begin && nodes_[known].step.type == type) return known;
  }
  const uint32_t node = TakeNode();
  nodes_[node] = {Step::Moving(Step::Kind::kRead, type, node, node), {begin, begin + ub.bytes()}};
  reads_ |= Nodes{1} << node;
  needs |= Nodes{1} << node;
  return node;
}

template <Forwarder::Sources kSources>
bool Forwarder::OweResult(const DenseLanes& lanes) {
  const LaneForm& form = lanes.form;
  const uint64_t count = lanes.count;
  constexpr bool kAny = kSources == Sources::kAny;
  const bool reads_first = !kAny || form.operand_count > 1;
  const bool reads_second =
      kAny ? lanes.operands[1] != lanes.operands[2] : kSources == Sources::kTwo;
  const bool accumulates = kAny && Reads(form.use);
  const Range result{lanes.operands[0], lanes.operands[0] + lanes.result_bytes};
  const Range first{lanes.operands[1], lanes.operands[1] + lanes.source_bytes};
  const Range second{lanes.operands[2], lanes.operands[2] + lanes.source_bytes};
  if (((BitsOf(form.type) | BitsOf(form.source_type)) & ~(8U | 16U | 32U)) != 0 ||
      first.ClashesWith(result) || (reads_second && second.ClashesWith(result)))
    return false;
  if (free_nodes_ < kNodesPerOperation) RecycleNodes();

  Debt* const old = FindOverlap(result);
  const Debt* const of_first = first.begin == result.begin ? old : FindOverlap(first);
  const Debt* const of_second = reads_second ? FindOverlap(second) : nullptr;
  if ((reads_first && !CanRead(of_first, first, count)) || !CanRead(of_second, second, count) ||
      (accumulates && !CanRead(old, result, count)) || !CanWrite(old, result, count))
    return OweResult<kSources>(lanes);

  Nodes needs = 0;
  bool tied = false;
  const auto take = [&](bool reads, const Debt* source) {
    if (reads && source != nullptr) needs |= source->needs;
    tied = tied || (reads && (source == nullptr || source->tied));
  };
  take(reads_first, of_first);
  take(reads_second, of_second);
  take(accumulates, old);
  const uint32_t a = reads_first ? NodeOf(of_first, first, form.source_type, needs) : next_node_;
  const uint32_t b = reads_second ? NodeOf(of_second, second, form.source_type, needs) : a;
  const uint32_t c = accumulates ? NodeOf(old, result, form.type, needs) : next_node_;
  const uint32_t node = TakeNode();
  nodes_[node].step = Step::Computing(form, core_.registers, a, b, c);
  nodes_[node].range.begin = lanes.scalar;

  LeaveUnfinished();
  Debt& debt = old != nullptr ? *old : debts_[count_++];
  debt.range = result;
  debt.needs = needs |= Nodes{1} << node;
  debt.lanes = count;
  debt.node = static_cast<uint8_t>(node);
  debt.tied = tied;
  if (tied) {
    tied_needs_ |= needs;
    tied_lanes_ = count;
  }
  return true;
}

template bool Forwarder::OweResult<Forwarder::Sources::kOne>(const DenseLanes& lanes);
template bool Forwarder::OweResult<Forwarder::Sources::kTwo>(const DenseLanes& lanes);
template bool Forwarder::OweResult<Forwarder::Sources::kAny>(const DenseLanes& lanes);

}  // namespace ascsim
