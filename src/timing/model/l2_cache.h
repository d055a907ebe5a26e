// What L2 holds. It lasts from launch to launch.
#pragma once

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

  T& operator[](uint64_t line) {
    if (!Has(line)) AddPage(line / kPageLines);
    return pages_[line / kPageLines][line % kPageLines];
  }
  // False if the line's page is still all zero.
  bool Has(uint64_t line) const {
    return line / kPageLines < pages_.size() && !pages_[line / kPageLines].empty();
  }

 private:
  void AddPage(uint64_t page) {
    if (page >= pages_.size()) pages_.resize(page + 1);
    pages_[page].resize(kPageLines);
  }

  std::vector<std::vector<T>> pages_;
};

// Fully associative and write-back. The line that came first leaves first.
class L2Cache {
 public:
  explicit L2Cache(uint64_t bytes = 0) : capacity_(bytes / kLineBytes) {}

  // Masks have a bit for each sector of a line.
  static uint32_t CountSectors(uint32_t mask) { return 0x4332'3221'3221'2110 >> mask * 4 & 7; }
  uint32_t Held(uint64_t line) { return lines_[line].held; }

  // Gives the bytes that had to be written back to make room.
  uint64_t Fill(uint64_t line, uint32_t sectors, bool dirty) {
    Line& entry = lines_[line];
    entry.held |= sectors;
    if (dirty) entry.dirty |= sectors;
    if (entry.resident != 0) return 0;
    entry.resident = 1;
    order_.push_back(line);
    if (order_.size() <= capacity_) return 0;
    const Line evicted = std::exchange(lines_[order_.front()], {});
    order_.pop_front();
    return CountSectors(evicted.dirty) * kSectorBytes;
  }

  void Drop(uint64_t line, uint32_t sectors) {
    lines_[line].held &= ~sectors;
    lines_[line].dirty &= ~sectors;
  }
  void Drop(Range range) {
    const uint64_t end = range.address + range.bytes;
    for (uint64_t line = range.address / kLineBytes; line * kLineBytes < end; ++line) {
      if (lines_.Has(line)) {
        Drop(line, ~0U);
      } else {
        line |= LineTable<Line>::kPageLines - 1;
      }
    }
  }

  // Brings it to the state that the record's launch starts from.
  void Prepare(const Record& record, bool cold) {
    if (cold || record.first_of_process) *this = L2Cache(record.launch.chip->l2_bytes);
    for (const Range& range : record.replaced) Drop(range);
  }

 private:
  struct Line {
    uint16_t held : 4;
    uint16_t dirty : 4;
    uint16_t resident : 1;
  };

  uint64_t capacity_;
  LineTable<Line> lines_;
  std::deque<uint64_t> order_;
};

}  // namespace ascsim::timing
