// Finds what in one profile answers to what in another.
#pragma once

#include <string>
#include <vector>

#include "timing/report/summary.h"

namespace ascsim::timing {

struct KernelPair {
  struct Side {
    std::string name;
    Totals totals;  // With no launches, if this profile lacks the kernel.
    std::vector<const ListedLaunch*> launches;
  };

  Side before;
  Side after;
  std::vector<std::pair<const ListedLaunch*, const ListedLaunch*>> launches;

  bool InBoth() const { return before.totals.launches != 0 && after.totals.launches != 0; }
  // "add", or "add -> add_v2".
  std::string Name() const;
};

// The result points into both summaries.
std::vector<KernelPair> PairUp(const Summary& before, const Summary& after);

}  // namespace ascsim::timing
