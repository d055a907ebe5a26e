#include "timing/record/recorder.h"

#include <algorithm>
#include <cstring>
#include <string_view>

#include "machine/kernel_name.h"
#include "timing/record/core_recorder.h"
#include "timing/record/finding_log.h"

namespace ascsim::timing {
namespace {

// Gives the cores' actions, lines and channels their indexes in the launch. Cores come in order, so
// these depend neither on threads nor on addresses.
class Merger {
 public:
  explicit Merger(RecordedLaunch& launch) : launch_(launch) {}

  void Add(CoreRecord& core) {
    merged_.resize(core.actions.size());
    for (size_t i = 0; i < core.actions.size(); ++i) {
      if (!IsAsOnLastCore(core, i)) merged_[i] = IndexOfAction(core.actions[i], core.sites[i]);
    }
    last_ = &core;
    for (Step& step : core.steps) {
      const Action::Kind kind = core.actions[step.action].kind;
      step.action = merged_[step.action];
      if (kind != Action::Kind::kSignal && kind != Action::Kind::kAwait) continue;
      const auto own = static_cast<uint32_t>(step.value);
      const uint64_t shared = channels_.emplace(core.channels[own], channels_.size()).first->second;
      step.value = step.value - own + shared;
    }
    launch_.cores.push_back(std::move(core.steps));
    launch_.completed &= core.completed;
  }

 private:
  // Cores mostly do the same things in the same order.
  bool IsAsOnLastCore(const CoreRecord& core, size_t i) const {
    return last_ != nullptr && i < last_->actions.size() &&
           last_->sites[i].file == core.sites[i].file &&
           last_->sites[i].line == core.sites[i].line &&
           std::memcmp(&last_->actions[i], &core.actions[i], sizeof(Action)) == 0;
  }

  uint32_t IndexOfAction(Action action, Site site) {
    action.line = IndexOfLine(site);
    const std::string bytes(reinterpret_cast<const char*>(&action), sizeof(action));
    const auto [known, is_new] = actions_.try_emplace(bytes, launch_.actions.size());
    if (is_new) launch_.Add(action);
    return known->second;
  }

  uint32_t IndexOfLine(Site site) {
    const auto [known, is_new] = lines_.try_emplace({site.file, site.line}, lines_.size());
    if (is_new) launch_.lines.push_back({site.file, site.line});
    return known->second;
  }

  RecordedLaunch& launch_;
  const CoreRecord* last_ = nullptr;
  std::vector<uint32_t> merged_;  // For each action of that core, its index in the launch.
  std::unordered_map<std::string, uint32_t> actions_;
  std::map<std::pair<std::string_view, int>, uint32_t> lines_;
  std::map<Channel, uint32_t> channels_;
};

class Recorder final : public RunObserver {
 public:
  Recorder(const std::string& folder, const GlobalMemory& memory,
           std::function<void(const std::string&)> fail)
      : folder_(folder), writer_(folder), fail_(std::move(fail)) {
    for (const Allocation* allocation : memory.DeviceAllocations()) addresses_.Add(*allocation);
  }

  void OnHost(const HostEvent& event, std::vector<Finding>& /*findings*/) override {
    using Kind = HostEvent::Kind;
    if (event.kind == Kind::kCopy || event.kind == Kind::kSet) Replace(event.dst, event.bytes);
    for (size_t i = 0; event.accesses != nullptr && i < event.accesses->size(); ++i) {
      const HostAccess& access = (*event.accesses)[i];
      if (Writes(access.use)) Replace(access.span.address, access.span.Extent());
    }
    if (event.allocation == nullptr || !event.allocation->on_device) return;
    if (event.kind == Kind::kAllocate) addresses_.Add(*event.allocation);
    if (event.kind == Kind::kFree) {
      Replace(event.allocation->begin, event.allocation->usable_bytes);
      addresses_.Remove(*event.allocation);
    }
  }

  void BeginLaunch(const Launch& launch) override {
    last_launch_.reset();
    cores_.clear();
    cores_.resize(launch.placement.Cores());
  }

  std::unique_ptr<TaskObserver> Watch(const Core& core) override {
    std::unique_ptr<CoreRecorder>& recorder = cores_[core.index()];
    if (!recorder) recorder = std::make_unique<CoreRecorder>(core, addresses_);
    return recorder->Watch();
  }

  void EndLaunch(const Launch& launch, std::vector<Finding>& findings) override {
    auto cores = std::exchange(cores_, {});
    // How far a launch gets before it is stopped depends on the host.
    const auto is_timeout = [](const Finding& finding) { return finding.rule == Rule::kTimeout; };
    if (std::any_of(findings.begin(), findings.end(), is_timeout)) return;
    const uint32_t vector_cores = launch.placement.Cores(CoreKind::kVector);
    const auto is_idle = [](const auto& core) { return !core || core->record().idle; };
    if (vector_cores != 0 && std::all_of(cores.begin() + vector_cores, cores.end(), is_idle))
      cores.resize(vector_cores);
    Record record;
    record.provenance = provenances_.Of(launch);
    record.replaced = std::exchange(replaced_, {});
    record.launch.kernel = InstanceName(launch.kernel);
    record.launch.chip = &launch.chip;
    record.launch.blocks = launch.blocks;
    record.launch.sub_blocks = launch.placement.PerBlock(CoreKind::kVector);
    record.launch.vector_cores = vector_cores;
    record.launch.cube_cores = static_cast<uint32_t>(cores.size()) - vector_cores;
    Merger merger(record.launch);
    for (const auto& core : cores) {
      if (!core) return;  // The host has run out of memory.
      merger.Add(core->record());
    }
    try {
      last_launch_ = writer_.Append(record);
    } catch (const std::runtime_error& error) {
      fail_(error.what());
    }
  }

  void Note(const Finding& finding, bool of_last_launch) override {
    // A failure may itself be reported as a finding, and so come back here.
    if (log_failed_) return;
    log_failed_ = !LogFinding(folder_, finding, of_last_launch ? last_launch_ : std::nullopt);
    if (log_failed_) fail_("cannot write a finding to the recording in " + folder_);
  }

 private:
  void Replace(Address address, uint64_t bytes) {
    if (const auto placed = addresses_.Find(address)) replaced_.push_back({placed->address, bytes});
  }

  std::string folder_;
  RecordingWriter writer_;
  std::optional<LaunchId> last_launch_;  // Nothing if it was not recorded.
  bool log_failed_ = false;
  Provenances provenances_;
  std::function<void(const std::string&)> fail_;
  DeviceAddresses addresses_;
  std::vector<Range> replaced_;
  std::vector<std::unique_ptr<CoreRecorder>> cores_;
};

}  // namespace

std::unique_ptr<RunObserver> MakeRecorder(const std::string& folder, const GlobalMemory& memory,
                                          std::function<void(const std::string&)> fail) {
  return std::make_unique<Recorder>(folder, memory, std::move(fail));
}

}  // namespace ascsim::timing
