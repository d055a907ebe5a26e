#include "exec/forward/plan/planner.h"

#include "exec/forward/plan/payer.h"
#include "machine/state_hash.h"

namespace ascsim {
namespace {

using Debt = Ledger::Debt;
using Node = Ledger::Node;

constexpr size_t kMostDebts = 16;
constexpr size_t kNodesPerOperation = 1 + Step::kSourceCount;
static_assert(Ledger::kMostNodes + kMostDebts < Chain::kMostSteps &&
              kMostDebts < Chain::kMostLiveResults);

class Planner {
 public:
  Planner(const CallKey& call, Ledger& ledger, CallPlan& plan)
      : call_(call), ledger_(ledger), plan_(plan), payer_(ledger, plan) {}

  void Load();
  void Store();
  void Lanes();
  void Rows();
  void Touch(const std::array<uint64_t, 3>& operands);
  void Spoil();
  void Settle() { payer_.PayAll(); }

 private:
  void TakeSlot();
  const Debt* Find(const ByteRange& range) const;
  // Where the bytes can be read.
  Location BeforeRead(const ByteRange& range, Need need);
  // Pays the debts that the range only cuts into, and drops those that it covers.
  void BeforeOverwrite(const ByteRange& range);
  void MakeRoom();
  void RunAtOnce(const LaneRows& rows);
  uint8_t AddNode(const Step& step, Location place, uint64_t bytes);
  uint8_t NodeOf(const ByteRange& range, DType type);

