// The scalar unit's cache of GM. Copies do not go through it, and other cores do not see into it.
//
// Memory here is always current, so a line holds only how the chip's copy of it differs.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "machine/footprint.h"
#include "machine/visibility/clocks.h"
#include "machine/visibility/dirty_lines.h"
#include "machine/visibility/object_pool.h"

namespace ascsim {

// Accesses to one line that an observer has agreed to hear of together. See BeginStreak in
// TaskObserver. Each mask has a bit for each byte of the line.
struct Streak {
  bool Admits(uint64_t bytes, Site site) const {
    return (bytes & ~readable) == 0 && site.line == line && site.file == file;
  }

  uint64_t readable = 0;       // What further reads may cover,
  const char* file = nullptr;  // if they come from this line of source,
  int line = 0;
  bool raw = false;  // and, like the first, through a raw pointer or not.
  bool open = false;
  // Calls may go through TryInStreak: all of the line is in bounds, none of it needs a flag from
  // the compiler, and no byte is stale.
  bool quick_reads = false;
  bool quick_raw_reads = false;
  bool quick_stores = false;
  uint64_t read = 0;    // While the bytes were not dirty.
  uint64_t stored = 0;  // Or handed out as a reference.
};

struct CacheLine {
  // What only a launch with several cores needs to know of the line's stores.
  struct Stores {
    DirtyLines::Entry unflushed;
    std::array<uint8_t, kLineBytes> values;  // Of the dirty bytes, whatever others do to memory.
  };

  const DirtyLines::Entry* unflushed() const {
    return stores != nullptr ? &stores->unflushed : nullptr;
  }

  // What every access needs comes first.
  Address address = 0;
  CacheLine* next = nullptr;  // In its bucket, or among the spare lines.
  uint64_t dirty = 0;         // A bit for each byte that the task has stored to.
  Streak streak;
  uint32_t allocation = 0;
  uint16_t slot = 0;  // No other line in the cache has it. They are given out from 0 upwards.
  const DirtyLines::Bucket* dirty_bucket = nullptr;

  std::unique_ptr<OlderBytes> stale;  // Other cores' stores that it lacks, if any,
  uint64_t board_serial = 0;          // up to this one.
  Stores* stores = nullptr;
  Site stored_at = kNoSite;

  CacheLine** link = nullptr;  // What points at it in its bucket.
  uint64_t fill = 0;           // Which of the task's fills brought it in, from 1,
  uint64_t fetch = 0;          // and which of its fetches did so last.
  // What was complete when it was filled.
  PipeClock before{};
  RemoteClock remote;

  uint64_t outdated = 0;  // Bytes that the task has since written past its cache.
  Site outdated_at = kNoSite;
  Pipe outdated_by = Pipe::kS;

  bool looked = false;  // A read filled it, in a launch with other cores.
  uint16_t stale_reads = 0;
};

class DataCache {
 public:
  // The chip has room for kRealLines, and replaces them in a way that is unknown. So a line is
  // surely cached for that many fetches, and possibly for kTrackedLines fills.
  static constexpr uint64_t kRealLines = 512;
  static constexpr uint64_t kTrackedLines = 4 * kRealLines;

  explicit DataCache(DirtyLines& dirty_lines) : dirty_lines_(dirty_lines) {}
  ~DataCache() { DropAll(); }
  DataCache(const DataCache&) = delete;
  DataCache& operator=(const DataCache&) = delete;

  bool empty() const { return size_ == 0; }
  CacheLine* Find(Address line) const {
    CacheLine* each = buckets_[HashOfLine(line) & last_bucket_];
    while (each != nullptr && each->address != line) each = each->next;
    return each;
  }
  // The line that must be dropped before the next fill, if any.
  CacheLine* NextToEvict() const {
    return fills_ < kTrackedLines ? nullptr : LineOfFill(fills_ + 1 - kTrackedLines);
  }
  // The caller sets the line's allocation, clocks and board_serial, and `looked`.
  CacheLine& Fill(Address address);
  // True if the chip has to fetch the line for this access.
  bool Fetch(CacheLine& line) {
    if (line.fetch != 0 && fetches_ - line.fetch < kRealLines) return false;
    line.fetch = ++fetches_;
    return true;
  }
  CacheLine::Stores& StoresOf(CacheLine& line) {
    if (line.stores == nullptr) line.stores = &stores_.Add();
    return *line.stores;
  }
  void Drop(CacheLine& line);
  void DropAll();
  // In the order of their addresses.
  std::vector<CacheLine*> ListDirty() const;

  // Calls visit(line, mask) for each line with bytes in the span.
  template <typename Visit>
  void ForEachIn(const Span& span, Visit visit) const {
    if (empty()) return;
    if (sorted_fills_ != fills_) Sort();
    span.ForEachRun([&](Address begin, Address end) {
      for (auto entry = sorted_.lower_bound(LineOf(begin));
           entry != sorted_.end() && entry->first < end; ++entry) {
        visit(*entry->second, LineMask(entry->first, begin, end));
      }
    });
  }

 private:
  // For one of the latest kTrackedLines fills. Null if the line has been dropped.
  CacheLine* LineOfFill(uint64_t fill) const {
    CacheLine* const line = filled_[(fill - 1) % kTrackedLines];
    return line->fill == fill ? line : nullptr;
  }
  // Visits the lines that have come in after that many fills.
  template <typename Visit>
  void ForEachSince(uint64_t fills, Visit visit) const;
  void Link(CacheLine& line);
  void AddSpareLine();
  void PrefetchAfter(Address address) const;
  void Sort() const;

  std::vector<CacheLine*> buckets_{nullptr};  // A power of two, and two or more for each line.
  size_t last_bucket_ = 0;
  DirtyLines& dirty_lines_;
  ObjectPool<CacheLine> slots_;
  ObjectPool<CacheLine::Stores> stores_;
  CacheLine* spare_ = nullptr;
  std::vector<CacheLine*> filled_;  // The latest fills, as a ring.
  size_t size_ = 0;
  uint64_t fills_ = 0;
  uint64_t fills_when_emptied_ = 0;
  uint64_t fetches_ = 0;
  // Only copies need the lines in order, so this lags until one asks.
  mutable std::map<Address, CacheLine*> sorted_;
  mutable uint64_t sorted_fills_ = 0;
};

}  // namespace ascsim
