// Races between the host and work that it has not waited for, and between streams.
#pragma once

#include <deque>
#include <map>
#include <unordered_map>
#include <vector>

#include "check/interval_map.h"
#include "machine/observer.h"

namespace ascsim {

class HostRaces {
 public:
  // A launch, or a copy or set. The host's own are on kNoStream.
  struct Work {
    uint32_t stream;
    uint64_t number;  // Within its stream.
    Site issued;
    const char* kernel;     // Null for a copy or set.
    bool computes = false;  // In the host's own code, rather than being a copy.
  };
  struct Access {
    Span span;
    Use use;
    Site site;
    Task task;
    Pipe pipe;
  };

  Work Issue(uint32_t stream, Site site, const char* kernel);
  void Touch(const Work& work, const Allocation& allocation, const Access& access,
             std::vector<Finding>& findings);
  void CheckFree(const Allocation& allocation, Site site, std::vector<Finding>& findings);
  void Forget(const Allocation& allocation);
  // For the events that only order work.
  void Synchronize(const HostEvent& event);
  bool IsComplete(const Work& work) const { return Knows(host_, work); }

 private:
  using Clock = std::map<uint32_t, uint64_t>;  // By stream: its work that is known to be complete.

  struct Pending {
    Work work;
    Access access;
  };
  // One stream's unfinished use of one allocation. Mostly the host waits before anyone asks, so
  // accesses are only listed until then.
  struct Usage {
    std::deque<Pending> listed;
    IntervalMap<Pending> reads;
    IntervalMap<Pending> writes;
    IntervalMap<Pending> atomics;

    void Index();
  };
  struct Stream {
    uint64_t issued = 0;
    Clock known;
    std::unordered_map<uint32_t, Usage> usages;
  };

  static bool Knows(const Clock& clock, const Work& work);
  static void Join(Clock& into, const Clock& other);
  Clock ClockAfter(uint32_t stream);
  void HostLearns(const Clock& clock);
  void Check(const Work& work, const Allocation& allocation, const Access& access, const char* verb,
             std::vector<Finding>& findings);

  Clock host_;
  std::map<uint32_t, Stream> streams_;  // Those with work that the host has not waited for.
  std::unordered_map<uint32_t, Clock> events_;
  uint64_t issued_ = 0;
};

}  // namespace ascsim
