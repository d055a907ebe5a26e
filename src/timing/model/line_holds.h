// Which core has each line of GM to itself, and until when.
#pragma once

#include <array>
#include <vector>

#include "timing/model/stripes.h"

namespace ascsim::timing {

class LineHolds {
 public:
  // Gives the core the lines that the bytes reach into. For each group of lines that are held
  // alike, hold_until(lines, until, by_another_core) says how long it will keep them.
  template <typename HoldUntil>
  [[gnu::always_inline]] void Take(uint64_t address, uint64_t bytes, uint32_t core,
                                   HoldUntil hold_until) {
    const auto take = [&](Hold& hold, uint32_t lines) {
      hold = hold_until(lines, hold >> kCoreBits, (hold & kCoreMask) != core) << kCoreBits | core;
    };
    ForEachStripe(address, bytes, [&](uint64_t index, Sectors sectors) {
      Hold& whole = stripes_[index];
      if ((whole & kIsSplit) == 0) {
        if (sectors == kAllSectors) return take(whole, kStripeLines);
        split_.emplace_back().fill(whole);
        whole = kIsSplit | (split_.size() - 1);
      }
      auto& lines = split_[whole & ~kIsSplit];
      for (Sectors left = LinesOf(sectors); left != 0; left &= left - 1)
        take(lines[__builtin_ctzll(left) * kSectorBytes / kLineBytes], 1);
    });
  }

 private:
  // A cycle above a core's index. Long copies take whole stripes, and need one for each. A stripe
  // that has been taken in part has an index into `split_` instead.
  using Hold = uint64_t;
  static constexpr int kCoreBits = 8;
  static constexpr Hold kCoreMask = (1 << kCoreBits) - 1;
  static constexpr Hold kIsSplit = Hold{1} << 63;

  StripeTable<Hold> stripes_;
  std::vector<std::array<Hold, kStripeLines>> split_;
};

}  // namespace ascsim::timing
