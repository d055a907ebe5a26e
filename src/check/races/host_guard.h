// Catches the host's own loads and stores in aclrtMallocHost memory that an asynchronous copy is
// still using, by protecting those pages until the host has waited.
#pragma once

#include <functional>
#include <mutex>

#include "check/races/host_races.h"
#include "machine/schedule/traps.h"

namespace ascsim {

class HostGuard {
 public:
  HostGuard(const GlobalMemory& memory, std::function<void(Finding)> report);
  ~HostGuard();

  // Only pages that the copy covers whole are guarded.
  void Guard(const Allocation& allocation, Address begin, Address end, const HostRaces::Work& copy,
             bool writes);
  // Lets the runtime at the range, until Restore.
  void Suspend(Address begin, Address end);
  void Restore(Address begin, Address end);
  void Forget(const Allocation& allocation);
  void LiftCompleted(const HostRaces& races);

 private:
  struct Copy {
    HostRaces::Work work;
    bool writes;
  };

  using Copies = std::vector<Copy>;  // The last in each direction on each stream.

  static int ProtectionFor(const Copies& copies);
  bool OnTrap(const Trap& trap);

  const GlobalMemory& memory_;
  std::function<void(Finding)> report_;
  std::mutex mutex_;  // A trap can come on any host thread.
  IntervalMap<Copies> guarded_;
};

}  // namespace ascsim
