#include "machine/core.h"

#include <fmt/core.h>

#include <cfenv>

#include "machine/schedule/shared_state.h"
#include "machine/visibility/visibility.h"

namespace ascsim {

ASCSIM_THREAD_LOCAL Core* Core::current_;

namespace {

// The host may flush subnormals or round differently; the chip does neither.
class DefaultFloatingPoint {
 public:
#ifdef __x86_64__
  // A fiber has its own copy of this register, and <cfenv> would cost a tenth of a small launch.
  DefaultFloatingPoint() { __builtin_ia32_ldmxcsr(0x1F80); }
#else
  DefaultFloatingPoint() {
    std::fegetenv(&host_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~DefaultFloatingPoint() { std::fesetenv(&host_); }

 private:
  std::fenv_t host_{};
#endif
};

}  // namespace

Core::Core(const Chip& chip)
    : memories(chip), flags(*this, chip.architecture->event_ids, buffers.tables.free_event_ids) {}
Core::~Core() = default;

void Core::Start(const Launch& launch, uint32_t index, SharedState& shared) {
  const CoreKind kind = launch.placement.FirstTaskOf(index).kind;
  launch_ = &launch;
  shared_ = &shared;
  index_ = index;
  parts_ = launch.chip.architecture->cores[IndexOf(kind)];
  checking_ = launch.checking;
  auto_sync_ = launch.kernel.auto_sync && parts_.Has(Pipe::kV);
  runner.Start([](void* core) { static_cast<Core*>(core)->RunTasks(); });
}

void Core::RunTasks() {
  [[maybe_unused]] const DefaultFloatingPoint floating_point;
  const Placement& placement = launch_->placement;
  Task task = placement.FirstTaskOf(index_);
  const auto tasks = static_cast<int32_t>(placement.Tasks(task.kind));
  const auto stride = static_cast<int32_t>(placement.Cores(task.kind));
  for (; task.block < tasks && runner.ending() == Ending::kNone; task.block += stride) {
    StartTask(task);
    runner.Attempt([](Core& core) {
      const Launch& launch = core.launch();
      for (Observer* observer : launch.observers) {
        if (!core.observed()) core.visibility_ = std::make_unique<Visibility>(core);
        core.visibility_->Attach(observer->Watch(core));
      }
      if (core.shared().stopping) core.runner.Yield();
      launch.body.run[IndexOf(core.task().kind)](launch.body.closure);
      core.Step(launch.kernel.site);
      core.buffers.Finish(launch.kernel.site);
      if (core.checking()) CheckModesAreOff(core);
      if (core.observed()) core.visibility_->FlushAtEnd();
    });
    FinishTask();
  }
}

void Core::StartTask(Task task) {
  runner.BeginTask(task);
  registers = {};
  mode_uses = {};
  cube.BeginTask();
  memories.BeginTask();
  BeginTask();
}

void Core::FinishTask() {
  const bool completed = runner.ending() == Ending::kNone;
  buffers.Clear();
  flags.EndTask(completed);
  if (completed) cube.ReportLeftFull(*this);
  rounds.Clear();
  EndTask();
  if (observed()) runner.Attempt([](Core& core) { core.visibility_->EndTask(); });
  visibility_.reset();
}

void Core::Settle() { visibility_->Settle(); }

void Core::AnnounceToObservers(const SyncEvent& event) { visibility_->Synchronize(event); }

void Core::ReportRange(const char* name, int64_t value, int64_t low, int64_t high,
                       Site site) const {
  Report(Rule::kBadParameter, site, kNoSite, [&](Finding& finding) {
    finding.message =
        fmt::format("{} is {}, outside its range of {} to {}", name, value, low, high);
    finding.fix = "pass a value in that range; work that is too large takes several calls";
    finding.places = {Here(site, Pipe::kS, "")};
  });
}

void Core::ReportParameter(const char* message, Site site) const {
  Report(Rule::kBadParameter, site, kNoSite, [&](Finding& finding) {
    finding.message = message;
    finding.places = {Here(site, Pipe::kS, "")};
  });
}

std::string Core::Describe(const View& view, Address first, uint64_t bytes) const {
  if (view.memory == Memory::kRegister) return NameOf(view.memory);
  if (view.memory != Memory::kGm) return buffers.Describe(view.memory, first, bytes);
  const Allocation* allocation = launch_->memory.Find(view.begin);
  return allocation != nullptr ? allocation->Describe(first, bytes)
                               : fmt::format("{} bytes outside every allocation", bytes);
}

void Core::AddTo(StateHash& hash) const {
  hash.AddBytes(AddressOf(&registers), AddressOf(&registers + 1));
  cube.AddTo(hash);
  memories.AddTo(hash);
  flags.AddTo(hash);
  buffers.AddTo(hash);
}

}  // namespace ascsim
