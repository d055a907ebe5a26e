// Scalar stores that are still in some core's data cache. Memory here has them already, so this
// keeps what GM holds on the chip, for the other cores to read.
#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

#include "machine/task.h"
#include "machine/visibility/lines.h"

namespace ascsim {

// Cores use it while they run in parallel. A writer saves a byte before it stores to it, and a
// reader asks after it has loaded it, so the reader gets the older value however the two
// interleave.
class DirtyLines {
 public:
  // Part of a cache line. It must stay where it is until it is released.
  struct Entry {
    Address line = 0;  // 0 while it is not listed.
    Task task;
    std::atomic<uint64_t> mask{0};
    std::array<uint8_t, kLineBytes> older{};
    Entry* next = nullptr;
  };

  void BeginLaunch(bool in_use);
  // Adds bytes to the entry.
  void Save(Entry& entry, Task task, Address line, uint64_t bytes);
  void Release(Entry& entry);
  // Lists the bytes of the range that other tasks have changed in their caches only.
  void ListOlder(Task reader, Address begin, Address end, std::vector<OlderByte>& older) {
    if (used()) Search(reader, begin, end, older);
  }
  bool used() const {
    std::atomic_thread_fence(std::memory_order_acquire);
    return used_.load(std::memory_order_relaxed);
  }

 private:
  static constexpr size_t kBuckets = 16381;
  static constexpr size_t kLocks = 64;

  static size_t BucketOf(Address line) { return line / kLineBytes % kBuckets; }
  void Search(Task reader, Address begin, Address end, std::vector<OlderByte>& older);

  std::atomic<bool> used_{false};
  std::vector<std::atomic<Entry*>> buckets_;
  std::array<std::mutex, kLocks> locks_;
};

}  // namespace ascsim
