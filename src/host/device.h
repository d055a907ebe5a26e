// The one simulated device of a process. It wires machine, executor and observers together.
#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "check/report/reporter.h"
#include "host/host_lock.h"
#include "host/options.h"
#include "machine/observer.h"
#include "machine/schedule/scheduler.h"
#include "support/fatal.h"
#include "timing/record/recorder.h"

namespace ascsim {

class Device {
 public:
  // Never destroyed: programs call ACL from their own static destructors.
  static Device& Get();

  const Options& options() const { return options_; }
  // Memory and findings stay. Throws std::runtime_error if the report file cannot be written.
  void Configure(const Options& options);
  // Also forgets all that observers know. For tests, which run many programs in one process.
  void Reset(const Options& options);
  // Records launches in the folder, besides any that the options name. Empty to stop.
  void Record(const std::string& folder);
  // As ascsim_finish.
  int Finish();

  // Held by every host call, and so for the length of a launch.
  HostLock& mutex() { return mutex_; }

  void DeclareTarget(const Chip& chip, bool by_name);
  // Fixed by its first use, until the options name another.
  const Chip& chip();
  bool observed() const { return !observers_.empty(); }
  GlobalMemory& memory() { return memory_; }
  Reporter& reporter() { return reporter_; }

  // Throws std::bad_alloc.
  const Allocation& Allocate(uint64_t requested_bytes, uint64_t usable_bytes, bool on_device,
                             Site site);
  // False if some of the range belongs to an allocation.
  bool Adopt(Address begin, uint64_t bytes);
  // With kAllStreams, the free follows their work so far, and so races with none of it.
  void Free(const Allocation& allocation, Site site, uint32_t after = kNoStream);
  // Tells the observers of a host event, and does its copy or set.
  void Perform(HostEvent event, int set_value = 0);
  void Report(Finding finding);

  LaunchResult::Outcome Run(const KernelInfo& kernel, const KernelBody& body, uint32_t blocks,
                            uint32_t stream, Site site,
                            const std::vector<HostArgument>& host_arguments);

 private:
  Device();
  static void HandleForks();
  std::unique_ptr<timing::RunObserver> MakeRecorder(const std::string& folder);
  void ListObservers();
  void Publish(std::vector<Finding> findings, bool of_last_launch);
  // For what a program cannot go on from. Ends the process, or else is an error finding.
  void Fail(const std::string& message, int exit_code, Site site = kNoSite);

  HostLock mutex_;
  Options options_;
  const Chip* declared_chip_ = nullptr;
  bool declared_by_name_ = false;
  const Chip* chip_ = nullptr;
  GlobalMemory memory_;
  Reporter reporter_;
  std::unique_ptr<Scheduler> scheduler_;
  std::unique_ptr<Observer> checker_;
  std::unique_ptr<Observer> nan_tracer_;
  std::unique_ptr<timing::RunObserver> recorder_;      // For the options' folder,
  std::unique_ptr<timing::RunObserver> own_recorder_;  // and for that of Record.
  std::vector<Observer*> observers_;
};

}  // namespace ascsim
