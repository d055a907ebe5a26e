#pragma once

#include "check/unwritten/global_taint.h"

namespace ascsim {

// Follows unwritten data through a HostEvent::Kind::kWork.
void FollowHostWork(const HostEvent& event, GlobalTaint& taint);

}  // namespace ascsim
