#include "machine/event_flags.h"

#include <fmt/core.h>

#include "machine/core.h"

namespace ascsim {

std::string EventName(Route route) {
  return fmt::format("{}_{}", NameOf(route.from), NameOf(route.to));
}

[[gnu::noinline]] void EventFlags::CheckSet(Route route, int id, Site site) const {
  if (flags_[route.Index()][id].raised != 0) ReportSetTwice(route, id, site);
  if (id >= kFirstSystemId) WarnOfSystemId(route, id, site);
}

void EventFlags::EndTask(bool completed) {
  ReleaseAll();
  for (int index = 0; raised_ != 0 && index < kRouteCount; ++index) {
    const Route route = Route::At(index);
    for (int id = 0; id < kMaxEventIds; ++id) {
      if (flags_[index][id].raised != 0 && completed && core_.checking()) ReportLeftSet(route, id);
      raised_ -= std::exchange(flags_[index][id].raised, 0);
    }
  }
}

void EventFlags::AddTo(StateHash& hash) const {
  for (int index = 0; index < kRouteCount; ++index) {
    hash.Add(free_[index]);
    for (const Flag& flag : flags_[index]) hash.Add(flag.raised);
  }
}

void EventFlags::WarnOfSystemId(Route route, int id, Site site) const {
  const bool handed_out = (free_[route.Index()] >> id & 1) == 0 || LowestFreeId(route) == id;
  if (handed_out || !core_.auto_sync()) return;
  core_.Report(Rule::kBadParameter, site, kNoSite, [&](Finding& finding) {
    finding.severity = Severity::kWarning;
    finding.message = fmt::format("event id {} is kept for the compiler's own flags", id);
    finding.fix = "use an id from 0 to 5, or take one from AllocEventID";
    finding.places = {core_.Here(site, route.from, "sets it")};
  });
}

void EventFlags::ReportSetTwice(Route route, int id, Site site) const {
  const Flag& flag = flags_[route.Index()][id];
  core_.Report(Rule::kEventMismatch, site, flag.changed_at, [&](Finding& finding) {
    finding.message =
        fmt::format("flag {} {} is set twice with no wait between", EventName(route), id);
    finding.fix = flag.from_queue
                      ? "a queue holds this id: take ids from FetchEventID or AllocEventID"
                      : "wait for the first set, or use another id; note that "
                        "FetchEventID gives the same id until it is reserved";
    finding.places = {core_.Here(site, route.from, "sets it again"),
                      core_.Here(flag.changed_at, route.from, "sets it")};
  });
}

void EventFlags::ReportLeftSet(Route route, int id) const {
  const Site site = flags_[route.Index()][id].changed_at;
  core_.Report(Rule::kEventMismatch, site, kNoSite, [&](Finding& finding) {
    finding.message =
        fmt::format("flag {} {} is still set when the kernel ends, and would disturb the next one",
                    EventName(route), id);
    finding.fix =
        fmt::format("add WaitFlag<HardEvent::{}>({}) after the last set", EventName(route), id);
    finding.places = {core_.Here(site, route.from, "sets it")};
  });
}

void EventFlags::FailWait(Route route, int id, bool from_queue, Site site) const {
  const std::string name = EventName(route);
  if (from_queue) {
    throw Fault{
        {Rule::kDeadlock,
         fmt::format("a queue waits forever: a WaitFlag has taken its flag {} {}", name, id),
         "give that WaitFlag a SetFlag of its own, with an id from FetchEventID",
         {core_.Here(site, route.to, "waits"),
          core_.Here(flags_[route.Index()][id].changed_at, route.to, "takes the flag")}}};
  }
  throw Fault{
      {Rule::kDeadlock,
       fmt::format("the wait for flag {} {} never ends: nothing has set it", name, id),
       fmt::format("add SetFlag<HardEvent::{}>({}) before it; a loop that waits first needs "
                   "a set ahead of the loop",
                   name, id),
       {core_.Here(site, route.to, "waits")}}};
}

}  // namespace ascsim
