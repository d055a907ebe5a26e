#include "machine/visibility/data_cache.h"

namespace ascsim {

CacheLine* DataCache::Search(Address line) {
  const auto found = lines_.find(line);
  return found == lines_.end() ? nullptr : ShortcutTo(line) = &found->second;
}

CacheLine* DataCache::NextToEvict() {
  if (fills_ < kTrackedLines) return nullptr;
  CacheLine* oldest = Find(filled_[fills_ % kTrackedLines]);
  return oldest != nullptr && oldest->fill + kTrackedLines == fills_ + 1 ? oldest : nullptr;
}

CacheLine& DataCache::Fill(Address line) {
  if (fills_ < kTrackedLines) filled_.emplace_back();
  filled_[fills_ % kTrackedLines] = line;
  CacheLine& entry = lines_[line];
  if (shortcuts_.size() < 2 * lines_.size()) shortcuts_.assign(shortcuts_.size() * 8, nullptr);
  ShortcutTo(line) = &entry;
  entry.address = line;
  entry.fill = ++fills_;
  return entry;
}

void DataCache::Drop(Address begin, Address end) {
  for (auto entry = lines_.lower_bound(begin); entry != lines_.end() && entry->first < end;) {
    dirty_lines_.Release(entry->second.unflushed);
    ShortcutTo(entry->first) = nullptr;
    entry = lines_.erase(entry);
  }
}

}  // namespace ascsim
