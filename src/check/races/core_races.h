// Races between the tasks of a launch.
#pragma once

#include <vector>

#include "check/races/global_tracker.h"

namespace ascsim {

std::set<uint32_t> WrittenAllocations(const std::vector<GlobalAccess>& accesses);

// Replays the launch's GM accesses, which must be sorted by phase.
void FindCoreRaces(const Launch& launch, const LaunchTraffic& traffic,
                   std::vector<Finding>& findings);

}  // namespace ascsim
