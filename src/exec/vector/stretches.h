#pragma once

#include <algorithm>
#include <cstdint>

#include "machine/lanes.h"

namespace ascsim {

// Calls visit(repeat, first_lane, lanes) for each run of active lanes, cut at multiples of `unit`.
// It suits operations that need a lane's number as well as its address.
template <typename Visit>
void ForEachStretch(const Lanes& lanes, uint32_t unit, Visit visit) {
  for (uint64_t repeat = 0, repeats = RepeatsOf(lanes); repeat < repeats; ++repeat) {
    ForEachLaneRun(lanes, repeat, [&](uint32_t first, uint32_t length) {
      for (uint32_t lane = first; lane < first + length;) {
        const uint32_t end = std::min(first + length, (lane / unit + 1) * unit);
        visit(repeat, lane, end - lane);
        lane = end;
      }
    });
  }
}

}  // namespace ascsim
