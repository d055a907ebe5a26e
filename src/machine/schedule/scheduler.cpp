#include "machine/schedule/scheduler.h"

#include <algorithm>
#include <chrono>
#include <iterator>

#include "machine/schedule/traps.h"

namespace ascsim {
namespace {

// Waking a thread costs more than a small launch, so helpers join only if one of these is passed.
constexpr uint64_t kLargeLaunchBytes = uint64_t{1} << 20;
constexpr std::chrono::microseconds kLongLaunch{100};

// About a second of work.
constexpr uint64_t kCallsPerStretch = uint64_t{1} << 22;

template <typename T>
void MoveAll(std::vector<T>& from, std::vector<T>& to) {
  std::move(from.begin(), from.end(), std::back_inserter(to));
  from.clear();
}

}  // namespace

Scheduler::Scheduler(uint32_t threads, CoreFactory make_core)
    : make_core_(std::move(make_core)), workers_(threads) {}

void Scheduler::ForgetThreads() {
  static_cast<void>(pool_.release());
  static_cast<void>(watchdog_.release());
}

bool Scheduler::LooksLarge() const {
  uint64_t bytes = 0;
  launch_->ForEachArgumentWord([&](Address word) {
    if (const Allocation* allocation = launch_->memory.Find(word))
      bytes += allocation->usable_bytes;
  });
  return bytes >= kLargeLaunchBytes;
}

void Scheduler::WakeHelpers() {
  if (!pool_) {
    pool_ = std::make_unique<WorkerPool>(workers_.size() - 1,
                                         [this](uint32_t number) { Work(number); });
  }
  helpers_awake_ = true;
  pool_->Start();
}

void Scheduler::Retire(Worker& worker, std::unique_ptr<Core> core) {
  const Runner& runner = core->runner;
  if (runner.ending() != Ending::kNone) {
    worker.casualties.push_back(
        {runner.ending(), {core->task(), runner.site(), "runs here"}, runner.exit_status()});
  }
  worker.retired_one = true;
  core->findings.MoveTo(worker.findings);
  worker.spare.push_back(std::move(core));
}

uint32_t Scheduler::TakeCoreIndex() {
  if (helpers_awake_) return next_core_++;
  const uint32_t index = next_core_.load(std::memory_order_relaxed);
  next_core_.store(index + 1, std::memory_order_relaxed);
  return index;
}

void Scheduler::StartCores(uint32_t number) {
  Worker& worker = workers_[number];
  const uint32_t cores = launch_->placement.Cores();
  const bool may_wake = number == 0 && workers_.size() > 1 && cores > 1;
  if (may_wake && LooksLarge()) WakeHelpers();
  const auto started = std::chrono::steady_clock::now();
  // A paused core stays with its thread, so none may take more than its share of those.
  while (!helpers_awake_ || worker.paused.size() * (pool_->size() + 1) < cores) {
    const uint32_t index = TakeCoreIndex();
    if (index >= cores) return;
    if (worker.spare.empty()) worker.spare.push_back(make_core_());
    std::unique_ptr<Core> core = std::move(worker.spare.back());
    worker.spare.pop_back();
    core->Start(*launch_, index, shared_);
    if (core->runner.Resume(phase_, false)) {
      worker.paused.push_back(std::move(core));
    } else {
      Retire(worker, std::move(core));
    }
    // The clock is slow to read, so that is done after 1, 2, 4, 8 and so on of the cores.
    if (may_wake && !helpers_awake_ && index + 2 < cores && (index & (index + 1)) == 0 &&
        std::chrono::steady_clock::now() - started > kLongLaunch) {
      WakeHelpers();
    }
  }
}

void Scheduler::Work(uint32_t number) {
  Worker& worker = workers_[number];
  if (phase_ == 0) {
    try {
      CatchTrapsOnThisThread();
      StartCores(number);
    } catch (const std::bad_alloc&) {
      worker.casualties.push_back({Ending::kOutOfMemory, {}, 0});
    }
    return;
  }
  for (std::unique_ptr<Core>& core : worker.paused) {
    if (soloist_ != nullptr && core.get() != soloist_) continue;
    if (core->runner.waiting() || (shared_.stopping && !cancelled_)) continue;
    if (!core->runner.Resume(phase_, prover_.probing())) Retire(worker, std::move(core));
  }
  worker.paused.erase(std::remove(worker.paused.begin(), worker.paused.end(), nullptr),
                      worker.paused.end());
}

void Scheduler::RunRound() {
  helpers_awake_ = false;
  const auto& own = workers_[0].paused;
  const auto is_soloist = [&](const auto& core) { return core.get() == soloist_; };
  if (phase_ != 0 && paused_.size() > own.size() &&
      std::none_of(own.begin(), own.end(), is_soloist))
    WakeHelpers();
  Work(0);
  if (helpers_awake_) pool_->Wait();
  size_t count = 0;
  for (const Worker& worker : workers_) count += worker.paused.size();
  if (count == paused_.size()) return;
  paused_.clear();
  for (const Worker& worker : workers_) {
    for (const auto& core : worker.paused) paused_.push_back(core.get());
  }
  std::sort(paused_.begin(), paused_.end(),
            [](Core* a, Core* b) { return a->index() < b->index(); });
}

// Each core that has asked for it runs by itself, to its next pause.
void Scheduler::RunSolos() {
  const auto wants_solo = [](const Core* core) { return core->runner.wants_solo(); };
  if (std::none_of(paused_.begin(), paused_.end(), wants_solo)) return;
  for (const Core* core : std::vector(paused_)) {
    if (!wants_solo(core)) continue;
    soloist_ = core;
    phase_ += 2;
    RunRound();
  }
  soloist_ = nullptr;
}

Runner::Activity Scheduler::ServeRequests() {
  Runner::Activity all;
  for (Worker& worker : workers_) all.progressed |= std::exchange(worker.retired_one, false);
  for (Core* core : paused_) {
    core->runner.ServeRequest(phase_);
    const Runner::Activity activity = core->runner.TakeActivity();
    all.calls += activity.calls;
    all.worked |= activity.worked;
    all.progressed |= activity.progressed;
  }
  running_.clear();
  for (Core* core : paused_) {
    if (core->runner.Blocker() == nullptr) running_.push_back(core);
  }
  if ((calls_in_stretch_ += all.calls) >= kCallsPerStretch) {
    calls_in_stretch_ = 0;
    std::vector<Task> unfinished;
    for (const Core* core : paused_) unfinished.push_back(core->task());
    shared_.printout.EndStretch(unfinished);
  }
  return all;
}

void Scheduler::Judge(const Runner::Activity& activity, LaunchResult& result) {
  if (shared_.stopping) {
    for (Core* core : paused_) {
      const Condition* blocker = core->runner.Blocker();
      const char* note = core->moment().step == 0 ? "has made no call yet" : "runs here";
      stopped_.push_back(
          {core->task(), core->runner.site(), blocker != nullptr ? blocker->Describe() : note});
    }
  } else if (running_.empty() || prover_.AfterRound(running_, activity)) {
    // Cores that wait for one which has faulted are a consequence, not a second cause.
    const bool explained = std::any_of(workers_.begin(), workers_.end(), [](const Worker& worker) {
      return !worker.casualties.empty();
    });
    if (!explained) result.findings.push_back(ExplainDeadlock(*launch_, paused_));
  } else {
    return;
  }
  cancelled_ = true;
  for (Core* core : paused_) core->runner.Cancel();
}

void Scheduler::Collect(const Stop& stop, LaunchResult& result) {
  using Outcome = LaunchResult::Outcome;
  std::vector<Casualty> casualties;
  for (Worker& worker : workers_) {
    MoveAll(worker.findings, result.findings);
    MoveAll(worker.casualties, casualties);
  }
  std::sort(casualties.begin(), casualties.end(),
            [](const Casualty& a, const Casualty& b) { return a.where.task < b.where.task; });
  std::vector<Whereabouts> stopped;
  bool out_of_memory = false;
  for (const Casualty& casualty : casualties) {
    if (casualty.ending == Ending::kStopped) stopped.push_back(casualty.where);
    if (casualty.ending == Ending::kExit && !result.exit_status)
      result.exit_status = casualty.exit_status;
    out_of_memory |= casualty.ending == Ending::kOutOfMemory;
  }
  MoveAll(stopped_, stopped);
  if (!stopped.empty()) result.findings.push_back(ExplainStop(*launch_, stopped, stop));
  if (casualties.empty() && launch_->checking) shared_.core_flags.ReportLeftSet(result.findings);

  const auto hangs = [](const Finding& finding) {
    return finding.rule == Rule::kDeadlock || finding.rule == Rule::kTimeout;
  };
  if (!casualties.empty()) result.outcome = Outcome::kFaulted;
  if (std::any_of(result.findings.begin(), result.findings.end(), hangs))
    result.outcome = Outcome::kHung;
  if (out_of_memory) result.outcome = Outcome::kOutOfMemory;
  result.signal = stop.signal;
}

LaunchResult Scheduler::Run(const Launch& launch, const Limits& limits) {
  launch_ = &launch;
  next_core_ = 0;
  phase_ = 0;
  calls_in_stretch_ = 0;
  cancelled_ = false;
  prover_.Reset();
  shared_.BeginLaunch(launch);
  if (!watchdog_) watchdog_ = std::make_unique<Watchdog>();
  watchdog_->Begin(launch, shared_, limits);
  LaunchResult result;
  for (RunRound(); !paused_.empty(); RunRound()) {
    RunSolos();
    if (paused_.empty()) break;
    ++phase_;
    Judge(ServeRequests(), result);
    ++phase_;
  }
  Collect(watchdog_->End(), result);
  shared_.printout.EndStretch({});
  return result;
}

}  // namespace ascsim
