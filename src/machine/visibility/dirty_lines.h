// Scalar stores that are still in some core's data cache. Memory here has them already, so this
// keeps what GM holds on the chip, for the other cores to read.
#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <mutex>
#include <thread>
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
    // Does the work of Save for a listed entry, unless that is more than to copy one word.
    [[gnu::always_inline]] bool TrySaveWord(uint64_t offset, uint32_t bytes, uint64_t word) {
      const uint64_t saved = mask.load(std::memory_order_relaxed);
      if ((saved & word) != 0) return (saved & word) == word;
      if (!CopyWord(&older[offset], Pointer(line + offset), bytes)) return false;
      mask.store(saved | word, std::memory_order_release);
      std::atomic_thread_fence(std::memory_order_release);
      return true;
    }

    Address line = 0;  // 0 while it is not listed.
    std::atomic<uint64_t> mask{0};
    std::atomic<Entry*> next{nullptr};
    Task task;
    std::array<uint8_t, kLineBytes> older{};
  };
  using Bucket = std::atomic<Entry*>;

  void BeginLaunch(bool in_use);
  // Adds bytes to the entry.
  void Save(Entry& entry, Task task, Address line, uint64_t bytes);
  void Release(Entry& entry);
  // Lists the bytes of the range that other tasks have changed in their caches only.
  void ListOlder(Task reader, Address begin, Address end, std::vector<OlderByte>& older) {
    if (used()) Search(reader, begin, end, older);
  }
  Bucket& BucketOf(Address line) const {
    return Pointer<Bucket>(buckets_.begin())[HashOfLine(line) % kBuckets];
  }
  // False if no task has changed a line of the bucket, except for the one whose entry is `own`.
  static bool MayHaveOther(const Bucket& bucket, const Entry* own) {
    std::atomic_thread_fence(std::memory_order_acquire);
    const Entry* first = bucket.load(std::memory_order_acquire);
    return first != nullptr &&
           (first != own || first->next.load(std::memory_order_relaxed) != nullptr);
  }
  bool used() const {
    std::atomic_thread_fence(std::memory_order_acquire);
    return used_.load(std::memory_order_relaxed);
  }

 private:
  // Ten times what all cores' caches hold, so that few reads need a lock.
  static constexpr size_t kBuckets = size_t{1} << 19;
  static constexpr size_t kLocks = 64;

  // It is held for a few instructions, and a mutex would take several times as many.
  class alignas(64) Lock {
   public:
    void lock() {
      while (held_.exchange(true, std::memory_order_acquire)) std::this_thread::yield();
    }
    void unlock() { held_.store(false, std::memory_order_release); }

   private:
    std::atomic<bool> held_{false};
  };

  // A walk through an array stays with one lock for a while, which then stays with its thread.
  Lock& LockOf(Address line) { return locks_[HashOfLine(line) % kBuckets / 256 % kLocks]; }
  void Search(Task reader, Address begin, Address end, std::vector<OlderByte>& older);

  std::atomic<bool> used_{false};
  Mapping buckets_;  // Only the pages that are used take memory.
  std::array<Lock, kLocks> locks_;
};

}  // namespace ascsim
