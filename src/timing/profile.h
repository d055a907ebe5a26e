// A recording, played through the model and boiled down to what the reports show.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "timing/advice/advice.h"
#include "timing/model/stall.h"

namespace ascsim::timing {

// Times are in microseconds, averaged over cores.
struct LineCost {
  uint32_t line;
  Unit unit;         // Of its costliest action,
  const char* what;  // and that action's name.
  uint64_t calls;
  double busy_us;
  double waiting_us;
};

// One unit's place under the roofline.
struct Arithmetic {
  uint64_t operations = 0;     // For V, the elements that it works on. For M, 2 for each product.
  double limit_gop_per_s = 0;  // Of the whole chip, at the types used. 0 without operations.
};

struct LaunchProfile {
  RecordedLaunch launch;  // Without its steps.
  std::string directory;
  Parameters parameters;
  Outcome outcome;
  std::vector<LineCost> lines;  // Costliest first.
  std::vector<Advice> advice;
  std::optional<Timeline> timeline;
  size_t repetition = 0;  // How many launches of the same kernel and size came before.
  size_t first_alike = 0;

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
  double GbPerSecond(uint64_t bytes) const { return static_cast<double>(bytes) / TaskUs() / 1000; }
  uint64_t GmBytes() const { return outcome.traffic.loaded_bytes + outcome.traffic.stored_bytes; }
  uint64_t HbmBytes() const {
    return outcome.traffic.missed_bytes + outcome.traffic.hbm_written_bytes;
  }
  double L2HitRate() const;
  // "hbm", "l2", "launch", "scalar", "vector", "mte2", "mte3", "mte1", "cube", "fixpipe" or
  // "waiting", and a sentence.
  std::pair<const char*, std::string> Bottleneck() const;
};

struct ProfileOptions {
  std::string parameters_file;
  const Chip* chip = nullptr;  // What to name if nothing was launched.
  double clock_mhz = 0;        // 0 for the chip's own.
  bool cold_l2 = false;
};

struct Profile {
  const Chip* chip;  // Of the first launch.
  Parameters parameters;
  bool cold_l2;
  std::vector<LaunchProfile> launches;

  // The sentence that every report carries.
  std::string Disclaimer() const;
};

// Launches beyond this many alike get figures, but no advice and no timeline.
inline constexpr size_t kDetailedRepetitions = 2;

Profile Predict(const std::string& recording, const ProfileOptions& options);

}  // namespace ascsim::timing
