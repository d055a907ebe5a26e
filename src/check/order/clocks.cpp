#include "check/order/clocks.h"

namespace ascsim {

RemoteClock::RemoteClock(int64_t block, const PipeClock& clock)
    : entries_(std::make_shared<std::vector<Entry>>(1, Entry{block, clock})) {}

const PipeClock& RemoteClock::Of(int64_t block) const {
  static constexpr PipeClock kNothing;
  if (!entries_) return kNothing;
  const auto entry = std::partition_point(entries_->begin(), entries_->end(),
                                          [&](const Entry& each) { return each.block < block; });
  return entry != entries_->end() && entry->block == block ? entry->clock : kNothing;
}

RemoteClock RemoteClock::Joined(const RemoteClock& other) const {
  if (!other.entries_ || IsSame(other)) return *this;
  if (!entries_) return other;
  std::vector<Entry> joined;
  joined.reserve(std::max(entries_->size(), other.entries_->size()) + 1);
  bool mine_adds = false;
  bool theirs_adds = false;
  auto mine = entries_->begin();
  for (const Entry& theirs : *other.entries_) {
    for (; mine != entries_->end() && mine->block < theirs.block; mine_adds = true)
      joined.push_back(*mine++);
    joined.push_back(theirs);
    const PipeClock own =
        mine != entries_->end() && mine->block == theirs.block ? (mine++)->clock : PipeClock{};
    mine_adds = mine_adds || !theirs.clock.Covers(own);
    theirs_adds = theirs_adds || !own.Covers(theirs.clock);
    joined.back().clock.Join(own);
  }
  // After a barrier all blocks share one clock, rather than each keeping a copy.
  if (!theirs_adds) return *this;
  if (!mine_adds && mine == entries_->end()) return other;
  joined.insert(joined.end(), mine, entries_->end());
  RemoteClock result;
  result.entries_ = std::make_shared<std::vector<Entry>>(std::move(joined));
  return result;
}

}  // namespace ascsim
