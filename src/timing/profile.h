// One launch, played through the model and boiled down to what the reports show.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "timing/advice/advice.h"
#include "timing/model/stall.h"

namespace ascsim::timing {

// Times are in microseconds, averaged over the cores of one kind.
struct PipeCost {
  Unit unit;
  double busy_us = 0;
  double waiting_us = 0;
};

struct LineCost {
  uint32_t line;
  CoreKind core;
  const char* what;  // The call that takes most of the busiest pipe's time.
  uint64_t calls;
  std::vector<PipeCost> pipes;  // The busiest, and then the others that work or wait here.

  const PipeCost& busiest() const { return pipes.front(); }
};

// One unit's place under the roofline.
struct Arithmetic {
  uint64_t operations = 0;     // For V, the elements that it works on. For M, 2 for each product.
  double limit_gop_per_s = 0;  // Of the whole chip, at the types used. 0 without operations.
};

// From this share on, reports say how much of a time rests on unmeasured costs.
inline constexpr double kMuchUnmeasured = 0.2;

struct LaunchProfile {
  RecordedLaunch launch;  // Without its steps.
  Provenance provenance;
  Parameters parameters;
  Outcome outcome;
  std::vector<LineCost> lines;  // Costliest first.
  std::vector<Advice> advice;
  std::optional<Timeline> timeline;

  double Us(double cycles) const { return cycles / parameters.clock_mhz; }
  double TaskUs() const { return Us(outcome.cycles); }
  // Averaged over the cores that have the pipe, or only those of one kind. 0 if there are none.
  double BusyUs(Unit unit, std::optional<CoreKind> kind = std::nullopt) const {
    return Us(outcome.MeanBusy(unit, kind));
  }
  double CoreUs(std::optional<CoreKind> kind = std::nullopt) const;
  // Of Unit::kVector or Unit::kCube.
  Arithmetic ArithmeticOf(Unit unit) const;
  // The share of the task's time that rests on costs which no published measurement backs.
  double UnmeasuredShare() const;
  // A sentence that says so and names the cost, or nothing if that share is small.
  std::string UnmeasuredNote() const;
  std::optional<Stall> LongestStall() const { return FindLongestStall(launch, outcome); }
  uint64_t GmBytes() const { return outcome.traffic.loaded_bytes + outcome.traffic.stored_bytes; }
  uint64_t HbmBytes() const {
    return outcome.traffic.missed_bytes + outcome.traffic.hbm_written_bytes;
  }
  double L2HitRate() const;
  // "hbm", "l2", "launch", "scalar", "vector", "mte2", "mte3", "mte1", "cube", "fixpipe" or
  // "waiting", and a sentence.
  std::pair<const char*, std::string> Bottleneck() const;
};

// Costliest first.
std::vector<LineCost> CostLines(const LaunchProfile& profile);

}  // namespace ascsim::timing
