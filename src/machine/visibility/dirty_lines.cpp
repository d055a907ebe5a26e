#include "machine/visibility/dirty_lines.h"

namespace ascsim {

void DirtyLines::BeginLaunch(bool in_use) {
  used_.store(false, std::memory_order_relaxed);
  if (in_use && buckets_.empty()) buckets_ = std::vector<std::atomic<Entry*>>(kBuckets);
}

void DirtyLines::Save(Entry& entry, Task task, Address line, uint64_t bytes) {
  const uint64_t saved = entry.mask.load(std::memory_order_relaxed);
  ForEachByte(bytes & ~saved, [&](int byte) { entry.older[byte] = *Pointer(line + byte); });
  entry.mask.store(saved | bytes, std::memory_order_release);
  if (entry.line == 0) {
    if (!used_.load(std::memory_order_relaxed)) used_ = true;
    const size_t bucket = BucketOf(line);
    const std::lock_guard lock(locks_[bucket % kLocks]);
    entry.line = line;
    entry.task = task;
    entry.next = buckets_[bucket].load(std::memory_order_relaxed);
    buckets_[bucket].store(&entry, std::memory_order_relaxed);
  }
  std::atomic_thread_fence(std::memory_order_release);
}

void DirtyLines::Release(Entry& entry) {
  if (entry.line == 0) return;
  const size_t bucket = BucketOf(entry.line);
  const std::lock_guard lock(locks_[bucket % kLocks]);
  entry.line = 0;
  Entry* before = buckets_[bucket].load(std::memory_order_relaxed);
  if (before == &entry) return buckets_[bucket].store(entry.next, std::memory_order_relaxed);
  while (before->next != &entry) before = before->next;
  before->next = entry.next;
}

void DirtyLines::Search(Task reader, Address begin, Address end, std::vector<OlderByte>& older) {
  for (Address line = LineOf(begin); line < end; line += kLineBytes) {
    const size_t bucket = BucketOf(line);
    if (buckets_[bucket].load(std::memory_order_relaxed) == nullptr) continue;
    const std::lock_guard lock(locks_[bucket % kLocks]);
    for (const Entry* entry = buckets_[bucket]; entry != nullptr; entry = entry->next) {
      if (entry->line != line || entry->task == reader) continue;
      ForEachByte(entry->mask.load(std::memory_order_acquire) & LineMask(line, begin, end),
                  [&](int byte) {
                    older.push_back({line + byte, entry->older[byte]});
                  });
    }
  }
}

}  // namespace ascsim
