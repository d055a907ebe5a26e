#pragma once

#include <string>
#include <vector>

#include "timing/run/shortlist.h"

namespace ascsim::timing {

// Replays the launches again, and gives each its advice and its timeline.
void AddDetails(const std::string& recording, bool cold_l2, const std::vector<Candidate>& launches);

}  // namespace ascsim::timing
