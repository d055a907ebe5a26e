// A whole recording, played through the model. What is kept of it is bounded, however long it is.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "timing/record/finding_log.h"
#include "timing/run/choice.h"
#include "timing/run/figures.h"

namespace ascsim::timing {

struct ListedLaunch {
  uint64_t number = 0;  // From 1.
  double begin_us = 0;  // The sum of the times of the launches before it.
  Figures figures;
  bool has_error = false;
  bool chosen = false;
  std::vector<size_t> findings;  // Indexes into the profile's.
  // Both are indexes into the profile's launches. `like` is the first that does the same work, if
  // this is at least the third. `twin` is the first that also takes the same time.
  std::optional<size_t> like;
  std::optional<size_t> twin;
  uint64_t later_twins = 0;
  // Its lines and cores, if there was room for them.
  std::shared_ptr<LaunchProfile> profile;

  bool Failed() const { return !figures.completed || has_error; }
  // Whether it has advice and a timeline.
  bool Detailed() const { return profile && profile->timeline; }
};

// Sums over launches, listed or not.
struct Totals {
  uint64_t launches = 0;
  uint64_t failed = 0;
  double task_us = 0;
  double least_us = 0;
  double most_us = 0;
  uint64_t stored_bytes = 0;
  std::array<double, kUnitCount> busy_us{};
  double unmeasured_us = 0;  // What rests on costs that no measurement backs.
  std::string bottleneck;    // Of the slowest.

  void Add(const ListedLaunch& launch);
  // A sentence if much of the time is unmeasured, and otherwise nothing.
  std::string UnmeasuredNote() const;
};

struct ProfileOptions {
  std::string parameters_file;
  const Chip* chip = nullptr;  // What to name if nothing was launched.
  double clock_mhz = 0;        // 0 for the chip's own.
  bool cold_l2 = false;
  Choice choice{};
};

struct Profile {
  const Chip* chip = nullptr;  // Of the first launch.
  Parameters parameters;
  bool cold_l2 = false;
  int exit_code = 0;  // The program's, if that is known.
  int signal = 0;     // That ended it, if one did.
  Totals all;
  std::optional<Totals> chosen;                         // If the user made a choice.
  std::vector<std::pair<std::string, Totals>> kernels;  // In order of their first launches.
  // In order. Those that come too late to be listed are left out, unless they are detailed.
  std::vector<ListedLaunch> launches;
  std::vector<BriefFinding> findings;  // One for each rule, kernel and line.

  // The sentence that every report carries.
  std::string Disclaimer() const;
};

// So many of the slowest launches are always detailed, not counting their twins.
inline constexpr size_t kSlowestDetailed = 5;
// So many of the chosen launches are. If there are more, it is the slowest of them.
inline constexpr size_t kChosenDetailed = 24;

Profile Predict(const std::string& recording, const ProfileOptions& options);

}  // namespace ascsim::timing
