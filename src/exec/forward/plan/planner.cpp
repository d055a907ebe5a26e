#include "exec/forward/plan/planner.h"

#include <functional>

#include "exec/forward/plan/payer.h"
#include "machine/state_hash.h"

namespace ascsim {
namespace {

using Debt = Ledger::Debt;
using Node = Ledger::Node;

static_assert(Ledger::kMostNodes + Ledger::kMostDebts < Chain::kMostSteps);

Region RegionOf(const LaneRows& rows, int index) {
  const DenseLanes& lanes = rows.first;
  const uint64_t bytes = rows.block_strides[index] == 0 ? kBlockBytes
                         : index == 0                   ? lanes.result_bytes
                                                        : lanes.source_bytes;
  return {static_cast<uint32_t>(lanes.operands[index]), static_cast<uint32_t>(bytes),
          rows.count > 1 ? rows.strides[index] : 0, rows.count};
}

// Rows are worth owing only if generated code can take them whole.
bool IsWorthOwing(const LaneRows& rows) {
  const LaneForm& form = rows.first.form;
  if (rows.count * rows.first.count < kFewestOwedLanes) return false;
  if (rows.count == 1)
    return !rows.NeedsStaging() &&
           ((BitsOf(form.type) | BitsOf(form.source_type)) & ~(8U | 16U | 32U)) == 0;
  const auto is_float = [](DType type) { return type == DType::kFloat || type == DType::kHalf; };
  const uint32_t vector_lanes = LaneKernels().loop_target.lanes;
  return is_float(form.type) && is_float(form.source_type) && vector_lanes != 0 &&
         rows.first.count % Ledger::kLanesOfColumn == 0 &&
         rows.strides[0] >= rows.first.result_bytes &&
         (!rows.NeedsStaging() || vector_lanes * BitsOf(form.source_type) / 8 >= kBlockBytes);
}

class Planner {
 public:
  Planner(const CallKey& call, Ledger& ledger, CallPlan& plan)
      : call_(call), ledger_(ledger), plan_(plan), payer_(ledger, plan) {}

  void Load();
  void Store();
  void Lanes(const LaneRows& rows);
  void Touch(const std::array<CallKey::Operand, 3>& operands);
  void Spoil();
  void Settle() { payer_.PayAll(); }

 private:
  void TakeSlot();
  const Debt* FindCover(const Region& region) const {
    const Debt* const debt = ledger_.FindOverlap(region);
    return debt != nullptr && debt->region.Covers(region) ? debt : nullptr;
  }
  void PayOverlaps(const Region& region) {
    payer_.PayIf([&](const Debt& debt) { return debt.region.Overlaps(region); });
  }
  // What has been stored may have left the caches, or still be on its way. So it is not read in GM.
  void FetchStored(const Region& region) {
    payer_.PayIf(
        [&](const Debt& debt) { return debt.stored != 0 && debt.region.Overlaps(region); });
  }
  // Where the bytes can be read.
  Location BeforeRead(const Region& region, Need need);
  void DropCovered(const Region& region);
  bool Owe(const LaneOperation& operation);
  void RunAtOnce(const LaneRows& rows);

