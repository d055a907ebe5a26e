// What would make a launch faster. Each gain comes from replaying the launch with that change.
#pragma once

#include <future>
#include <string>
#include <vector>

#include "timing/model/replay.h"

namespace ascsim::timing {

struct Advice {
  const char* rule;
  std::string message;
  std::string fix;
  uint32_t line;  // Index into the launch's lines.
  double cycles;  // With the change made.
};

// Whether further replays of a launch should run side by side.
std::launch PolicyFor(const RecordedLaunch& launch);

// `l2` is as the launch found it. The largest gain comes first.
std::vector<Advice> Advise(const RecordedLaunch& launch, const Parameters& parameters,
                           const L2Cache& l2, const Outcome& outcome);

}  // namespace ascsim::timing
