// What each action costs under one set of parameters, apart from waiting and the memory system.
#pragma once

#include <vector>

#include "timing/model/parameters.h"
#include "timing/record/recording.h"

namespace ascsim::timing {

// All times are in cycles.

// What a copy costs its core's port to GM.
struct PortPrice {
  double per_byte = 0;
  double per_burst = 0;
  double per_missed_line = 0;     // A core has only so many requests in flight.
  double per_shifted_sector = 0;  // Of a burst that reaches into one more than it needs.
};

struct Price {
  Action::Kind kind;
  Unit unit;
  Guess guess;
  uint32_t flag = 0;   // Which of a core's flags it sets or waits for.
  uint32_t code = 0;   // Actions that come from the same machine code share this.
  double issue = 0;    // On the scalar unit,
  double fetch = 0;    // which takes this much more the first time that a core runs that code.
  double cycles = 0;   // On its own pipe. For scalar work, of each thing that is counted.
  double latency = 0;  // From then until its result can be used. The pipe goes on meanwhile.
  PortPrice port{};
};

// The flag through which `follower` follows a step of `unit`.
constexpr uint32_t WakeFlag(Unit unit, int follower) {
  return IndexOf(unit) * kUnitCount + follower;
}

struct PriceList {
  PriceList(const RecordedLaunch& launch, const Parameters& parameters, bool has_run_before);

  std::vector<Price> prices;  // Of each action.
  uint32_t flags = 0;
  uint32_t codes = 0;
};

}  // namespace ascsim::timing