  const CallKey& call_;
  Ledger& ledger_;
  CallPlan& plan_;
  Payer payer_;
};

// Which slot a call tries first depends on where in its loop it is, but not on which slots are
// taken. So a loop's ledgers are the same however it was entered.
void Planner::TakeSlot() {
  const auto used = ledger_.UsedSlots();
  StateHash hash;
  hash.Add(call_.dst, call_.first, call_.form, ledger_.last_loaded, ledger_.nodes.size());
  for (const Debt& debt : ledger_.debts) hash.Add(debt.region.offset, debt.region.bytes);
  for (plan_.slot = hash.value() % Location::kSlots; used[plan_.slot];)
    plan_.slot = (plan_.slot + 1) % Location::kSlots;
}

Location Planner::BeforeRead(const Region& region, Need need) {
  FetchStored(region);
  const Debt* const debt = need != Need::kRead ? FindCover(region) : nullptr;
  if (debt != nullptr && debt->IsCopy() && (need == Need::kReadAnywhere || debt->aligned != 0))
    return {debt->source, region.offset - debt->origin};
  if (need == Need::kSum && debt != nullptr && !debt->IsCopy() && debt->region == region &&
      ledger_.nodes[debt->source].step.type == DType::kFloat) {
    payer_.SumResult(Debt(*debt));
    plan_.sums = true;
  } else {
    PayOverlaps(region);
    payer_.BeforeAccess(region, false);
  }
  return {Location::kUb, region.offset};
}

void Planner::DropCovered(const Region& region) {
  std::vector<Debt>& debts = ledger_.debts;
  debts.erase(std::remove_if(debts.begin(), debts.end(),
                             [&](const Debt& debt) { return region.Covers(debt.region); }),
              debts.end());
  // A copy can also lose its beginning.
  for (Debt& debt : debts) {
    const ByteRange owed = debt.region.Extent();
    const ByteRange gone = region.Extent();
    if (debt.IsCopy() && debt.region.rows == 1 && region.IsContiguous() &&
        gone.begin <= owed.begin && owed.begin < gone.end)
      debt.region = Region::Run(gone.end, owed.end - gone.end);
  }
}

void Planner::Load() {
  const Region region = Region::Run(call_.dst, call_.count());
  ledger_.last_loaded = region.offset;
  DropCovered(region);
  ledger_.Compact();
  TakeSlot();
  PayOverlaps(region);
  // The ledger would otherwise run full at another call in each turn, and seldom be the same twice.
  if (std::exchange(ledger_.overflowed, false)) payer_.PayResults();
  if (ledger_.debts.size() == Ledger::kMostDebts) payer_.Pay(ledger_.debts.front());
  ledger_.debts.push_back({region, 0, region.offset, static_cast<uint16_t>(plan_.slot),
                           call_.Has(CallKey::kBlockAligned), 0});
  plan_.does_call = true;
}

void Planner::Store() {
  const Region region = Region::Run(call_.dst, call_.count());
  TakeSlot();
  payer_.ForgetBackground();
  const bool streams = call_.Has(CallKey::kStreams);
  const Debt* const debt = FindCover(region);
  if (debt != nullptr && !debt->IsCopy() && debt->region.Extent() == region.Extent()) {
    // A stream finds its first whole line by itself, but only in its first row.
    const uint32_t unit =
        debt->region.rows == 1 ? debt->region.bytes / debt->lanes : kStreamedLineBytes;
    const bool aligned = call_.alignment() % unit == 0 && debt->region.bytes % unit == 0;
    payer_.StoreResult(Debt(*debt), streams && aligned, call_.Has(CallKey::kEager));
    plan_.does_call = true;
  } else if (const Location from = BeforeRead(region, Need::kReadAnywhere);
             streams && region.bytes >= kFewestOwedBytes) {
    payer_.StreamCopy(from, region.bytes, (call_.alignment() | region.bytes) % sizeof(float) == 0);
    plan_.does_call = true;
  } else {
    plan_.redirects = true;
    plan_.operands[1] = from;
  }
  ledger_.worked = false;
}

void Planner::Touch(const std::array<CallKey::Operand, 3>& operands) {
  const auto writes = [](const CallKey::Operand& operand) { return operand.need >= Need::kWrite; };
  for (size_t i = 0; i < operands.size(); ++i) {
    const Region& region = operands[i].region;
    Location place{Location::kUb, region.offset};
    if (!writes(operands[i]) && region.bytes != 0) {
      const bool in_place = std::any_of(operands.begin(), operands.end(), [&](const auto& other) {
        return writes(other) && other.region.Overlaps(region);
      });
      place = BeforeRead(region, in_place || i == 0 ? Need::kRead : operands[i].need);
    }
    plan_.operands[i] = place;
    if (place.slot != Location::kUb) plan_.redirects = ledger_.worked = true;
  }
  for (const CallKey::Operand& operand : operands) {
    if (!writes(operand) || operand.region.bytes == 0) continue;
    if (operand.need == Need::kOverwrite) DropCovered(operand.region);
    PayOverlaps(operand.region);
    payer_.BeforeAccess(operand.region, true);
  }
}

void Planner::Spoil() {
  payer_.PayIf([&](const Debt& debt) {
    return debt.IsCopy() ? debt.source == call_.count()
                         : ledger_.AnyNode(ledger_.NeedsOf(debt), [&](const Node& node) {
                             return node.slot == call_.count();
                           });
  });
}

void Planner::RunAtOnce(const LaneRows& rows) {
  std::array<CallKey::Operand, 3> operands{};
  for (int i = 0; i < 3; ++i) {
    operands[i] = {RegionOf(rows, i), i == 0 ? Need::kWrite : Need::kReadAligned};
    // Vector kernels may load whole blocks.
    operands[i].region.bytes =
        static_cast<uint32_t>(RoundUp(operands[i].region.bytes, kBlockBytes));
  }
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
}

// Pays ever more of what may stand in the way, until nothing does.
bool Planner::Owe(const LaneOperation& operation) {
  const Region& result = operation.result;
  const auto is_source = [&](const Region& region, bool exactly) {
    return std::any_of(operation.sources.begin(), operation.sources.end(), [&](const auto& source) {
      return source && source->region.Overlaps(region) && (source->region == region) == exactly;
    });
  };
  if (is_source(result, false)) return false;
  for (const auto& source : operation.sources) {
    if (source) FetchStored(source->region);
  }
  if (TryOwe(ledger_, operation)) return true;
  if (!is_source(result, true)) DropCovered(result);
  if (ledger_.nodes.size() + Step::kSourceCount >= Ledger::kMostNodes) ledger_.overflowed = true;
  const std::function<bool(const Debt&)> hindrances[] = {
      [&](const Debt& debt) { return !debt.IsCopy() && is_source(debt.region, false); },
      [&](const Debt& debt) { return debt.region.Overlaps(result) && debt.region != result; },
      [&](const Debt& debt) { return payer_.Reads(debt, result); },
      [&](const Debt& debt) {
        return std::any_of(operation.sources.begin(), operation.sources.end(),
                           [&](const auto& source) {
                             return source && debt.region.Overlaps(source->region) &&
                                    !debt.region.Covers(source->region);
                           });
      },
  };
  for (const auto& hinders : hindrances) {
    payer_.PayIf(hinders);
    ledger_.Compact();
    if (TryOwe(ledger_, operation)) return true;
  }
  // The ledger is full, or a source's lanes are of another size.
  while (!ledger_.debts.empty()) {
    ledger_.overflowed = true;
    const bool has_room = ledger_.debts.size() < Ledger::kMostDebts;
    const auto oldest = std::find_if(ledger_.debts.begin(), ledger_.debts.end(),
                                     [&](const Debt& debt) { return !has_room || !debt.IsCopy(); });
    payer_.Pay(oldest != ledger_.debts.end() ? *oldest : ledger_.debts.front());
    ledger_.Compact();
    if (TryOwe(ledger_, operation)) return true;
  }
  return false;
}

void Planner::Lanes(const LaneRows& rows) {
  const LaneForm& form = rows.first.form;
  for (int i = 0; i < 3; ++i) plan_.extents[i] = static_cast<uint32_t>(rows.ExtentOf(i));
  TakeSlot();
  plan_.does_call = true;
  LaneOperation operation{{form.op,
                           form.type,
                           form.source_type,
                           form.mode,
                           Step::Kind::kCompute,
                           call_.Has(CallKey::kSaturates),
                           call_.Has(CallKey::kSaturatesCasts),
                           {}},
                          form.operand_count < 3 ? plan_.slot : Location::kUb,
                          static_cast<uint32_t>(rows.first.count),
                          RegionOf(rows, 0),
                          {}};
  for (int i = 1; i < form.operand_count; ++i)
    operation.sources[i - 1] = {RegionOf(rows, i), rows.block_strides[i] == 0};
  if (Reads(form.use)) operation.sources[Step::kOldResult] = {operation.result, false};
  if (!IsWorthOwing(rows) || !Owe(operation)) return RunAtOnce(rows);
  if (ledger_.debts.back().region.rows == 1) return;
  if (Ledger joined = ledger_; std::optional<SlotPairs> pairs = TryJoinLast(joined)) {
    if (pairs->empty()) ledger_ = std::move(joined);
    plan_.joins_if_equal = std::move(*pairs);
  }
}

}  // namespace

CallPlan MakePlan(const CallKey& call, Ledger& ledger) {
  CallPlan plan;
  Planner planner(call, ledger, plan);
  const auto lanes = [&] {
    return DenseLanes(call.lane_form(), call.count(), 0, call.dst, call.first,
                      call.second & UINT32_MAX);
  };
  switch (call.kind()) {
    case CallKey::Kind::kLoad:
      planner.Load();
      break;
    case CallKey::Kind::kStore:
      planner.Store();
      break;
    case CallKey::Kind::kLanes:
      planner.Lanes({lanes(), 1, {{1, 1, 1}, {}}});
      break;
    case CallKey::Kind::kRows:
      planner.Lanes({lanes(), call.rows(), call.lane_strides()});
      break;
    case CallKey::Kind::kTouch:
      planner.Touch(
          {CallKey::Unpack(call.dst), CallKey::Unpack(call.first), CallKey::Unpack(call.second)});
      break;
    case CallKey::Kind::kJoin:
      TryJoinLast(ledger);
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
  if (ledger.IsIdle()) ledger = {};
  return plan;
}

}  // namespace ascsim
