#pragma once

#include <atomic>
#include <vector>

#include "machine/core_flags.h"
#include "machine/launch.h"
#include "machine/loaded_object.h"
#include "machine/schedule/channels.h"
#include "machine/schedule/core_status.h"
#include "machine/schedule/printout.h"
#include "machine/visibility/shared_visibility.h"

namespace ascsim {

// What the cores of a launch have in common, besides GM.
struct SharedState {
  void BeginLaunch(const Launch& launch);

  // These change only in Runner::InOrder, so a running core may read them.
  ChannelSignals signals;
  CoreFlags core_flags;
  SharedVisibility visibility;

  Printout printout;
  std::vector<CoreStatus> cores;
  std::atomic<bool> stopping{false};  // The watchdog wants the launch to end.
  LoadedObject kernel_code;           // Known once the launch is stopping.
};

}  // namespace ascsim
