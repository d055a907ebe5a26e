// The words for a launch that does not end.
#pragma once

#include <string>
#include <vector>

#include "machine/core.h"
#include "machine/schedule/watchdog.h"

namespace ascsim {

struct Whereabouts {
  Task task;
  Site site;
  std::string note;
};

// For paused cores, each of which waits for good or has been proved to go round in a circle.
Finding ExplainDeadlock(const Launch& launch, const std::vector<Core*>& cores);
Finding ExplainStop(const Launch& launch, const std::vector<Whereabouts>& cores, const Stop& stop);
std::string DescribeLongLaunch(const Launch& launch, const std::vector<Whereabouts>& cores,
                               double seconds, double limit);

}  // namespace ascsim
