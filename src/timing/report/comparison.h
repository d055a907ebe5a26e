// Profiles, each beside the first.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "timing/report/summary.h"

namespace ascsim::timing {

struct NamedSummary {
  std::string name;
  Summary summary;
};

struct Comparison {
  std::string table;
  std::vector<std::string> failures;  // Why the later profiles do not pass.
};

// With `max_slowdown`, in percent, a profile fails if its total, a kernel or a launch is slower by
// more, or if it cannot be judged: it or the first has a fault, or they make other launches.
Comparison Compare(const std::vector<NamedSummary>& profiles, std::optional<double> max_slowdown);

}  // namespace ascsim::timing
