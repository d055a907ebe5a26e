#include "exec/forward/plan/payer.h"

namespace ascsim {
namespace {

// Computing this many light steps again is quicker than writing their result and reading it back.
constexpr int kCheapSteps = 2;

bool IsHeavy(const Ledger::Node& node) { return node.step.IsHeavy(); }

// Lists the nodes that a chain computes in order, each read just before its first use.
class StepLister {
 public:
  StepLister(const Ledger& ledger, Ledger::Nodes needs) : ledger_(ledger) {
    for (; needs != 0; needs &= needs - 1) {
      const int index = __builtin_ctzll(needs);
      if (!ledger.nodes[index].Reads()) AddComputed(index);
    }
  }
  void AddWrite(int node, Step::Kind kind, Location to, uint32_t stride) {
    Add(Step::Moving(kind, ledger_.nodes[node].step.type, positions_[node], steps.size()), to,
        stride);
  }

  std::vector<Step> steps;
  std::vector<Location> places;
  std::vector<uint32_t> strides;

 private:
  uint8_t Add(const Step& step, Location place, uint32_t stride) {
    steps.push_back(step);
    places.push_back(place);
    strides.push_back(stride);
    return static_cast<uint8_t>(steps.size() - 1);
  }
  uint8_t FindOrAddRead(const Ledger::Node& read) {
    const Location place{read.slot, read.region.offset};
    for (size_t i = 0; i < steps.size(); ++i) {
      if (steps[i].kind == Step::Kind::kRead && steps[i].type == read.step.type &&
          steps[i].mode == read.step.mode && places[i] == place && strides[i] == read.region.stride)
        return static_cast<uint8_t>(i);
    }
    Step step = Step::Moving(Step::Kind::kRead, read.step.type, steps.size(), steps.size());
    step.mode = read.step.mode;
    return Add(step, place, read.region.stride);
  }
  void AddComputed(int index) {
    Step step = ledger_.nodes[index].step;
    for (int which = 0; which < Step::kSourceCount; ++which) {
      const int source = step.sources[which];
      if (ledger_.nodes[source].Reads()) positions_[source] = FindOrAddRead(ledger_.nodes[source]);
    }
    positions_[index] = static_cast<uint8_t>(steps.size());
    for (int which = 0; which < Step::kSourceCount; ++which)
      step.sources[which] = positions_[step.sources[which]];
    Add(step, {ledger_.nodes[index].slot, 0}, 0);
  }

