// The scalar unit's cache of GM. Copies do not go through it, and other cores do not see into it.
//
// Memory here is always current, so a line holds no data: only how the chip's copy of it differs.
#pragma once

#include <map>
#include <vector>

#include "machine/footprint.h"
#include "machine/state_hash.h"
#include "machine/visibility/clocks.h"
#include "machine/visibility/dirty_lines.h"

namespace ascsim {

struct CacheLine {
  Address address = 0;
  uint64_t fill = 0;   // Which of the task's fills brought it in, from 1,
  uint64_t fetch = 0;  // and which of its fetches did so last.
  // What was complete when it was filled.
  PipeClock before{};
  RemoteClock remote;

  OlderBytes stale;           // Other cores' stores that it lacks,
  uint64_t board_serial = 0;  // up to this one.

  uint64_t dirty = 0;  // A bit for each byte that the task has stored to.
  Site stored_at = kNoSite;
  DirtyLines::Entry unflushed;

  uint64_t outdated = 0;  // Bytes that the task has since written past its cache.
  Site outdated_at = kNoSite;
  Pipe outdated_by = Pipe::kS;

  // The small members come together, since a core may have thousands of lines.
  bool looked = false;  // A read filled it, in a launch with other cores.
  uint16_t stale_reads = 0;
  uint32_t allocation = 0;
};

class DataCache {
 public:
  // The chip has room for kRealLines, and replaces them in a way that is unknown. So a line is
  // surely cached for that many fetches, and possibly for kTrackedLines fills.
  static constexpr uint64_t kRealLines = 512;
  static constexpr uint64_t kTrackedLines = 4 * kRealLines;

  explicit DataCache(DirtyLines& dirty_lines) : dirty_lines_(dirty_lines) {}
  ~DataCache() { Drop(0, UINTPTR_MAX); }
  DataCache(const DataCache&) = delete;
  DataCache& operator=(const DataCache&) = delete;

  bool empty() const { return lines_.empty(); }
  CacheLine* Find(Address line) {
    CacheLine* const shortcut = ShortcutTo(line);
    return shortcut != nullptr && shortcut->address == line ? shortcut : Search(line);
  }
  // The line that must be dropped before the next fill, if any.
  CacheLine* NextToEvict();
  CacheLine& Fill(Address line);
  // True if the chip has to fetch the line for this access.
  bool Fetch(CacheLine& line) {
    if (line.fetch != 0 && fetches_ - line.fetch < kRealLines) return false;
    line.fetch = ++fetches_;
    return true;
  }
  void Drop(Address begin, Address end);

  // Calls visit(line, mask) for each line with bytes in the range, or in the span.
  template <typename Self, typename Visit>
  static void ForEachIn(Self& cache, Address begin, Address end, Visit visit) {
    for (auto entry = cache.lines_.lower_bound(LineOf(begin));
         entry != cache.lines_.end() && entry->first < end; ++entry) {
      visit(entry->second, LineMask(entry->first, begin, end));
    }
  }
  template <typename Self, typename Visit>
  static void ForEachIn(Self& cache, const Span& span, Visit visit) {
    if (cache.empty()) return;
    span.ForEachRun([&](Address begin, Address end) { ForEachIn(cache, begin, end, visit); });
  }

 private:
  CacheLine* Search(Address line);
  // Neighbouring lines get neighbouring shortcuts, so that a walk through an array has few clashes.
  CacheLine*& ShortcutTo(Address line) {
    return shortcuts_[(line / kLineBytes + Scramble(line >> 16)) & (shortcuts_.size() - 1)];
  }

  DirtyLines& dirty_lines_;
  std::map<Address, CacheLine> lines_;
  std::vector<CacheLine*> shortcuts_{
      nullptr};                  // A power of two, at least twice the number of lines.
  std::vector<Address> filled_;  // The latest fills, as a ring.
  uint64_t fills_ = 0;
  uint64_t fetches_ = 0;
};

}  // namespace ascsim