  const CallKey& call_;
  Ledger& ledger_;
  CallPlan& plan_;
  Payer payer_;
};

// A call tries the same slot first each time, so that a loop has few different ledgers.
void Planner::TakeSlot() {
  const auto used = ledger_.UsedSlots();
  StateHash hash;
  hash.Add(call_.dst, call_.first, call_.form);
  for (plan_.slot = hash.value() % Location::kSlots; used[plan_.slot];)
    plan_.slot = (plan_.slot + 1) % Location::kSlots;
}

const Debt* Planner::Find(const ByteRange& range) const {
  for (const Debt& debt : ledger_.debts) {
    if (debt.range.Covers(range)) return &debt;
  }
  return nullptr;
}

Location Planner::BeforeRead(const ByteRange& range, Need need) {
  const Debt* const debt = need != Need::kRead ? Find(range) : nullptr;
  if (debt != nullptr && debt->IsCopy() && (need == Need::kReadAnywhere || debt->aligned != 0))
    return {debt->source, static_cast<uint32_t>(range.begin - debt->range.begin)};
  if (need == Need::kSum && debt != nullptr && !debt->IsCopy() && debt->range == range &&
      ledger_.nodes[debt->source].step.type == DType::kFloat) {
    payer_.SumResult(Debt(*debt));
    plan_.sums = true;
  } else {
    payer_.PayIf([&](const Debt& each) { return each.range.Overlaps(range); });
    payer_.BeforeAccess(range, false);
  }
  return {Location::kUb, static_cast<uint32_t>(range.begin)};
}

void Planner::BeforeOverwrite(const ByteRange& range) {
  std::vector<Debt>& debts = ledger_.debts;
  debts.erase(std::remove_if(debts.begin(), debts.end(),
                             [&](const Debt& debt) { return range.Covers(debt.range); }),
              debts.end());
  payer_.PayIf([&](const Debt& debt) { return debt.range.Overlaps(range); });
}

void Planner::MakeRoom() {
  if (ledger_.debts.size() == kMostDebts) payer_.Pay(ledger_.debts.front());
  while (ledger_.nodes.size() + kNodesPerOperation > Ledger::kMostNodes) {
    ledger_.Compact();
    const auto oldest = std::find_if(ledger_.debts.begin(), ledger_.debts.end(),
                                     [](const Debt& debt) { return !debt.IsCopy(); });
    if (ledger_.nodes.size() + kNodesPerOperation > Ledger::kMostNodes) payer_.Pay(*oldest);
  }
}

void Planner::Load() {
  const ByteRange range{call_.dst, call_.dst + call_.count()};
  ledger_.last_loaded = range.begin;
  TakeSlot();
  BeforeOverwrite(range);
  if (ledger_.debts.size() == kMostDebts) payer_.Pay(ledger_.debts.front());
  ledger_.debts.push_back(
      {range, 0, static_cast<uint16_t>(plan_.slot), call_.Has(CallKey::kAligned)});
  plan_.does_call = true;
}

void Planner::Store() {
  const ByteRange range{call_.dst, call_.dst + call_.count()};
  payer_.ForgetBackground();
  const bool streams = call_.Has(CallKey::kStreams);
  const Debt* const debt = Find(range);
  if (debt != nullptr && !debt->IsCopy() && debt->range == range) {
    const uint64_t element_bytes = range.bytes() / debt->lanes;
    const bool aligned = element_bytes == 1 ||
                         call_.Has(element_bytes == 2 ? CallKey::kHalfAligned : CallKey::kAligned);
    payer_.StoreResult(Debt(*debt), streams && aligned, call_.Has(CallKey::kEager));
    plan_.does_call = true;
  } else if (const Location from = BeforeRead(range, Need::kReadAnywhere); streams) {
    payer_.StreamCopy(from, call_.count(), call_.Has(CallKey::kAligned) && call_.count() % 4 == 0);
    plan_.does_call = true;
  } else {
    plan_.redirects = true;
    plan_.operands[1] = from;
  }
  ledger_.worked = false;
}

void Planner::Touch(const std::array<uint64_t, 3>& operands) {
  const auto writes = [](uint64_t operand) { return CallKey::NeedOf(operand) >= Need::kWrite; };
  for (size_t i = 0; i < operands.size(); ++i) {
    const ByteRange range = CallKey::RangeOf(operands[i]);
    Location place{Location::kUb, static_cast<uint32_t>(range.begin)};
    if (!writes(operands[i]) && range.bytes() != 0) {
      const bool in_place = std::any_of(operands.begin(), operands.end(), [&](uint64_t other) {
        return writes(other) && CallKey::RangeOf(other).Overlaps(range);
      });
      place = BeforeRead(range, in_place || i == 0 ? Need::kRead : CallKey::NeedOf(operands[i]));
    }
    plan_.operands[i] = place;
    if (place.slot != Location::kUb) plan_.redirects = ledger_.worked = true;
  }
  for (const uint64_t operand : operands) {
    const ByteRange range = CallKey::RangeOf(operand);
    if (!writes(operand) || range.bytes() == 0) continue;
    if (CallKey::NeedOf(operand) == Need::kOverwrite) BeforeOverwrite(range);
    payer_.PayIf([&](const Debt& debt) { return debt.range.Overlaps(range); });
    payer_.BeforeAccess(range, true);
  }
}

void Planner::Spoil() {
  payer_.PayIf([&](const Debt& debt) {
    return debt.IsCopy() ? debt.source == call_.count()
                         : ledger_.AnyNode(ledger_.NeedsOf(debt), [&](const Node& node) {
                             return node.place.slot == call_.count();
                           });
  });
}

uint8_t Planner::AddNode(const Step& step, Location place, uint64_t bytes) {
  Ledger::Nodes needs = Ledger::Nodes{1} << ledger_.nodes.size();
  for (int which = 0; which < Step::kSourceCount; ++which) {
    if (step.sources[which] != ledger_.nodes.size())
      needs |= ledger_.nodes[step.sources[which]].needs;
  }
  ledger_.nodes.push_back({needs, step, static_cast<uint32_t>(bytes), place, 0});
  return static_cast<uint8_t>(ledger_.nodes.size() - 1);
}

uint8_t Planner::NodeOf(const ByteRange& range, DType type) {
  const Debt* const debt = Find(range);
  if (debt != nullptr && !debt->IsCopy()) return static_cast<uint8_t>(debt->source);
  const Location place{
      debt != nullptr ? debt->source : Location::kUb,
      static_cast<uint32_t>(range.begin - (debt != nullptr ? debt->range.begin : 0))};
  const size_t self = ledger_.nodes.size();
  return AddNode(Step::Moving(Step::Kind::kRead, type, self, self), place, range.bytes());
}

void Planner::RunAtOnce(const LaneRows& rows) {
  std::array<uint64_t, 3> operands{};
  for (int i = 0; i < 3; ++i) {
    plan_.extents[i] = static_cast<uint32_t>(rows.ExtentOf(i));
    // Vector kernels may load whole blocks.
    operands[i] = CallKey::Operand(rows.first.operands[i], RoundUp(plan_.extents[i], kBlockBytes),
                                   i == 0 ? Need::kWrite : Need::kReadAligned);
  }
  TakeSlot();
  Touch(operands);
  if (rows.NeedsStaging()) {
    plan_.staged = std::make_unique<LaneRows>(rows);
  } else {
    Registers registers;
    registers.saturate = call_.Has(CallKey::kSaturates);
    registers.saturate_casts = call_.Has(CallKey::kSaturatesCasts);
    plan_.kernel = &KernelOf(rows.first.form);
    plan_.arguments = ArgumentsOf(registers, rows);
  }
  plan_.ticks = static_cast<uint32_t>(2 + rows.count * rows.first.count / kLightLanesPerTick);
  plan_.does_call = true;
}

void Planner::Rows() {
  RunAtOnce(LaneRows(
      {call_.lane_form(), call_.count(), 0, call_.dst, call_.first, call_.second & UINT32_MAX},
      call_.rows(), call_.lane_strides()));
}

void Planner::Lanes() {
  const LaneForm form = call_.lane_form();
  const uint32_t lanes = call_.count();
  const DenseLanes dense(form, lanes, 0, call_.dst, call_.first, call_.second);
  const ByteRange result{call_.dst, call_.dst + dense.result_bytes};
  const ByteRange first{call_.first, call_.first + dense.source_bytes};
  const ByteRange second{call_.second, call_.second + dense.source_bytes};
  if (lanes < kFewestOwedLanes ||
      ((BitsOf(form.type) | BitsOf(form.source_type)) & ~(8U | 16U | 32U)) != 0 ||
      first.ClashesWith(result) || second.ClashesWith(result))
    return RunAtOnce(LaneRows(dense, 1, {{1, 1, 1}, {}}));
  plan_.extents = {static_cast<uint32_t>(result.bytes()), static_cast<uint32_t>(first.bytes()),
                   static_cast<uint32_t>(second.bytes())};
  std::vector<ByteRange> sources;
  if (form.operand_count > 1) sources = {first, second};
  if (Reads(form.use)) sources.push_back(result);

  const bool may_have_scalar = form.operand_count < 3;
  if (may_have_scalar) TakeSlot();
  if (std::none_of(sources.begin(), sources.end(),
                   [&](const ByteRange& source) { return source == result; }))
    BeforeOverwrite(result);
  MakeRoom();
  payer_.PayIf([&](const Debt& debt) {
    const auto is_unfit = [&](const ByteRange& range, const ByteRange& wanted) {
      return range.Overlaps(wanted) && (range != wanted || debt.lanes != lanes);
    };
    const auto hinders = [&](const ByteRange& source) {
      return debt.IsCopy() ? debt.range.Overlaps(source) && !debt.range.Covers(source)
                           : is_unfit(debt.range, source);
    };
    return debt.range.ClashesWith(result) || std::any_of(sources.begin(), sources.end(), hinders) ||
           payer_.ReadsUb(ledger_.NeedsOf(debt),
                          [&](const ByteRange& read) { return is_unfit(read, result); });
  });

  constexpr uint8_t kNone = UINT8_MAX;
  const uint8_t a = form.operand_count > 1 ? NodeOf(first, form.source_type) : kNone;
  const uint8_t b = first != second ? NodeOf(second, form.source_type) : a;
  const uint8_t old = Reads(form.use) ? NodeOf(result, form.type) : kNone;
  const auto self = static_cast<uint8_t>(ledger_.nodes.size());
  const Step step{form.op,
                  form.type,
                  form.source_type,
                  form.mode,
                  Step::Kind::kCompute,
                  call_.Has(CallKey::kSaturates),
                  call_.Has(CallKey::kSaturatesCasts),
                  {std::min(a, self), std::min(b, self), std::min(old, self), 0}};
  AddNode(step, {may_have_scalar ? plan_.slot : Location::kUb, 0}, 0);
  BeforeOverwrite(result);
  ledger_.debts.push_back({result, lanes, self, 0});
  plan_.does_call = true;
}

}  // namespace

CallPlan MakePlan(const CallKey& call, Ledger& ledger) {
  CallPlan plan;
  Planner planner(call, ledger, plan);
  switch (call.kind()) {
    case CallKey::Kind::kLoad:
      planner.Load();
      break;
    case CallKey::Kind::kStore:
      planner.Store();
      break;
    case CallKey::Kind::kLanes:
      planner.Lanes();
      break;
    case CallKey::Kind::kRows:
      planner.Rows();
      break;
    case CallKey::Kind::kTouch:
      planner.Touch({call.dst, call.first, call.second});
      break;
    case CallKey::Kind::kSpoil:
      planner.Spoil();
      break;
    case CallKey::Kind::kSettle:
    case CallKey::Kind::kNone:
      planner.Settle();
      break;
  }
  ledger.Compact();
  return plan;
}

}  // namespace ascsim
