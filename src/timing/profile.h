// A recording, played through the model and boiled down to what the reports show.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "timing/advice/advice.h"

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
  double BusyUs(Unit unit) const { return Us(outcome.MeanBusy(unit)); }
  double CoreUs() const;
  double GbPerSecond(uint64_t bytes) const { return static_cast<double>(bytes) / TaskUs() / 1000; }
  uint64_t GmBytes() const { return outcome.traffic.loaded_bytes + outcome.traffic.stored_bytes; }
  uint64_t HbmBytes() const {
    return outcome.traffic.missed_bytes + outcome.traffic.hbm_written_bytes;
  }
  double L2HitRate() const;
  // "hbm", "l2", "launch", "scalar", "vector", "mte2", "mte3" or "waiting", and a sentence.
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
