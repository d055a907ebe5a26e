#include "host/device.h"

#include <fmt/core.h>
#include <pthread.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "check/checker.h"
#include "check/numbers/nan_tracer.h"
#include "engine/engine.h"
#include "host/acl/host_memory.h"
#include "host/context.h"

namespace ascsim {

Device& Device::Get() {
  static Device& device = *new Device;
  return device;
}

Device::Device() {
  Reset({});
  reporter_.JoinAncestors();
  HandleForks();
}

// A fork waits for another thread's launch, so that the child gets a device at rest. A kernel that
// forks cannot wait for its own launch, and its child can only run another program.
void Device::HandleForks() {
  pthread_atfork(
      [] {
        if (Core::Current() != nullptr) return;
        Get().mutex_.lock();
        Get().reporter_.PrepareFork();
      },
      [] {
        if (Core::Current() == nullptr) Get().mutex_.unlock();
      },
      [] {
        Device& device = Get();
        device.reporter_.BecomeChild();
        if (device.scheduler_) device.scheduler_->ForgetThreads();
        device.mutex_.ForgetWaiters();
        if (Core::Current() == nullptr) device.mutex_.unlock();
      });
}

void Device::Configure(const Options& options) {
  if (options.report != options_.report) reporter_.SaveTo(options.report);
  reporter_.Configure(options.policy, options.print, options.exit);
  const Options earlier = std::exchange(options_, options);
  options_.limits.heap_bytes = [] { return acl::HostMemoryLimit() / 2; };
  if (options.chip != earlier.chip && chip_ != nullptr) chip_ = options.chip;
  if (options.chip != earlier.chip || options.threads != earlier.threads) scheduler_.reset();
  if (options.recording != earlier.recording) recorder_ = MakeRecorder(options.recording);
  if (options.coarse_math != earlier.coarse_math) UseEstimates(options.coarse_math);
  nan_tracer_ = options.trace_nan ? MakeNanTracer() : nullptr;
  if (options.fast) {
    checker_.reset();
  } else if (!checker_) {
    checker_ = MakeChecker(memory_, [this](Finding finding) {
      const std::lock_guard lock(mutex_);
      Report(std::move(finding));
    });
  }
  ListObservers();
}

void Device::Reset(const Options& options) {
  chip_ = nullptr;
  checker_.reset();
  scheduler_.reset();
  reporter_ = {};
  options_.report.clear();
  Configure(options);
}

std::unique_ptr<timing::RunObserver> Device::MakeRecorder(const std::string& folder) {
  if (folder.empty()) return nullptr;
  return timing::MakeRecorder(folder, memory_,
                              [this](const std::string& why) { Fail(why, EXIT_FAILURE); });
}

void Device::Record(const std::string& folder) {
  own_recorder_ = MakeRecorder(folder);
  ListObservers();
}

void Device::ListObservers() {
  observers_.clear();
  for (Observer* observer : std::initializer_list<Observer*>{
           checker_.get(), nan_tracer_.get(), recorder_.get(), own_recorder_.get()}) {
    if (observer != nullptr) observers_.push_back(observer);
  }
}

int Device::Finish() { return reporter_.Finish() && options_.exit ? kFindingsExitCode : 0; }

void Device::Fail(const std::string& message, int exit_code, Site site) {
  if (options_.exit) ExitWithError(message, exit_code);
  Report({Rule::kBadParameter, message, "", {Place::OnHost(site, "")}});
}

void Device::DeclareTarget(const Chip& chip, bool by_name) {
  if (declared_chip_ != nullptr && (declared_by_name_ || !by_name)) return;
  declared_chip_ = &chip;
  declared_by_name_ = by_name;
}

const Chip& Device::chip() {
  if (chip_ != nullptr) return *chip_;
  chip_ = declared_chip_ != nullptr ? declared_chip_ : &AllChips().front();
  if (options_.chip != nullptr) {
    if (declared_chip_ != nullptr && options_.chip->arch() != chip_->arch() && options_.exit) {
      ExitWithError(fmt::format("ASCSIM_SOC names {} ({}), but the program was compiled for {}",
                                options_.chip->name, options_.chip->ArchName(), chip_->ArchName()),
                    kUsageExitCode);
    }
    chip_ = options_.chip;
  }
  return *chip_;
}

const Allocation& Device::Allocate(uint64_t requested_bytes, uint64_t usable_bytes, bool on_device,
                                   Site site) {
  if (on_device && usable_bytes > chip().gm_bytes - memory_.device_bytes_in_use())
    throw std::bad_alloc();
  const Allocation& allocation = memory_.Allocate(requested_bytes, usable_bytes, on_device, site);
  Perform({HostEvent::Kind::kAllocate, site, kNoStream, 0, &allocation});
  return allocation;
}

bool Device::Adopt(Address begin, uint64_t bytes) {
  const Allocation* allocation = memory_.Adopt(begin, bytes, kNoSite);
  if (allocation != nullptr)
    Perform({HostEvent::Kind::kAllocate, kNoSite, kNoStream, 0, allocation});
  return allocation != nullptr;
}

void Device::Free(const Allocation& allocation, Site site, uint32_t after) {
  Perform({HostEvent::Kind::kFree, site, after, 0, &allocation});
  memory_.Free(allocation, site);
}

void Device::Perform(HostEvent event, int set_value) {
  event.site = Lasting(event.site);
  chip();
  std::vector<Finding> findings;
  for (Observer* observer : observers_) observer->OnHost(event, findings);
  if (event.kind == HostEvent::Kind::kCopy)
    std::memmove(Pointer(event.dst), Pointer(event.src), event.bytes);
  if (event.kind == HostEvent::Kind::kSet) std::memset(Pointer(event.dst), set_value, event.bytes);
  for (Observer* observer : observers_) observer->AfterHost(event);
  if (!findings.empty()) Publish(std::move(findings), false);
}

void Device::Report(Finding finding) { Publish({std::move(finding)}, false); }

void Device::Publish(std::vector<Finding> findings, bool of_last_launch) {
  reporter_.Add(findings);
  for (timing::RunObserver* recorder : {recorder_.get(), own_recorder_.get()}) {
    for (Finding& finding : findings) {
      if (recorder != nullptr && options_.policy.Apply(finding))
        recorder->Note(finding, of_last_launch);
    }
  }
}

LaunchResult::Outcome Device::Run(const KernelInfo& kernel, const KernelBody& body, uint32_t blocks,
                                  uint32_t stream, Site site,
                                  const std::vector<HostArgument>& host_arguments) {
  if (kernel.arch != chip().arch()) {
    Fail(fmt::format("kernel {} was compiled for dav-{}, but the chip is {} ({})", kernel.name,
                     static_cast<int>(kernel.arch), chip_->name, chip_->ArchName()),
         kUsageExitCode, site);
    return LaunchResult::Outcome::kFaulted;
  }
  if (!scheduler_) {
    scheduler_ = std::make_unique<Scheduler>(options_.ThreadCount(),
                                             [this] { return std::make_unique<Engine>(*chip_); });
  }
  // Observers remember who touched memory, even after the kernel's library has been unloaded.
  KernelInfo lasting = kernel;
  lasting.name = Lasting(kernel.name);
  site = Lasting(site);
  const Launch launch{lasting,        body, *chip_, memory_, observers_,
                      host_arguments, site, blocks, stream,  !options_.fast};
  for (Observer* observer : observers_) observer->BeginLaunch(launch);
  LaunchResult result = scheduler_->Run(launch, options_.limits);
  try {
    for (Observer* observer : observers_) observer->EndLaunch(launch, result.findings);
  } catch (const std::bad_alloc&) {
    result.outcome = LaunchResult::Outcome::kOutOfMemory;
  }
  for (Finding& finding : result.findings) AddContext(launch, options_.call_stacks, finding);
  if (!result.findings.empty()) Publish(std::move(result.findings), true);
  if (result.outcome == LaunchResult::Outcome::kOutOfMemory)
    Fail(fmt::format("the host has not enough memory to run kernel {}", kernel.name), EXIT_FAILURE,
         site);
  if (result.exit_status) {
    // The kernel's call is half done, and has destroyed its thread's variables.
    const int code = Finish();
    std::fflush(nullptr);
    _exit((*result.exit_status & 0xFF) != 0 ? *result.exit_status : code);
  }
  if (result.signal != 0) {
    std::fflush(nullptr);
    kill(getpid(), result.signal);
  }
  return result.outcome;
}

}  // namespace ascsim
