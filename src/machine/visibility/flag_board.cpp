#include "machine/visibility/flag_board.h"

namespace ascsim {
namespace {

// Above the number of cores, so that a barrier's stores to one counter are all kept.
constexpr size_t kKeptPerLine = 96;

}  // namespace

void FlagBoard::Post(Address line, Store store) {
  // A flush of the whole cache posts line after line.
  latest_ = lines_.try_emplace(serial_ == 0 ? lines_.end() : latest_, line);
  auto& [stores, settled_bytes, settled] = latest_->second;
  if (stores.size() == 2 * kKeptPerLine) {
    std::vector<const Store*> oldest;
    for (size_t i = 0; i < kKeptPerLine; ++i) {
      oldest.push_back(&stores[i]);
      settled_bytes |= stores[i].older.mask;
    }
    RemoteClock part = ClockOf(oldest);
    for (; !settled.empty() && settled.back().size() < 2 * part.size(); settled.pop_back())
      part = part.Joined(settled.back());
    settled.push_back(std::move(part));
    stores.erase(stores.begin(), stores.begin() + kKeptPerLine);
  }
  store.serial = ++serial_;
  stores.push_back(std::move(store));
}

void FlagBoard::Clear() {
  serial_ = 0;
  lines_.clear();
}

RemoteClock ClockOf(const std::vector<const FlagBoard::Store*>& stores) {
  std::vector<RemoteClock::Entry> own_work;
  RemoteClock learned;
  // The latest stores know the most, so the other joins change nothing.
  for (auto each = stores.rbegin(); each != stores.rend(); ++each) {
    const FlagBoard::Store& store = **each;
    learned = learned.Joined(store.remote);
    own_work.push_back({store.task, RemoteClock::kAllWork, store.complete});
    if (store.complete[store.pipe] >= store.sequence) continue;
    own_work.push_back({store.task, store.first_line, {}});
    own_work.back().clock[store.pipe] = store.sequence;
  }
  return learned.Joined(RemoteClock(std::move(own_work)));
}

}  // namespace ascsim
