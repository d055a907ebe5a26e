// Where a launch's pipes wait longest, and what for.
#pragma once

#include <optional>
#include <string>

#include "timing/model/replay.h"

namespace ascsim::timing {

struct Stall {
  uint32_t line;  // Index into the launch's lines.
  Unit unit;
  double cycles;            // Averaged over the cores of its kind.
  std::string explanation;  // "V waits here for MTE2 to end DataCopy at add.asc:12"
};

// Nothing if no pipe waits for a twentieth of the launch. The waits at its end do not count.
std::optional<Stall> FindLongestStall(const RecordedLaunch& launch, const Outcome& outcome);

}  // namespace ascsim::timing
