// What L2 holds. It lasts from launch to launch.
#pragma once

#include <algorithm>
#include <cstdint>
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
      if (!Has(line)) AddPage(line / kPageLines);
      const uint64_t end = std::min(first + count, (line | (kPageLines - 1)) + 1);
      for (T* value = &Existing(line); line < end; ++line) visit(line, *value++);
    }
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

// Fully associative and write-back. The line that came first leaves first.
class L2Cache {
 public:
  explicit L2Cache(uint64_t bytes = 0) : capacity_(bytes / kLineBytes) {}

  struct Effect {
    uint64_t missed_sectors = 0;
    uint64_t written_back_sectors = 0;  // To make room.
  };

  // Masks have a bit for each sector of a line.
  static uint32_t CountSectors(uint32_t mask) { return 0x4332'3221'3221'2110 >> mask * 4 & 7; }

  // Accesses the same sectors of `count` lines, and keeps them.
  Effect Fill(uint64_t first, uint64_t count, uint32_t sectors, bool writes) {
    Effect effect;
    order_.reserve(capacity_);
    const uint32_t added = kResident | sectors | (writes ? sectors << kDirtyShift : 0);
    lines_.ForEach(first, count, [&](uint64_t line, uint16_t& state) {
      const uint32_t before = std::exchange(state, state | added);
      effect.missed_sectors += CountSectors(sectors & ~before);
      if ((before & kResident) != 0) return;
      if (order_.size() < capacity_) return order_.push_back(line);
      const uint32_t evicted = std::exchange(lines_.Existing(order_[oldest_]), 0);
      effect.written_back_sectors += CountSectors(evicted >> kDirtyShift & kSectorMask);
      order_[oldest_] = line;
      if (++oldest_ == capacity_) oldest_ = 0;
    });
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
  void Prepare(const Record& record, bool cold) {
    if (cold || record.first_of_process) *this = L2Cache(record.launch.chip->l2_bytes);
    for (const Range& range : record.replaced) {
      const uint64_t end = range.address + range.bytes;
      for (uint64_t line = range.address / kLineBytes; line * kLineBytes < end; ++line) {
        if (lines_.Has(line)) {
          lines_.Existing(line) &= kResident;
        } else {
          line |= LineTable<uint16_t>::kPageLines - 1;
        }
      }
    }
  }

 private:
  // A line's state: the sectors that it holds, those that are dirty, and whether it takes up room.
  static constexpr uint32_t kSectorMask = 0xF;
  static constexpr uint32_t kDirtyShift = 4;
  static constexpr uint32_t kResident = 0x100;

  uint64_t capacity_;
  LineTable<uint16_t> lines_;
  std::vector<uint64_t> order_;  // A ring of the resident lines.
  uint64_t oldest_ = 0;
};

}  // namespace ascsim::timing
