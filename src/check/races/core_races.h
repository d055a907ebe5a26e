// Races between the tasks of a launch.
#pragma once

#include <vector>

#include "check/races/global_tracker.h"

namespace ascsim {

std::set<uint32_t> WrittenAllocations(const LaunchTraffic& traffic);

// Replays the launch's GM accesses, which must be sorted by phase.
void FindCoreRaces(const Launch& launch, const LaunchTraffic& traffic,
                   const std::vector<const GlobalAccess*>& accesses,
                   std::vector<Finding>& findings);

}  // namespace ascsim
