#include "host/device.h"

#include <fmt/core.h>
#include <pthread.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "check/checker.h"
#include "engine/engine.h"
#include "timing/record/recorder.h"

namespace ascsim {
namespace {

// At load time, so that the report exists and the exit code is watched whatever the program does.
[[maybe_unused]] const Device& loaded_device = Device::Get();

}  // namespace

Device& Device::Get() {
  static Device& device = *new Device;
  return device;
}

Device::Device() {
  try {
    Configure(Options::FromEnvironment());
  } catch (const std::exception& error) {
    ExitWithError(error.what(), kUsageExitCode);
  }
  on_exit(OnExit, this);
  pthread_atfork(nullptr, nullptr, [] {
    Get().forked_ = true;
    Get().scheduler_->ForgetThreads();
  });
}

void Device::OnExit(int status, void* device) {
  Device& self = *static_cast<Device*>(device);
  if (self.forked_) return;  // The report is the parent's.
  for (Observer* observer : self.observers_) observer->OnExit();
  if (self.reporter_->Finish() && (status & 0xFF) == 0) {
    std::fflush(nullptr);
    _exit(kFindingsExitCode);
  }
}

void Device::Configure(const Options& options) {
  options_ = options;
  chip_ = nullptr;
  observers_.clear();
  owned_observers_.clear();
  reporter_ = std::make_unique<Reporter>(options.policy, options.report);
  scheduler_ = std::make_unique<Scheduler>(
      options.threads, [this] { return std::make_unique<Engine>(chip_->BytesOf(Memory::kUb)); });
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
    if (declared_chip_ != nullptr && options_.chip->arch() != chip_->arch()) {
      ExitWithError(fmt::format("ASCSIM_SOC names {} ({}), but the program was compiled for {}",
                                options_.chip->name, options_.chip->ArchName(), chip_->ArchName()),
                    kUsageExitCode);
    }
    chip_ = options_.chip;
  }
  StartObservers();
  return *chip_;
}

void Device::StartObservers() {
  if (!options_.fast) {
    owned_observers_.push_back(MakeChecker(memory_, [this](Finding finding) {
      const std::lock_guard lock(mutex_);
      Report(std::move(finding));
    }));
  }
  if (!options_.recording.empty()) {
    owned_observers_.push_back(timing::MakeRecorder(
        options_.recording, [](const std::string& why) { ExitWithError(why, EXIT_FAILURE); }));
  }
  for (const auto& observer : owned_observers_) observers_.push_back(observer.get());
}

const Allocation& Device::Allocate(uint64_t requested_bytes, uint64_t usable_bytes, bool on_device,
                                   Site site) {
  if (on_device && usable_bytes > chip().gm_bytes - memory_.device_bytes_in_use())
    throw std::bad_alloc();
  const Allocation& allocation = memory_.Allocate(requested_bytes, usable_bytes, on_device, site);
  Perform({HostEvent::Kind::kAllocate, site, kNoStream, 0, &allocation});
  return allocation;
}

void Device::Free(const Allocation& allocation, Site site) {
  Perform({HostEvent::Kind::kFree, site, kNoStream, 0, &allocation});
  memory_.Free(allocation, site);
}

void Device::Perform(const HostEvent& event, int set_value) {
  chip();
  std::vector<Finding> findings;
  for (Observer* observer : observers_) observer->OnHost(event, findings);
  if (event.kind == HostEvent::Kind::kCopy)
    std::memmove(Pointer(event.dst), Pointer(event.src), event.bytes);
  if (event.kind == HostEvent::Kind::kSet) std::memset(Pointer(event.dst), set_value, event.bytes);
  for (Observer* observer : observers_) observer->AfterHost(event);
  if (!findings.empty()) reporter_->Add(std::move(findings));
}

void Device::Report(Finding finding) { reporter_->Add({std::move(finding)}); }

LaunchResult::Outcome Device::Run(const KernelInfo& kernel, const KernelBody& body, uint32_t blocks,
                                  uint32_t stream, Site site,
                                  const std::vector<HostArgument>& host_arguments) {
  if (kernel.arch != chip().arch()) {
    ExitWithError(
        fmt::format("kernel {} was compiled for dav-{}, but the chip is {} ({})", kernel.name,
                    static_cast<int>(kernel.arch), chip_->name, chip_->ArchName()),
        kUsageExitCode);
  }
  const Launch launch{kernel,         body, *chip_, memory_, observers_,
                      host_arguments, site, blocks, stream,  !options_.fast};
  for (Observer* observer : observers_) observer->BeginLaunch(launch);
  LaunchResult result = scheduler_->Run(launch);
  for (Observer* observer : observers_) observer->EndLaunch(launch, result.findings);
  if (!result.output.empty()) std::fwrite(result.output.data(), 1, result.output.size(), stdout);
  for (Finding& finding : result.findings) finding.kernel = kernel.name;
  if (!result.findings.empty()) reporter_->Add(std::move(result.findings));
  return result.outcome;
}

}  // namespace ascsim
