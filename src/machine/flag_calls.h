// Setting and waiting for a flag, which a checked kernel does a dozen times for each tile.
#pragma once

#include "machine/core.h"
#include "machine/visibility/visibility.h"

namespace ascsim {

[[gnu::always_inline]] inline void EventFlags::Set(Route route, int id, bool from_queue,
                                                   Site site) {
  if (!core_.parts().Has(route)) return;
  Flag& flag = flags_[route.Index()][id];
  if ((flag.raised != 0 || id >= kFirstSystemId) && core_.checking()) CheckSet(route, id, site);
  ++flag.raised;
  flag.from_queue = from_queue;
  flag.changed_at.file = site.file;
  flag.changed_at.line = site.line;
  ++raised_;
  if (core_.observed())
    core_.visibility().PassFlag(SyncEvent::Kind::kSet, route, id, from_queue, site);
}

[[gnu::always_inline]] inline void EventFlags::Wait(Route route, int id, bool from_queue,
                                                    Site site) {
  if (!core_.parts().Has(route)) return;
  Flag& flag = flags_[route.Index()][id];
  if (flag.raised == 0) FailWait(route, id, from_queue, site);
  if (--flag.raised == 0) flag.changed_at = site;
  --raised_;
  if (core_.observed())
    core_.visibility().PassFlag(SyncEvent::Kind::kWait, route, id, from_queue, site);
}

}  // namespace ascsim
