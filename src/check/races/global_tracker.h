// Logs one task's use of GM, through copies and through its data cache.
#pragma once

#include <mutex>
#include <vector>

#include "check/polls/polls.h"
#include "check/races/global_log.h"
#include "machine/visibility/data_cache.h"

namespace ascsim {

// What the tasks of a launch hand in as they end.
struct LaunchTraffic {
  std::mutex mutex;
  std::vector<GlobalAccess> accesses;
  std::vector<RaceUnlessPolled> undecided;
  Polls polls;
};

class GlobalTracker {
 public:
  GlobalTracker(const Core& core, LaunchTraffic& traffic)
      : core_(core), traffic_(traffic), log_(core) {}

  void OnUncached(const Span& span, const View& view, const PipeAccess& work, bool clears);
  void OnFill(const CacheLine& line);
  // For a load or a store.
  void OnCached(const ScalarEvent& event);
  void OnWriteBack(const CacheLine& line, Work work);
  void OnLook(const Look& look) { polls_.OnLook(look); }
  void OnSignal() { log_.NoteTold(); }
  void End(bool completed);

 private:
  // The bytes of a cached line whose read is in the log already.
  struct Logged {
    uint64_t bytes;
    uint32_t phase;
  };

  void Log(const CacheLine& line, const Span& span, const PipeAccess& work,
           GlobalAccess::Kind kind);

  const Core& core_;
  LaunchTraffic& traffic_;
  GlobalLog log_;
  PollFinder polls_;
  std::vector<Logged> logged_;  // By fill, as a ring.
};

}  // namespace ascsim