  const Ledger& ledger_;
  uint8_t positions_[Ledger::kMostNodes] = {};
};

}  // namespace

Payer::Debts Payer::BitOf(const Debt& debt) const {
  size_t index = 0;
  while (ledger_.debts[index].region != debt.region) ++index;
  return Debts{1} << index;
}

Ledger::Nodes Payer::NeedsOf(Debts debts) const {
  Ledger::Nodes needs = 0;
  for (; debts != 0; debts &= debts - 1)
    needs |= ledger_.NeedsOf(ledger_.debts[__builtin_ctz(debts)]);
  return needs;
}

bool Payer::Reads(const Debt& debt, const Region& in_ub) const {
  return ledger_.AnyNode(ledger_.NeedsOf(debt), [&](const Node& node) {
    return node.ReadsUb() && node.region.Overlaps(in_ub);
  });
}

bool Payer::IsTiedToUb(const Debt& debt) const {
  return ledger_.AnyNode(ledger_.NeedsOf(debt), std::mem_fn(&Node::ReadsUb));
}

// One that is tied to UB would have to be paid when its sources change, which is mostly soon.
bool Payer::IsWorthKeeping(const Debt& debt) const {
  const Ledger::Nodes needs = ledger_.NeedsOf(debt);
  int computed = 0;
  return pays_all_ || IsTiedToUb(debt) || ledger_.AnyNode(needs, [&](const Node& node) {
    return IsHeavy(node) || (!node.Reads() && ++computed > kCheapSteps);
  });
}

// Adds the debts that read what these will overwrite.
Payer::Debts Payer::WithReaders(Debts debts) const {
  for (Debts left = debts; left != 0;) {
    const Region& written = ledger_.debts[__builtin_ctz(left)].region;
    left &= left - 1;
    for (size_t i = 0; i < ledger_.debts.size(); ++i) {
      if ((debts >> i & 1) != 0 || !Reads(ledger_.debts[i], written)) continue;
      debts |= Debts{1} << i;
      left |= Debts{1} << i;
    }
  }
  return debts;
}

// Adds debts whose results the chain computes anyway.
Payer::Debts Payer::WithByproducts(Debts debts, Ledger::Nodes computed) const {
  const Ledger::Nodes needs = NeedsOf(debts) | computed;
  for (const Debt& debt : ledger_.debts) {
    if (debt.IsCopy() || (needs >> debt.source & 1) == 0 || !IsWorthKeeping(debt)) continue;
    const Debts more = WithReaders(BitOf(debt));
    if ((NeedsOf(more) & ~needs) == 0) debts |= more;
  }
  return debts;
}

void Payer::ForgetBackground() {
  ledger_.pending.clear();
  ledger_.stores = false;
}

void Payer::AwaitBackground(const ByteRange& range, bool writes) {
  if (std::none_of(ledger_.pending.begin(), ledger_.pending.end(), [&](const auto& pending) {
        return (writes || pending.written) && pending.range.Overlaps(range);
      }))
    return;
  plan_.ends_background = true;
  ForgetBackground();
}

void Payer::BeforeAccess(const Region& region, bool writes) {
  if (writes) PayIf([&](const Debt& debt) { return Reads(debt, region); });
  AwaitBackground(region.Extent(), writes);
}

void Payer::Pay(Debt debt) {
  ledger_.worked = true;
  if (!debt.IsCopy()) {
    const Debts debts = WithByproducts(WithReaders(BitOf(debt)));
    plan_.recomputes |=
        ledger_.AnyNode(NeedsOf(debts), [](const Node& node) { return node.stored != 0; });
    return AddChain(debts, nullptr, {});
  }
  if (debt.stored != 0) {
    plan_.recomputes = plan_.ends_background = true;
    ForgetBackground();
  }
  BeforeAccess(debt.region, true);
  ledger_.debts.erase(ledger_.debts.begin() + __builtin_ctz(BitOf(debt)));
  AddCopy({Location::kUb, debt.region.offset}, {debt.source, debt.region.offset - debt.origin},
          debt.region, DType::kUint8, Step::Kind::kWrite);
}

// The latest results have the earlier ones as byproducts.
void Payer::PayResults() {
  pays_all_ = true;
  const std::vector<Debt>& debts = ledger_.debts;
  const auto latest = [&] {
    return std::find_if_not(debts.rbegin(), debts.rend(), std::mem_fn(&Debt::IsCopy));
  };
  while (latest() != debts.rend()) Pay(*latest());
}

void Payer::PayAll() {
  plan_.ends_background = true;
  ForgetBackground();
  PayResults();
  while (!ledger_.debts.empty()) Pay(ledger_.debts.back());
}

void Payer::StoreResult(const Debt& debt, bool streams, bool eager) {
  const Ledger::Nodes needs = ledger_.NeedsOf(debt);
  plan_.recomputes |=
      ledger_.AnyNode(needs, [](const Node& node) { return node.stored != 0 && IsHeavy(node); });
  const bool tied = IsTiedToUb(debt);
  pays_all_ = eager;
  const Debts debts = eager ? WithByproducts(WithReaders(BitOf(debt))) : 0;
  for (size_t i = 0; !eager && i < ledger_.nodes.size(); ++i)
    ledger_.nodes[i].stored |= needs >> i & 1 & !ledger_.nodes[i].Reads();
  const bool walks = !tied && !ledger_.worked && debt.region.rows == 1;
  const Step::Kind stream = walks ? Step::Kind::kWalk : Step::Kind::kStream;
  AddChain(debts, &debt, streams ? stream : Step::Kind::kWrite);
  // Its sources are about to change, but from now on GM has the result.
  if (!tied || eager) return;
  plan_.owes_stored = true;
  const ByteRange bytes = debt.region.Extent();
  ledger_.debts[__builtin_ctz(BitOf(debt))] = {
      Region::Run(bytes.begin, bytes.bytes()), 0, debt.region.offset,
      static_cast<uint16_t>(plan_.slot),       0, 1};
}

void Payer::SumResult(const Debt& debt) {
  ledger_.worked = true;
  AddChain(WithByproducts(0, ledger_.NeedsOf(debt)), &debt, Step::Kind::kSumFours);
}

void Payer::StreamCopy(Location from, uint32_t bytes, bool in_words) {
  // Generated code moves floats without looking at them.
  AddCopy({plan_.slot, 0}, from, Region::Run(0, bytes), in_words ? DType::kFloat : DType::kUint8,
          from.slot == Location::kUb || ledger_.worked ? Step::Kind::kStream : Step::Kind::kWalk);
}

void Payer::AddChain(Debts debts, const Debt* stored, Step::Kind store) {
  std::vector<Debt> paid;
  std::vector<Debt> kept;
  for (size_t i = 0; i < ledger_.debts.size(); ++i)
    ((debts >> i & 1) != 0 ? paid : kept).push_back(ledger_.debts[i]);
  StepLister lister(ledger_, NeedsOf(debts) | (stored != nullptr ? ledger_.NeedsOf(*stored) : 0));
  for (const Debt& debt : paid)
    lister.AddWrite(debt.source, Step::Kind::kWrite, {Location::kUb, debt.region.offset},
                    debt.region.stride);
  if (stored != nullptr)
    lister.AddWrite(stored->source, store, {plan_.slot, 0}, stored->region.stride);
  const Debt any = stored != nullptr ? *stored : paid.front();
  ledger_.debts = std::move(kept);
  AddJob({std::move(lister.steps), std::move(lister.strides), any.lanes, any.region.rows},
         lister.places);
}

void Payer::AddCopy(Location to, Location from, const Region& region, DType type,
                    Step::Kind write) {
  AddJob({{Step::Moving(Step::Kind::kRead, type, 0, 0), Step::Moving(write, type, 0, 1)},
          {region.stride, region.stride},
          region.bytes * 8 / BitsOf(type),
          region.rows},
         {from, to});
}

void Payer::AddJob(Chain chain, const std::vector<Location>& places) {
  const bool in_background = chain.Streams();
  std::vector<ChainJob::Binding> bindings;
  std::vector<Ledger::Pending> used;
  for (int i = 0; i < chain.length(); ++i) {
    const Step::Kind kind = chain.steps[i].kind;
    const Location place = places[i];
    if (kind == Step::Kind::kCompute && place.slot == Location::kUb) continue;  // It has no scalar.
    bindings.push_back({static_cast<uint32_t>(i), place});
    if (kind != Step::Kind::kCompute && place.slot == Location::kUb)
      used.push_back({{place.offset, place.offset + chain.ExtentOf(i)}, kind != Step::Kind::kRead});
  }
  for (const Ledger::Pending& each : used) AwaitBackground(each.range, each.written != 0);
  if (in_background) {
    ledger_.pending = std::move(used);
    ledger_.stores = true;
  }
  plan_.jobs.push_back({ReadyChain(std::move(chain)), std::move(bindings), in_background});
}

}  // namespace ascsim
