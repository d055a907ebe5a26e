#include "machine/visibility/clocks.h"

#include <utility>

namespace ascsim {
namespace {

using Entry = RemoteClock::Entry;

constexpr PipeClock kNothing{};

bool Precedes(const Entry& a, const Entry& b) {
  return std::pair(a.task.Key(), a.line) < std::pair(b.task.Key(), b.line);
}

// Walks through one side of a join.
class Cursor {
 public:
  explicit Cursor(const std::vector<Entry>& entries)
      : next_(entries.data()), end_(next_ + entries.size()) {}

  const Entry* next() const { return next_ != end_ ? next_ : nullptr; }
  // What this side knows of the key, including what it knows of all the task's work.
  PipeClock Take(const Entry& key) {
    if (key.task != task_) all_work_ = kNothing;
    task_ = key.task;
    PipeClock clock = all_work_;
    if (next_ != end_ && !Precedes(key, *next_)) clock.Join((next_++)->clock);
    if (key.line == RemoteClock::kAllWork) all_work_ = clock;
    return clock;
  }

 private:
  const Entry* next_;
  const Entry* end_;
  Task task_ = kHost;
  PipeClock all_work_{};
};

}  // namespace

RemoteClock::RemoteClock(std::vector<Entry> entries) {
  if (entries.empty()) return;
  std::sort(entries.begin(), entries.end(), Precedes);
  auto kept = entries.begin();
  for (const Entry& entry : entries) {
    if (Precedes(*kept, entry)) *++kept = entry;
    kept->clock.Join(entry.clock);
  }
  entries.erase(kept + 1, entries.end());
  entries_ = std::make_shared<std::vector<Entry>>(std::move(entries));
}

const PipeClock& RemoteClock::Of(Task task, Address line) const {
  if (!entries_) return kNothing;
  const Entry key{task, line, {}};
  const auto entry = std::lower_bound(entries_->begin(), entries_->end(), key, Precedes);
  return entry != entries_->end() && !Precedes(key, *entry) ? entry->clock : kNothing;
}

RemoteClock RemoteClock::Joined(const RemoteClock& other) const {
  if (!other.entries_ || IsSame(other)) return *this;
  if (!entries_) return other;
  std::vector<Entry> joined;
  joined.reserve(std::max(entries_->size(), other.entries_->size()) + 1);
  bool mine_adds = false;
  bool theirs_adds = false;
  Cursor mine(*entries_);
  Cursor theirs(*other.entries_);
  Entry all_work{kHost, kAllWork, {}};
  while (mine.next() != nullptr || theirs.next() != nullptr) {
    const bool mine_first = theirs.next() == nullptr ||
                            (mine.next() != nullptr && Precedes(*mine.next(), *theirs.next()));
    Entry entry = mine_first ? *mine.next() : *theirs.next();
    const PipeClock others = theirs.Take(entry);
    entry.clock = mine.Take(entry);
    mine_adds = mine_adds || !others.Covers(entry.clock);
    theirs_adds = theirs_adds || !entry.clock.Covers(others);
    entry.clock.Join(others);
    if (entry.line == kAllWork) all_work = entry;
    if (entry.line == kAllWork || entry.task != all_work.task ||
        !all_work.clock.Covers(entry.clock))
      joined.push_back(entry);
  }
  // After a barrier all tasks share one clock, rather than each keeping a copy.
  if (!theirs_adds) return *this;
  if (!mine_adds) return other;
  RemoteClock result;
  result.entries_ = std::make_shared<std::vector<Entry>>(std::move(joined));
  return result;
}

}  // namespace ascsim
