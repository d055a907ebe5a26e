// How the model divides GM, and a table with a value for each stripe of it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace ascsim::timing {

// GM is requested in lines, and moves in sectors. A stripe is a run of lines that lie in one part
// of L2. It has 64 sectors, so one word has a bit for each.
inline constexpr uint64_t kLineBytes = 512;
inline constexpr uint64_t kSectorBytes = 128;
inline constexpr uint64_t kStripeBytes = 64 * kSectorBytes;
inline constexpr uint64_t kStripeLines = kStripeBytes / kLineBytes;

using Sectors = uint64_t;
inline constexpr Sectors kAllSectors = ~Sectors{0};

// Baseline x86-64 has no instruction for this, and the compiler's builtin would be a call.
constexpr uint64_t Count(Sectors sectors) {
  sectors -= sectors >> 1 & 0x5555'5555'5555'5555;
  sectors = (sectors & 0x3333'3333'3333'3333) + (sectors >> 2 & 0x3333'3333'3333'3333);
  return ((sectors + (sectors >> 4)) & 0x0F0F'0F0F'0F0F'0F0F) * 0x0101'0101'0101'0101 >> 56;
}

// The first sector of each line that has any of these.
constexpr Sectors LinesOf(Sectors sectors) {
  sectors |= sectors >> 2;
  return (sectors | sectors >> 1) & 0x1111'1111'1111'1111;
}
// The inverse: all sectors of those lines.
constexpr Sectors SectorsOf(Sectors lines) { return lines * 0xF; }

// Calls visit(stripe, sectors) for each stripe that the bytes reach into. There must be some.
template <typename Visit>
[[gnu::always_inline]] inline void ForEachStripe(uint64_t address, uint64_t bytes, Visit visit) {
  const uint64_t last = address + bytes - 1;
  Sectors sectors = kAllSectors << address / kSectorBytes % 64;
  for (uint64_t stripe = address / kStripeBytes;; ++stripe, sectors = kAllSectors) {
    const bool is_last = stripe == last / kStripeBytes;
    visit(stripe, is_last ? sectors & kAllSectors >> (63 - last / kSectorBytes % 64) : sectors);
    if (is_last) return;
  }
}

// Values are zero at first, and take no memory until a neighbour is used.
template <typename T>
class StripeTable {
 public:
  static constexpr uint64_t kPageStripes = 128;

  T& operator[](uint64_t stripe) {
    if (!Has(stripe)) AddPage(stripe / kPageStripes);
    return pages_[stripe / kPageStripes][stripe % kPageStripes];
  }
  // False if the stripe's page is still all zero.
  bool Has(uint64_t stripe) const {
    return stripe / kPageStripes < pages_.size() && !pages_[stripe / kPageStripes].empty();
  }

 private:
  [[gnu::noinline]] void AddPage(uint64_t page) {
    if (page >= pages_.size()) pages_.resize(page + 1);
    pages_[page].resize(kPageStripes);
  }

  std::vector<std::vector<T>> pages_;
};

}  // namespace ascsim::timing
