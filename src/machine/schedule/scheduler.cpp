#include "machine/schedule/scheduler.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <iterator>

#include "machine/schedule/traps.h"

namespace ascsim {
namespace {

// Waking a thread costs more than a small launch, so helpers join only if one of these is passed.
constexpr uint64_t kLargeLaunchBytes = uint64_t{1} << 20;
constexpr std::chrono::microseconds kLongLaunch{100};

constexpr auto kRoundWeight = static_cast<uint64_t>(PollWeight::kRound);
// Rounds in which every core only re-reads what it has seen, after which none ever will go on.
constexpr uint64_t kPatience = (uint64_t{1} << 15) * kRoundWeight;

template <typename T>
void MoveAll(std::vector<T>& from, std::vector<T>& to) {
  std::move(from.begin(), from.end(), std::back_inserter(to));
  from.clear();
}

}  // namespace

Scheduler::Scheduler(uint32_t threads, CoreFactory make_core)
    : make_core_(std::move(make_core)), workers_(threads) {}

void Scheduler::ForgetThreads() { static_cast<void>(pool_.release()); }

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
  worker.faulted = worker.faulted || core->faulted_;
  worker.progressed = true;
  MoveAll(core->findings_, worker.findings);
  MoveAll(core->printed_, worker.printed);
  worker.spare.push_back(std::move(core));
}

void Scheduler::StartCores(uint32_t number) {
  Worker& worker = workers_[number];
  const uint32_t cores = launch_->Cores();
  const bool may_wake = number == 0 && workers_.size() > 1 && cores > 1;
  if (may_wake && LooksLarge()) WakeHelpers();
  const auto started = std::chrono::steady_clock::now();
  // A paused core stays with its thread, so none may take more than its share of those.
  while (!helpers_awake_ || worker.paused.size() * (pool_->size() + 1) < cores) {
    const uint32_t index = next_core_++;
    if (index >= cores) return;
    if (worker.spare.empty()) worker.spare.push_back(make_core_());
    std::unique_ptr<Core> core = std::move(worker.spare.back());
    worker.spare.pop_back();
    core->Start(*launch_, index);
    if (core->Resume()) {
      worker.paused.push_back(std::move(core));
    } else {
      Retire(worker, std::move(core));
    }
    if (may_wake && !helpers_awake_ && index + 2 < cores &&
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
      worker.out_of_memory = true;
    }
    return;
  }
  for (std::unique_ptr<Core>& core : worker.paused) {
    if (core->request_.awaited != nullptr) continue;
    core->moment_.phase = phase_;
    if (!core->Resume()) Retire(worker, std::move(core));
  }
  worker.paused.erase(std::remove(worker.paused.begin(), worker.paused.end(), nullptr),
                      worker.paused.end());
}

void Scheduler::RunRound() {
  helpers_awake_ = false;
  if (phase_ != 0 && paused_.size() > workers_[0].paused.size()) WakeHelpers();
  Work(0);
  if (helpers_awake_) pool_->Wait();
  paused_.clear();
  for (const Worker& worker : workers_) {
    for (const auto& core : worker.paused) paused_.push_back(core.get());
  }
  std::sort(paused_.begin(), paused_.end(),
            [](Core* a, Core* b) { return a->index() < b->index(); });
}

// False if no core can ever go on.
bool Scheduler::ServeRequests() {
  bool progressed = false;
  bool any_runnable = false;
  uint64_t weight = 0;
  for (Worker& worker : workers_)
    progressed = std::exchange(worker.progressed, false) || progressed;
  for (Core* core : paused_) {
    Core::Request& request = core->request_;
    core->moment_.phase = phase_;
    if (request.work != nullptr) std::exchange(request.work, nullptr)(request.closure);
    if (request.signalled != nullptr) {
      request.signals = signals_[*std::exchange(request.signalled, nullptr)]++;
      progressed = true;
    }
    progressed = std::exchange(request.progressed, false) || progressed;
  }
  for (Core* core : paused_) {
    Core::Request& request = core->request_;
    if (request.awaited != nullptr && signals_[*request.awaited] >= request.signals) {
      request.awaited = nullptr;
      progressed = true;
    }
    any_runnable = any_runnable || request.awaited == nullptr;
    if (request.awaited == nullptr) weight += static_cast<uint64_t>(request.poll_weight);
  }
  fruitless_polls_ = progressed ? 0 : fruitless_polls_ + std::max(weight, kRoundWeight);
  return any_runnable && fruitless_polls_ < kPatience;
}

void Scheduler::Cancel(LaunchResult& result) {
  const bool explained = std::any_of(workers_.begin(), workers_.end(), [](const Worker& worker) {
    return worker.faulted || worker.out_of_memory;
  });
  Finding finding{Rule::kDeadlock, "", "", {}};
  finding.count = paused_.size();
  for (Core* core : paused_) {
    Core::Request& request = core->request_;
    const bool polls = request.awaited == nullptr;
    const std::string note =
        polls ? "polls GM that no core will change"
              : fmt::format("waits in {}, which {} of {} cores have reached", request.what,
                            signals_[*request.awaited], request.signals);
    if (finding.places.empty()) {
      finding.moment = core->moment();
      finding.message =
          polls ? "a polling loop never ends" : fmt::format("{} never ends", request.what);
      finding.fix = polls ? "make sure that another core writes the value which this loop waits for"
                          : "every core must make the matching call equally often, idle cores too";
    }
    const bool listed =
        std::any_of(finding.places.begin(), finding.places.end(), [&](const Place& place) {
          return place.line == request.site.line && place.file == request.site.file;
        });
    if (!listed) finding.places.push_back(core->Here(request.site, Pipe::kS, note));
    request.awaited = nullptr;
    request.cancelled = true;
  }
  if (launch_->VectorBlocks() > launch_->Cores()) {
    finding.fix =
        fmt::format("launch at most {} blocks: later ones start only when earlier ones end",
                    launch_->Cores() / launch_->SubBlocks());
  }
  // Cores that wait for one which faulted are a consequence, not a second cause.
  if (!explained) result.findings.push_back(std::move(finding));
}

void Scheduler::Collect(LaunchResult& result) {
  using Outcome = LaunchResult::Outcome;
  std::vector<Core::Printed> printed;
  bool faulted = false;
  bool out_of_memory = false;
  for (Worker& worker : workers_) {
    MoveAll(worker.findings, result.findings);
    MoveAll(worker.printed, printed);
    faulted = std::exchange(worker.faulted, false) || faulted;
    out_of_memory = std::exchange(worker.out_of_memory, false) || out_of_memory;
  }
  const auto hangs = [](const Finding& finding) { return finding.rule == Rule::kDeadlock; };
  if (faulted) result.outcome = Outcome::kFaulted;
  if (std::any_of(result.findings.begin(), result.findings.end(), hangs))
    result.outcome = Outcome::kHung;
  if (out_of_memory) result.outcome = Outcome::kOutOfMemory;
  std::sort(printed.begin(), printed.end(),
            [](const auto& a, const auto& b) { return a.block < b.block; });
  for (const Core::Printed& each : printed) result.output += each.text;
}

LaunchResult Scheduler::Run(const Launch& launch) {
  launch_ = &launch;
  next_core_ = 0;
  phase_ = 0;
  fruitless_polls_ = 0;
  signals_.clear();
  LaunchResult result;
  for (RunRound(); !paused_.empty(); RunRound()) {
    ++phase_;
    if (!ServeRequests()) Cancel(result);
    ++phase_;
  }
  Collect(result);
  return result;
}

}  // namespace ascsim
