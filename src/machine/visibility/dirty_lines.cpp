#include "machine/visibility/dirty_lines.h"

namespace ascsim {

void DirtyLines::BeginLaunch(bool in_use) {
  used_.store(false, std::memory_order_relaxed);
  if (in_use && buckets_.begin() == 0) buckets_ = Mapping(kBuckets * sizeof(Bucket));
}

void DirtyLines::Save(Entry& entry, Task task, Address line, uint64_t bytes) {
  const uint64_t saved = entry.mask.load(std::memory_order_relaxed);
  ForEachRunOf(line, bytes & ~saved, [&](Address begin, uint64_t count) {
    CopyBytes(&entry.older[begin - line], Pointer(begin), count);
  });
  entry.mask.store(saved | bytes, std::memory_order_release);
  if (entry.line == 0) {
    if (!used_.load(std::memory_order_relaxed)) used_ = true;
    const std::lock_guard lock(LockOf(line));
    entry.line = line;
    entry.task = task;
    Bucket& bucket = BucketOf(line);
    entry.next.store(bucket.load(std::memory_order_relaxed), std::memory_order_relaxed);
    bucket.store(&entry, std::memory_order_release);
  }
  std::atomic_thread_fence(std::memory_order_release);
}

void DirtyLines::Release(Entry& entry) {
  if (entry.line == 0) return;
  const std::lock_guard lock(LockOf(entry.line));
  std::atomic<Entry*>* link = &BucketOf(std::exchange(entry.line, 0));
  while (*link != &entry) link = &link->load()->next;
  link->store(entry.next, std::memory_order_release);
  entry.mask.store(0, std::memory_order_relaxed);
}

void DirtyLines::Search(Task reader, Address begin, Address end, std::vector<OlderByte>& older) {
  for (Address line = LineOf(begin); line < end; line += kLineBytes) {
    if (!MayHaveOther(BucketOf(line), nullptr)) continue;
    const std::lock_guard lock(LockOf(line));
    for (const Entry* entry = BucketOf(line); entry != nullptr; entry = entry->next) {
      if (entry->line != line || entry->task == reader) continue;
      ForEachByte(entry->mask.load(std::memory_order_acquire) & LineMask(line, begin, end),
                  [&](int byte) {
                    older.push_back({line + byte, entry->older[byte]});
                  });
    }
  }
}

}  // namespace ascsim
