// The hardware's flags between cores. Each core has sixteen counters. A flag counts on a core once
// all the cores that its mode names have set it, and a wait takes one count.
#pragma once

#include <deque>
#include <map>
#include <utility>
#include <vector>

#include "ascsim/abi/cross_core.h"
#include "machine/finding.h"
#include "machine/schedule/channels.h"

namespace ascsim {

class CoreFlags {
 public:
  static constexpr int kCounters = 16;

  void Set(Core& core, int id, CoreFlagMode mode, Pipe pipe, Site site);
  void Wait(Core& core, int id, Site site);
  // For a launch whose tasks have all returned.
  void ReportLeftSet(std::vector<Finding>& findings) const;
  void Clear();

 private:
  class Counted;

  // One round of a flag: a set from each of `senders` cores.
  struct Round {
    Channel channel;
    uint32_t senders;
    int id;
    Site site;  // Of the latest set.
    Task task;
    Pipe pipe;
  };
  using CounterId = std::pair<Task, int>;

  void Count(Core& sender, Task receiver, const Round& round);

  std::map<Channel, Round> incomplete_;
  // A core takes from its own counters while others run, so only Set adds entries.
  std::map<CounterId, std::deque<Round>> counters_;
};

}  // namespace ascsim
