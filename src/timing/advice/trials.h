// Each trial imagines one change to a launch, and gives advice if that change can be made.
#pragma once

#include <algorithm>
#include <numeric>
#include <optional>

#include "timing/advice/advice.h"

namespace ascsim::timing {

// Smaller gains are lost in the model's error.
inline constexpr double kWorthwhile = 1.03;

// A launch as it was replayed.
struct Subject {
  const RecordedLaunch& launch;
  const Parameters& parameters;
  const L2Cache& l2;  // As the launch found it.
  const Outcome& outcome;

  // A change that leaves a core stuck takes forever. The outcome has only totals.
  Outcome Try(const RecordedLaunch& changed, ReplayOptions options = {}) const;
  double Price(const RecordedLaunch& changed) const { return Try(changed).cycles; }
  bool Gains(double cycles) const { return cycles * kWorthwhile <= outcome.cycles; }

  struct Culprit {
    uint32_t line = 0;
    double total = 0;
  };
  // The line with the most of weigh(action, times), and the sum over all lines.
  template <typename Weigh>
  Culprit Blame(Weigh weigh) const {
    std::vector<double> weights(launch.lines.size());
    for (size_t i = 0; i < launch.actions.size(); ++i) {
      weights[launch.actions[i].line] +=
          static_cast<double>(weigh(launch.actions[i], outcome.actions[i]));
    }
    const auto heaviest = std::max_element(weights.begin(), weights.end()) - weights.begin();
    return {static_cast<uint32_t>(heaviest), std::accumulate(weights.begin(), weights.end(), 0.0)};
  }
};

using Trial = std::optional<Advice>(const Subject&);

// In copy_trials.cpp, for both kinds of core.
Trial TryOverlapping, TryAligning, TryBypassingL2;
// In vector_trials.cpp.
Trial TryLargerTiles, TryMoreCores, TryBalancing, TryVectorising;
// In bank_trial.cpp.
Trial TrySeparatingBanks;
// In cube_trials.cpp.
Trial TryLargerBaseTiles, TryLongerSteps, TryReuseInL1, TryMoreCubeCores;

}  // namespace ascsim::timing
