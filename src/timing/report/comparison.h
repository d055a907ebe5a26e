// Two profiles, side by side.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "timing/report/summary.h"

namespace ascsim::timing {

struct Comparison {
  std::string table;
  std::vector<std::string> failures;  // Why `after` does not pass.
};

// With `max_slowdown`, in percent, `after` fails if the total or any kernel is slower by more, or
// if the profiles give nothing to judge by.
Comparison Compare(const Summary& before, const Summary& after, std::optional<double> max_slowdown);

}  // namespace ascsim::timing
