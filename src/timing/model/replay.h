// The event model: plays a recorded launch on cores whose pipes run in order, side by side.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "timing/model/memory_system.h"
#include "timing/model/timeline.h"

namespace ascsim::timing {

// All times are in cycles.
struct CoreTimes {
  CoreKind kind = CoreKind::kVector;
  double begin = 0;
  double end = 0;
  std::array<double, kUnitCount> busy{};
  std::array<uint64_t, kUnitCount> bytes{};
};

// Summed over cores.
struct ActionTimes {
  uint64_t calls = 0;
  double busy = 0;
  double scalar_busy = 0;  // The part of that on S, which issues the other pipes' work too.
  double waiting = 0;
  double holding_up = 0;       // The part of `waiting` after which its core still has work to do,
  uint32_t cause = kNoAction;  // and what most of that was for.
  uint64_t straddled_bytes = 0;
};

struct Outcome {
  double cycles = 0;
  double unmeasured_cycles = 0;  // Of `cycles`, those that no published measurement backs.
  std::array<double, kGuessCount> guesses{};  // Such cycles of all cores, by what is guessed.
  bool stuck = false;                         // A core waits for something that never comes.
  uint64_t slices = 0;                        // How many a complete timeline would hold, at most.
  std::vector<CoreTimes> cores;
  std::vector<ActionTimes> actions;
  Traffic traffic;

  // Over the cores that have the pipe, or only those of one kind. 0 if there are none.
  double MeanBusy(Unit unit, std::optional<CoreKind> kind = std::nullopt) const;
};

struct ReplayOptions {
  bool aligned = false;  // See MemorySystem.
  Timeline* timeline = nullptr;
  // Faster, but leaves out the outcome's `slices`, `actions`, and the cores' `busy`.
  bool totals_only = false;
  // For each allocation, whether copies from it bypass L2 although they did not ask to.
  const std::vector<bool>* bypassed = nullptr;
};

// From the launch until its blocks begin to start, one after another.
double StartCycles(const RecordedLaunch& launch, const Parameters& parameters);

// `l2` is left as the launch leaves it.
Outcome Replay(const RecordedLaunch& launch, const Parameters& parameters, L2Cache& l2,
               const ReplayOptions& options = {});

}  // namespace ascsim::timing
