#include "exec/forward/plan/ledger.h"

#include <string_view>

#include "machine/state_hash.h"

namespace ascsim {
namespace {

template <typename T>
std::string_view BytesOf(const std::vector<T>& items) {
  static_assert(std::has_unique_object_representations_v<T>);
  return {reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T)};
}

}  // namespace

const Ledger::Debt* Ledger::FindOverlap(const Region& region) const {
  for (const Debt& debt : debts) {
    if (debt.region.Overlaps(region)) return &debt;
  }
  return nullptr;
}

bool Ledger::CanBePaid() const {
  return std::none_of(debts.begin(), debts.end(), [&](const Debt& reader) {
    return AnyNode(NeedsOf(reader), [&](const Node& node) {
      return node.ReadsUb() && std::any_of(debts.begin(), debts.end(), [&](const Debt& debt) {
               return !debt.IsCopy() && node.region.Overlaps(debt.region) &&
                      (node.region != debt.region || reader.lanes != debt.lanes);
             });
    });
  });
}

std::bitset<Location::kSlots> Ledger::UsedSlots() const {
  std::bitset<Location::kSlots> used;
  used[Location::kUb] = used[Location::kSpare] = true;
  for (const Node& node : nodes) used[node.slot] = true;
  for (const Debt& debt : debts) {
    if (debt.IsCopy()) used[debt.source] = true;
  }
  return used;
}

std::vector<Ledger::Load> Ledger::Loads() const {
  std::vector<Load> loads;
  const auto add = [&](uint32_t slot, uint64_t end) {
    auto load = std::find_if(loads.begin(), loads.end(),
                             [&](const Load& each) { return each.slot == slot; });
    if (load == loads.end()) load = loads.insert(load, {slot, 0});
    load->bytes = std::max(load->bytes, static_cast<uint32_t>(end));
  };
  for (const Node& node : nodes) {
    if (node.Reads() && node.slot != Location::kUb) add(node.slot, node.region.Extent().end);
  }
  for (const Debt& debt : debts) {
    if (debt.IsCopy()) add(debt.source, debt.region.Extent().end - debt.origin);
  }
  return loads;
}

void Ledger::Compact() {
  Nodes needed = 0;
  for (const Debt& debt : debts) needed |= NeedsOf(debt);
  uint8_t moved_to[kMostNodes];
  uint8_t count = 0;
  for (; needed != 0; needed &= needed - 1, ++count) {
    const int index = __builtin_ctzll(needed);
    moved_to[index] = count;
    Node& node = nodes[count] = nodes[index];
    node.needs = Nodes{1} << count;
    for (int which = 0; which < Step::kSourceCount; ++which) {
      uint8_t& source = node.step.sources[which];
      source = moved_to[source];
      node.needs |= nodes[source].needs;
    }
  }
  nodes.resize(count);
  for (Debt& debt : debts) {
    if (!debt.IsCopy()) debt.source = moved_to[debt.source];
  }
}

bool Ledger::operator==(const Ledger& other) const {
  return BytesOf(nodes) == BytesOf(other.nodes) && BytesOf(debts) == BytesOf(other.debts) &&
         BytesOf(pending) == BytesOf(other.pending) && last_loaded == other.last_loaded &&
         stores == other.stores && worked == other.worked && overflowed == other.overflowed;
}

size_t Ledger::Hash::operator()(const Ledger& ledger) const {
  const std::hash<std::string_view> of;
  StateHash hash;
  hash.Add(of(BytesOf(ledger.nodes)), of(BytesOf(ledger.debts)), of(BytesOf(ledger.pending)),
           ledger.last_loaded);
  return hash.value();
}

}  // namespace ascsim
