#include "machine/schedule/watchdog.h"

#include <fmt/core.h>
#include <malloc.h>

#include <chrono>
#include <csignal>
#include <cstdio>
#include <optional>
#include <system_error>

#include "machine/schedule/traps.h"
#include "machine/schedule/verdicts.h"

namespace ascsim {
namespace {

constexpr std::chrono::duration<double> kTick{0.05};
constexpr uint64_t kTicksPerLookAtTheHeap = 20;

uint64_t HeapInUse() {
  const struct mallinfo2 heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

}  // namespace

Watchdog::Watchdog() {
  // The program's signals are for its own threads, and a new thread inherits this mask.
  sigset_t all;
  sigset_t earlier;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &earlier);
  try {
    thread_ = std::thread([this] { Run(); });
  } catch (const std::system_error&) {
    std::fputs("ascsim: warning: no thread could be started, so launches have no time limit\n",
               stderr);
  }
  pthread_sigmask(SIG_SETMASK, &earlier, nullptr);
}

Watchdog::~Watchdog() {
  {
    const std::lock_guard lock(mutex_);
    closing_ = true;
  }
  wake_.notify_one();
  if (thread_.joinable()) thread_.join();
}

void Watchdog::Begin(const Launch& launch, SharedState& shared, const Limits& limits) {
  const std::lock_guard lock(mutex_);
  launch_ = &launch;
  shared_ = &shared;
  limits_ = limits;
  ++launches_;
  ticks_ = 0;
  noticed_ = false;
  stop_ = {};
  if (std::exchange(idle_, false)) wake_.notify_one();
}

Stop Watchdog::End() {
  const std::lock_guard lock(mutex_);
  launch_ = nullptr;
  if (ticks_ != 0) stop_.signal = ReleaseInterrupts();
  return stop_;
}

void Watchdog::Run() {
  std::unique_lock lock(mutex_);
  while (!closing_) {
    const uint64_t launches = launches_;
    if (wake_.wait_for(lock, kTick, [&] { return closing_; }) || launches != launches_) continue;
    if (launch_ != nullptr) {
      Tick();
    } else {
      idle_ = true;
      wake_.wait(lock, [&] { return closing_ || !idle_; });
    }
  }
}

void Watchdog::Tick() {
  if (ticks_++ == 0) HoldInterrupts();
  ShowOutput();
  if (stop_.reason != Stop::Reason::kNone) return NudgeRunningCores();
  stop_.seconds = static_cast<double>(ticks_) * kTick.count();
  stop_.reason = ReasonToStop();
  if (stop_.reason != Stop::Reason::kNone) {
    shared_->kernel_code = LoadedObject(launch_->CodeAddress());
    shared_->stopping = true;
  } else if (stop_.seconds >= limits_.notice_seconds && !std::exchange(noticed_, true)) {
    PrintNotice();
  }
}

Stop::Reason Watchdog::ReasonToStop() const {
  if (HeldInterrupt() != 0) return Stop::Reason::kSignal;
  if (limits_.seconds != 0 && stop_.seconds >= limits_.seconds) return Stop::Reason::kTimeLimit;
  if (ticks_ % kTicksPerLookAtTheHeap == 0 && !launch_->observers.empty() &&
      limits_.heap_bytes != nullptr && HeapInUse() > limits_.heap_bytes()) {
    return Stop::Reason::kMemory;
  }
  return Stop::Reason::kNone;
}

void Watchdog::ShowOutput() {
  std::optional<Task> first;
  for (uint32_t index = 0; index < launch_->placement.Cores(); ++index) {
    const CoreStatus& core = shared_->cores[index];
    if (core.state == CoreStatus::State::kEnded) continue;
    const Task task = Task::OfKey(core.task_key.load());
    if (!first || task < *first) first = task;
  }
  if (first) shared_->printout.WriteUpTo(*first);
  std::fflush(stdout);
}

void Watchdog::PrintNotice() const {
  std::vector<Whereabouts> cores;
  for (uint32_t index = 0; index < launch_->placement.Cores(); ++index) {
    const CoreStatus& core = shared_->cores[index];
    const CoreStatus::State state = core.state;
    if (state == CoreStatus::State::kRunning || state == CoreStatus::State::kPaused)
      cores.push_back({Task::OfKey(core.task_key.load()), core.site(), ""});
  }
  std::fputs(DescribeLongLaunch(*launch_, cores, stop_.seconds, limits_.seconds).c_str(), stderr);
}

void Watchdog::NudgeRunningCores() const {
  for (uint32_t index = 0; index < launch_->placement.Cores(); ++index) {
    const CoreStatus& core = shared_->cores[index];
    if (core.state == CoreStatus::State::kRunning) Nudge(core.thread);
  }
}

}  // namespace ascsim
