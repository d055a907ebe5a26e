// The one simulated device of a process. It wires machine, executor and observers together.
#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "check/report/reporter.h"
#include "host/options.h"
#include "machine/observer.h"
#include "machine/schedule/scheduler.h"
#include "support/fatal.h"

namespace ascsim {

class Device {
 public:
  // Never destroyed: programs call ACL from their own static destructors.
  static Device& Get();
  // Starts afresh with other options. For tests, which run many configurations in one process.
  void Configure(const Options& options);

  // Held by every host call, and so for the length of a launch.
  std::recursive_mutex& mutex() { return mutex_; }

  void DeclareTarget(const Chip& chip, bool by_name);
  // Fixed by its first use.
  const Chip& chip();
  GlobalMemory& memory() { return memory_; }
  Reporter& reporter() { return *reporter_; }

  // Throws std::bad_alloc.
  const Allocation& Allocate(uint64_t requested_bytes, uint64_t usable_bytes, bool on_device,
                             Site site);
  void Free(const Allocation& allocation, Site site);
  // Tells the observers of a host event, and does its copy or set.
  void Perform(const HostEvent& event, int set_value = 0);
  void Report(Finding finding);

  LaunchResult::Outcome Run(const KernelInfo& kernel, const KernelBody& body, uint32_t blocks,
                            uint32_t stream, Site site,
                            const std::vector<HostArgument>& host_arguments);

 private:
  Device();
  void StartObservers();
  static void OnExit(int status, void* device);

  std::recursive_mutex mutex_;
  Options options_;
  const Chip* declared_chip_ = nullptr;
  bool declared_by_name_ = false;
  const Chip* chip_ = nullptr;
  GlobalMemory memory_;
  std::unique_ptr<Reporter> reporter_;
  std::unique_ptr<Scheduler> scheduler_;
  std::vector<std::unique_ptr<Observer>> owned_observers_;
  std::vector<Observer*> observers_;
  bool forked_ = false;
};

}  // namespace ascsim
