// What L2 holds. It lasts from launch to launch.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <deque>
#include <utility>
#include <vector>

#include "timing/record/recording.h"

namespace ascsim::timing {

// GM is requested in lines, and moves in sectors.
inline constexpr uint64_t kLineBytes = 512;
inline constexpr uint64_t kSectorBytes = 128;

// A value for each line of GM, zero at first.
template <typename T>
class LineTable {
 public:
  static constexpr uint64_t kPageLines = 1024;

  // Calls visit(line, value).
  template <typename Visit>
  [[gnu::always_inline]] void ForEach(uint64_t first, uint64_t count, Visit visit) {
    for (uint64_t line = first; line < first + count;) {
      const uint64_t end = std::min(first + count, (line | (kPageLines - 1)) + 1);
      for (T* value = &At(line); line < end; ++line) visit(line, *value++);
    }
  }
  T& At(uint64_t line) {
    if (!Has(line)) AddPage(line / kPageLines);
    return Existing(line);
  }
  T& Existing(uint64_t line) { return pages_[line / kPageLines][line % kPageLines]; }
  // False if the line's page is still all zero.
  bool Has(uint64_t line) const {
    return line / kPageLines < pages_.size() && !pages_[line / kPageLines].empty();
  }

 private:
  [[gnu::noinline]] void AddPage(uint64_t page) {
    if (page >= pages_.size()) pages_.resize(page + 1);
    pages_[page].resize(kPageLines);
  }

  std::vector<std::vector<T>> pages_;
};

// Write-back, and made of parts that each take some of all addresses. Within a part, the line that
// came first leaves first. The parts have room for unequal shares, so a working set that outgrows
// L2 loses its hits gradually.
class L2Cache {
 public:
  explicit L2Cache(uint64_t bytes = 0) : capacity_(bytes / kLineBytes) {}

  // The parts can use from `least_share` to all of their room. Only the first call counts.
  void Divide(double least_share);

  struct Effect {
    uint64_t missed_sectors = 0;
    uint64_t written_back_sectors = 0;  // To make room.
  };

  // Masks have a bit for each sector of a line.
  static uint32_t CountSectors(uint32_t mask) { return 0x4332'3221'3221'2110 >> mask * 4 & 7; }

  // Accesses the same sectors of `count` lines, and keeps them.
  [[gnu::always_inline]] Effect Fill(uint64_t first, uint64_t count, uint32_t sectors,
                                     bool writes) {
    Effect effect;
    const uint32_t added = kResident | sectors | (writes ? sectors << kDirtyShift : 0);
    for (uint64_t line = first; line < first + count;) {
      const uint64_t lines = std::min(first + count, (line | (kStripeLines - 1)) + 1) - line;
      const uint16_t* states = &lines_.At(line);
      uint32_t in_all = added;
      uint32_t in_any = 0;
      for (uint64_t i = 0; i < lines; ++i) {
        in_all &= states[i];
        in_any |= states[i];
      }
      if (in_all != added) FillStripe({line, lines}, added, in_any == 0, effect);
      line += lines;
    }
    return effect;
  }

  // The same, keeping nothing. A read still finds what is there, and a write makes that stale.
  Effect Pass(uint64_t first, uint64_t count, uint32_t sectors, bool writes) {
    Effect effect;
    lines_.ForEach(first, count, [&](uint64_t /*line*/, uint16_t& state) {
      effect.missed_sectors += CountSectors(sectors & ~state);
      if (writes) state &= ~(sectors | sectors << kDirtyShift);
    });
    return effect;
  }

  // Brings it to the state that the record's launch starts from.
  void Prepare(const Record& record, bool cold);

 private:
  // A line's state: the sectors that it holds, those that are dirty, and whether it takes up room.
  static constexpr uint32_t kSectorMask = 0xF;
  static constexpr uint32_t kDirtyShift = 4;
  static constexpr uint32_t kResident = 0x100;

  static constexpr int kPartBits = 5;
  static constexpr size_t kParts = size_t{1} << kPartBits;
  static constexpr uint64_t kStripeLines = 16;  // So many neighbours lie in one part.

  // Neighbouring lines of one stripe.
  struct Run {
    uint64_t first;
    uint64_t count;
  };
  struct Part {
    uint64_t room = 0;
    uint64_t held = 0;
    std::deque<Run> order;  // Oldest first.
  };

  void FillStripe(Run run, uint32_t added, bool all_absent, Effect& effect);
  void Admit(Run run, Effect& effect);

  uint64_t capacity_;
  LineTable<uint16_t> lines_;
  std::array<Part, kParts> parts_;
};

}  // namespace ascsim::timing
