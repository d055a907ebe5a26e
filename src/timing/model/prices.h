// What each action costs under one set of parameters, apart from waiting and the memory system.
#pragma once

#include <vector>

#include "timing/model/parameters.h"
#include "timing/record/recording.h"

namespace ascsim::timing {

// All times are in cycles.
struct Price {
  Action::Kind kind;
  Unit unit;
  Guess guess;
  uint32_t flag = 0;    // Which of a core's flags it sets or waits for.
  uint32_t code = 0;    // Actions that come from the same machine code share this.
  double issue = 0;     // On the scalar unit,
  double fetch = 0;     // which takes this much more the first time that a core runs that code.
  double cycles = 0;    // On its own pipe. For scalar work, of each thing that is counted.
  double latency = 0;   // From then until its result can be used. The pipe goes on meanwhile.
  double per_byte = 0;  // What a copy costs its core's port to GM.
  double per_burst = 0;
};

// The flag through which `follower` follows a step of `unit`.
constexpr uint32_t WakeFlag(Unit unit, int follower) {
  return IndexOf(unit) * kUnitCount + follower;
}

struct PriceList {
  PriceList(const RecordedLaunch& launch, const Parameters& parameters);

  std::vector<Price> prices;  // Of each action.
  uint32_t flags = 0;
  uint32_t codes = 0;
};

}  // namespace ascsim::timing
