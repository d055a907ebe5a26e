#include "exec/forward/plan/borrower.h"

#include <cstring>
#include <set>

namespace ascsim {
namespace {

using Debt = Ledger::Debt;
using Node = Ledger::Node;

constexpr uint32_t kLanesOfColumn = Ledger::kLanesOfColumn;

// Edits a copy of a ledger. Once an edit has failed, the rest only keep clear of harm.
class Draft {
 public:
  explicit Draft(const Ledger& ledger) : ledger_(ledger) {}

  void Owe(LaneOperation operation);
  SlotPairs JoinLast();
  // False if an edit has failed.
  bool Replace(Ledger& original);

 private:
  uint8_t Fail() { return failed_ = true, 0; }
  uint8_t Add(Node node);
  uint8_t AddRead(DType type, uint32_t slot, const LaneOperation::Source& source);
  // The same debt in the rows of `like`, if it has one row that is as long as all of those.
  Region InRowsOf(const Debt& debt, const Region& like) const;
  // A debt for some of another's columns, which may reach past its end.
  Debt ColumnsOf(const Debt& debt, const Region& columns);
  uint8_t NodeOf(const LaneOperation::Source& source, DType type, const LaneOperation& operation);
  void Overwrite(const Region& result);
  void TakeRowsFromSources(LaneOperation& operation) const;
  bool Continues(int left, int right, uint32_t lanes, std::set<std::pair<int, int>>& seen,
                 SlotPairs& pairs) const;

