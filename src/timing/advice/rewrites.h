// Changes that a programmer could make, applied to a recording so that the model can price them.
#pragma once

#include <optional>

#include "timing/record/recording.h"

namespace ascsim::timing {

struct Rewrite {
  RecordedLaunch launch;
  uint32_t line = 0;  // Where the change starts.
};

// Gives a second buffer to each copy that uses one buffer again and again, and makes every
// instruction wait for just what it needs. Nothing if there is no such copy.
std::optional<Rewrite> DoubleBuffer(const RecordedLaunch& launch);

// Deals the iterations of the kernel's main loop evenly to `cores` cores, with `factor` of them
// joined into one. Nothing if the recording shows no loop that allows it.
std::optional<Rewrite> Retile(const RecordedLaunch& launch, uint32_t cores, uint32_t factor);

}  // namespace ascsim::timing
