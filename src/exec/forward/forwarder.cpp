// The part of Forwarder that runs up debts. payment.cpp pays them.
#include "exec/forward/forwarder.h"

namespace ascsim {
namespace {

// One contiguous run of bytes, as they are.
bool IsPlainCopy(const Instruction& copy, Memory from, Memory to) {
  const Operand& dst = copy.operands[0];
  return InfoOf(copy.op).shape == Shape::kCopy && dst.bursts == 1 && dst.use == Use::kWrite &&
         static_cast<Filler>(copy.mode) == Filler::kNone && dst.view.memory == to &&
         copy.operands[1].view.memory == from;
}

}  // namespace

bool Forwarder::Take(Instruction& instruction) {
  const Operand* operands = instruction.operands;
  const int last = instruction.operand_count - 1;
  const Address first = operands[std::min(1, last)].view.address;
  if (IsDenseLanewise(instruction) && operands[0].view.memory == Memory::kUb) {
    RunLanes({FormOf(instruction),
              instruction.lanes.count,
              instruction.scalar,
              {operands[0].view.address, first, operands[last].view.address}});
  } else if (IsPlainCopy(instruction, Memory::kGm, Memory::kUb)) {
    Load(operands[0].view.address, first, operands[0].burst_bytes);
  } else if (IsPlainCopy(instruction, Memory::kUb, Memory::kGm)) {
    Store(operands[0].view, first, operands[0].burst_bytes);
  } else {
    if (count_ != 0) Prepare(instruction);
    return false;
  }
  return true;
}

[[gnu::always_inline]] inline int Forwarder::FindOverlap(const Range& ub) const {
  for (int i = 0; i < count_; ++i) {
    if (debts_[i].range.Overlaps(ub)) return i;
  }
  return kNone;
}

// Makes the range a debt of its own, whose old contents nobody needs.
[[gnu::always_inline]] inline Forwarder::Debt& Forwarder::DebtFor(const Range& ub) {
  core_state.direct = false;
  scalars_ = 0;
  // A loop reuses the same few buffers, so this nearly always finds an earlier turn's debt.
  const int found = FindOverlap(ub);
  if (found != kNone && debts_[found].range == ub) return debts_[found];
  if (found != kNone) BeforeOverwrite(ub);
  if (count_ == kMostDebts) MakeAllReal();
  debts_[count_].range = ub;
  return debts_[count_++];
}

void Forwarder::OweCopy(const Range& ub, Address from) {
  Debt& debt = DebtFor(ub);
  debt.copy_of = from;
  debt.needs = 0;
  debt.tied = false;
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

// These two are false if something stood in the way, and has been made real. That changes the
// debts.
[[gnu::always_inline]] inline bool Forwarder::FindSource(const Range& ub, uint64_t lanes,
                                                         const Debt*& source) {
  const int found = FindOverlap(ub);
  source = found != kNone ? &debts_[found] : nullptr;
  if (source == nullptr || (source->needs == 0 ? source->range.Covers(ub)
                                               : source->range == ub && source->lanes == lanes))
    return true;
  BeforeRead(ub);
  return false;
}

[[gnu::always_inline]] inline bool Forwarder::MakeRoom(const Range& result, uint64_t lanes) {
  const int found = FindOverlap(result);
  if (found != kNone && debts_[found].range != result) return BeforeOverwrite(result), false;
  if (found == kNone && count_ == kMostDebts) return MakeAllReal(), false;
  if (tied_needs_ == 0) return true;
  const auto clashes = [&](const Range& read) { return read.ClashesWith(result); };
  if (lanes == tied_lanes_ && !AnyRead(tied_needs_, clashes) &&
      (found != kNone || __builtin_popcount(TiedDebts()) < kMostTiedDebts))
    return true;
  return Settle(), false;
}

// The node that gives a source. If it is new, it is added to `needs`.
[[gnu::always_inline]] inline uint8_t Forwarder::NodeOf(const Debt* source, const Range& ub,
                                                        DType type, Nodes& needs) {
  if (source != nullptr && source->needs != 0) return source->node;
  const Address begin = ub.begin + (source != nullptr ? source->copy_of - source->range.begin : 0);
  for (Nodes left = needs & reads_; left != 0; left &= left - 1) {
    const int known = __builtin_ctzll(left);
    if (nodes_[known].range.begin == begin && nodes_[known].step.type == type) return known;
  }
  const auto node = static_cast<uint8_t>(next_node_);
  next_node_ = (node + 1) % kNodeCount;
  --free_nodes_;
  nodes_[node].step = {{}, Step::Kind::kRead, type, type, 0, 0, 0, {node, node, node, 0}};
  nodes_[node].range = {begin, begin + ub.bytes()};
  reads_ |= Nodes{1} << node;
  needs |= Nodes{1} << node;
  return node;
}

bool Forwarder::OweResult(const DenseLanes& lanes) {
  const LaneForm form = lanes.form;
  const uint64_t count = lanes.count;
  const uint32_t bits = BitsOf(form.type);
  const uint32_t source_bits = BitsOf(form.source_type);
  const Range result{lanes.operands[0], lanes.operands[0] + count * bits / 8};
  const Range first{lanes.operands[1], lanes.operands[1] + count * source_bits / 8};
  const Range second{lanes.operands[2], lanes.operands[2] + count * source_bits / 8};
  if (((bits | source_bits) & ~(8U | 16U | 32U)) != 0 || first.ClashesWith(result) ||
      second.ClashesWith(result))
    return false;
  if (free_nodes_ < kNodesPerOperation) RecycleNodes();

  const bool reads_first = form.operand_count > 1;
  const bool reads_second = second.begin != first.begin;
  const bool accumulates = Reads(form.use);
  const Debt* of_first = nullptr;
  const Debt* of_second = nullptr;
  const Debt* of_old = nullptr;
  while ((reads_first && !FindSource(first, count, of_first)) ||
         (reads_second && !FindSource(second, count, of_second)) ||
         (accumulates && !FindSource(result, count, of_old)) || !MakeRoom(result, count))
    continue;

  const auto needs_of = [](const Debt* source) { return source != nullptr ? source->needs : 0; };
  const auto ties = [](const Debt* source) { return source == nullptr || source->tied; };
  Nodes needs = needs_of(of_first) | needs_of(of_second) | needs_of(of_old);
  const bool tied = (reads_first && ties(of_first)) || (reads_second && ties(of_second)) ||
                    (accumulates && ties(of_old));
  const uint8_t a = reads_first ? NodeOf(of_first, first, form.source_type, needs) : next_node_;
  const uint8_t b = reads_second ? NodeOf(of_second, second, form.source_type, needs) : a;
  const uint8_t old = accumulates ? NodeOf(of_old, result, form.type, needs) : next_node_;
  const auto node = static_cast<uint8_t>(next_node_);
  next_node_ = (node + 1) % kNodeCount;
  --free_nodes_;
  const Registers& registers = core_.registers;
  const auto flags = static_cast<uint8_t>((registers.saturate ? Step::kSaturate : 0) |
                                          (registers.saturate_casts ? Step::kSaturateCasts : 0) |
                                          (accumulates ? Step::kAccumulates : 0));
  nodes_[node].step = {form.op, Step::Kind::kCompute, form.type, form.source_type, form.mode, flags,
                       0,       {a, b, old, 0}};
  nodes_[node].range.begin = lanes.scalar;

  Debt& debt = DebtFor(result);
  debt.needs = needs | Nodes{1} << node;
  debt.lanes = count;
  debt.node = node;
  debt.tied = tied;
  if (tied) {
    tied_needs_ |= debt.needs;
    tied_lanes_ = count;
  }
  return true;
}

}  // namespace ascsim
