#pragma once

#include <string>
#include <vector>

#include "timing/run/shortlist.h"

namespace ascsim::timing {

// A run's only launch is sure to get details, so one replay gives its outcome and its timeline.
void ReplayOnlyLaunch(LaunchProfile& profile, const L2Cache& l2);

// Replays the launches again, and gives each its advice and its timeline, unless it has them.
void AddDetails(const std::string& recording, bool cold_l2, const std::vector<Candidate>& launches);

}  // namespace ascsim::timing