  Ledger ledger_;
  bool failed_ = false;
};

uint8_t Draft::Add(Node node) {
  const size_t self = ledger_.nodes.size();
  if (failed_ || self == Ledger::kMostNodes) return Fail();
  node.needs = Ledger::Nodes{1} << self;
  for (int which = 0; which < Step::kSourceCount; ++which) {
    uint8_t& source = node.step.sources[which];
    source = static_cast<uint8_t>(std::min<size_t>(source, self));
    if (source != self) node.needs |= ledger_.nodes[source].needs;
  }
  ledger_.nodes.push_back(node);
  return static_cast<uint8_t>(self);
}

uint8_t Draft::AddRead(DType type, uint32_t slot, const LaneOperation::Source& source) {
  Step step = Step::Moving(Step::Kind::kRead, type, UINT8_MAX, UINT8_MAX);
  step.mode = source.repeats_block;
  return Add({0, step, slot, source.region, 0});
}

Region Draft::InRowsOf(const Debt& debt, const Region& like) const {
  const Region& own = debt.region;
  return own.rows == 1 && own.bytes == like.rows * like.stride
             ? Region{own.offset, like.stride, like.stride, like.rows}
             : own;
}

Debt Draft::ColumnsOf(const Debt& debt, const Region& columns) {
  Debt part = debt;
  part.region = columns;
  if (debt.IsCopy() || columns == debt.region) return part;
  const uint32_t element_bytes = debt.region.bytes / debt.lanes;
  const uint32_t first = (columns.offset - debt.region.offset) / element_bytes;
  part.lanes = columns.bytes / element_bytes;
  if (first % kLanesOfColumn != 0 || part.lanes % kLanesOfColumn != 0) Fail();
  uint8_t copies[Ledger::kMostNodes];
  for (Ledger::Nodes left = ledger_.NeedsOf(debt); left != 0; left &= left - 1) {
    const int index = __builtin_ctzll(left);
    Node node = ledger_.nodes[index];
    copies[index] = UINT8_MAX;
    for (int which = 0; which < Step::kSourceCount; ++which)
      node.step.sources[which] = copies[node.step.sources[which]];
    if (node.Reads() && !node.step.RepeatsBlock()) {
      const uint32_t bytes = BitsOf(node.step.type) / 8;
      const uint32_t stride =
          debt.region.rows == columns.rows ? node.region.stride : node.region.bytes / columns.rows;
      node.region = {node.region.offset + first * bytes, part.lanes * bytes, stride, columns.rows};
    }
    copies[index] = Add(node);
  }
  part.source = copies[debt.source];
  return part;
}

uint8_t Draft::NodeOf(const LaneOperation::Source& source, DType type,
                      const LaneOperation& operation) {
  const Region& region = source.region;
  const Debt* const debt = ledger_.FindOverlap(region);
  if (debt == nullptr) return AddRead(type, Location::kUb, source);
  if (debt->IsCopy()) {
    Region loaded = region;
    loaded.offset -= debt->origin;
    return debt->region.Covers(region) ? AddRead(type, debt->source, {loaded, source.repeats_block})
                                       : Fail();
  }
  if (source.repeats_block || debt->region.bytes / debt->lanes != BitsOf(type) / 8) return Fail();
  // Columns are computed for each use, so heavy ones must have no other.
  const bool is_heavy =
      ledger_.AnyNode(ledger_.NeedsOf(*debt), [](const Node& node) { return node.step.IsHeavy(); });
  const bool may_take_columns = region.rows > 1 && InRowsOf(*debt, region).HasColumns(region) &&
                                (!is_heavy || region == operation.result);
  return region == debt->region || may_take_columns
             ? static_cast<uint8_t>(ColumnsOf(*debt, region).source)
             : Fail();
}

void Draft::Overwrite(const Region& result) {
  std::vector<Debt> kept;
  for (const Debt& debt : ledger_.debts) {
    if (result.Covers(debt.region)) continue;
    const Region whole = InRowsOf(debt, result);
    if (!debt.region.Overlaps(result)) {
      kept.push_back(debt);
    } else if (result.rows == 1 || !whole.HasColumns(result)) {
      Fail();
    } else {
      const auto keep = [&](uint32_t begin, uint32_t end) {
        if (begin != end)
          kept.push_back(ColumnsOf(debt, {begin, end - begin, whole.stride, whole.rows}));
      };
      keep(whole.offset, result.offset);
      keep(result.offset + result.bytes, whole.offset + whole.bytes);
    }
  }
  ledger_.debts = std::move(kept);
}

// An operation on lanes that lie end to end can go on from a debt that has them in rows.
void Draft::TakeRowsFromSources(LaneOperation& operation) const {
  uint32_t rows = 1;
  for (const auto& source : operation.sources) {
    const Debt* const debt = source ? ledger_.FindOverlap(source->region) : nullptr;
    if (debt != nullptr && !debt->IsCopy() && debt->region.IsContiguous() &&
        debt->region.Extent() == source->region.Extent())
      rows = std::max(rows, debt->region.rows);
  }
  if (rows == 1 || operation.lanes % (rows * kLanesOfColumn) != 0) return;
  const auto divide = [&](Region& region) {
    region = {region.offset, region.bytes / rows, region.bytes / rows, rows};
  };
  operation.lanes /= rows;
  divide(operation.result);
  for (auto& source : operation.sources) {
    if (source) divide(source->region);
  }
}

void Draft::Owe(LaneOperation operation) {
  if (operation.result.rows == 1) TakeRowsFromSources(operation);
  Step step = operation.step;
  const auto& [first, second, old] = operation.sources;
  step.sources[Step::kFirst] = first ? NodeOf(*first, step.source_type, operation) : UINT8_MAX;
  const bool differs =
      second && (second->region != first->region || second->repeats_block != first->repeats_block);
  step.sources[Step::kSecond] =
      differs ? NodeOf(*second, step.source_type, operation) : step.sources[Step::kFirst];
  step.sources[Step::kOldResult] = old ? NodeOf(*old, step.type, operation) : UINT8_MAX;
  const uint8_t node = Add({0, step, operation.scalar_slot, {}, 0});
  Overwrite(operation.result);
  ledger_.debts.push_back({operation.result, operation.lanes, 0, node, 0, 0});
}

// Whether node `right` computes what `left` would, were it `lanes` wider.
bool Draft::Continues(int left, int right, uint32_t lanes, std::set<std::pair<int, int>>& seen,
                      SlotPairs& pairs) const {
  if (!seen.emplace(left, right).second) return true;
  const Node& a = ledger_.nodes[left];
  const Node& b = ledger_.nodes[right];
  if (std::memcmp(&a.step, &b.step, offsetof(Step, sources)) != 0) return false;
  if (a.Reads()) {
    const uint32_t distance = a.step.RepeatsBlock() ? 0 : lanes * BitsOf(a.step.type) / 8;
    return a.slot == b.slot && a.region.stride == b.region.stride &&
           a.region.offset + distance == b.region.offset;
  }
  if (a.slot != b.slot) pairs.emplace_back(a.slot, b.slot);
  for (int which = 0; which < Step::kSourceCount; ++which) {
    if (!Continues(a.step.sources[which], b.step.sources[which], lanes, seen, pairs)) return false;
  }
  return true;
}

SlotPairs Draft::JoinLast() {
  std::vector<Debt>& debts = ledger_.debts;
  const Debt right = debts.back();
  debts.pop_back();
  const auto left = std::find_if(debts.begin(), debts.end(), [&](const Debt& debt) {
    const Region& region = debt.region;
    return !debt.IsCopy() && region.rows == right.region.rows &&
           region.stride == right.region.stride &&
           region.offset + region.bytes == right.region.offset &&
           region.bytes + right.region.bytes <= region.stride;
  });
  SlotPairs pairs;
  std::set<std::pair<int, int>> seen;
  if (left == debts.end() || !Continues(left->source, right.source, left->lanes, seen, pairs))
    return Fail(), pairs;
  Region both = left->region;
  both.bytes += right.region.bytes;
  *left = ColumnsOf(*left, both);
  return pairs;
}

bool Draft::Replace(Ledger& original) {
  if (failed_ || ledger_.debts.size() > Ledger::kMostDebts || !ledger_.CanBePaid()) return false;
  original = std::move(ledger_);
  original.Compact();
  return true;
}

}  // namespace

bool TryOwe(Ledger& ledger, const LaneOperation& operation) {
  Draft draft(ledger);
  draft.Owe(operation);
  return draft.Replace(ledger);
}

std::optional<SlotPairs> TryJoinLast(Ledger& ledger) {
  Draft draft(ledger);
  SlotPairs pairs = draft.JoinLast();
  return draft.Replace(ledger) ? std::optional(std::move(pairs)) : std::nullopt;
}

}  // namespace ascsim
