// The event model: plays a recorded launch on cores whose pipes run in order, side by side.
#pragma once

#include <array>
#include <vector>

#include "timing/model/memory_system.h"
#include "timing/model/timeline.h"

namespace ascsim::timing {

// All times are in cycles.
struct CoreTimes {
  double begin = 0;
  double end = 0;
  std::array<double, kUnitCount> busy{};
  std::array<uint64_t, kUnitCount> bytes{};
};

// Summed over cores.
struct ActionTimes {
  uint64_t calls = 0;
  double busy = 0;
  double waiting = 0;
  uint64_t straddled_bytes = 0;
};

struct Outcome {
  double cycles = 0;
  uint64_t slices = 0;  // How many a complete timeline would hold, at most.
  std::vector<CoreTimes> cores;
  std::vector<ActionTimes> actions;
  Traffic traffic;

  double MeanBusy(Unit unit) const;
};

struct ReplayOptions {
  bool aligned = false;  // See MemorySystem.
  Timeline* timeline = nullptr;
};

// `l2` is left as the launch leaves it.
Outcome Replay(const RecordedLaunch& launch, const Parameters& parameters, L2Cache& l2,
               const ReplayOptions& options = {});

}  // namespace ascsim::timing
