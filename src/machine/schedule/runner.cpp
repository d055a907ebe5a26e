#include "machine/schedule/runner.h"

#include <fmt/core.h>

#include <csignal>
#include <cstring>
#include <new>

#include "ascsim/abi/scalar_work.h"
#include "machine/core.h"
#include "machine/schedule/endings.h"
#include "machine/schedule/shared_state.h"

namespace ascsim {

ASCSIM_THREAD_LOCAL CoreState core_state{};
ASCSIM_EXPORT ASCSIM_THREAD_LOCAL int64_t builtin_block_idx __asm__("ascsim_block_idx");
ASCSIM_EXPORT ASCSIM_THREAD_LOCAL int64_t builtin_block_num __asm__("ascsim_block_num");

namespace {

// The reads and instructions between two pauses. Both are prime, so that the pauses of a loop fall
// on each of its calls in turn.
constexpr int32_t kBudget = 16381;
constexpr int32_t kProbingBudget = 61;

constexpr size_t kChipStackBytes = size_t{32} << 10;
// The runtime shares the kernel's stack, and must not be the one to overflow it.
constexpr size_t kRuntimeStackBytes = size_t{128} << 10;
constexpr size_t kWipedBytes = size_t{16} << 10;
// Leaving a library by force can break it, so a core that sits in one gets two seconds.
constexpr uint32_t kNudgesInALibrary = 40;

int32_t BudgetOf(bool probing) { return probing ? kProbingBudget : kBudget; }

}  // namespace

void Runner::Start(void (*run_tasks)(void* core)) {
  const Launch& launch = core_.launch();
  status_ = &core_.shared().cores[core_.index()];
  status_->thread = pthread_self();
  moment_ = {};
  activity_ = {};
  alone_ = launch.placement.Cores() == 1;
  probing_ = wants_solo_ = cancelled_ = stack_reported_ = in_library_ = false;
  ending_ = Ending::kNone;
  kernel_frames_ = 0;
  nudges_ = 0;
  state_ = {};
  state_.block_count = launch.blocks;
  state_.sub_block_count = 1;
  state_.queues = launch.observers.empty() ? &core_.buffers.tables : nullptr;
  state_.steps = &moment_.step;
  state_.last_call = &status_->last_call;
  state_.checking = launch.checking;
  state_.on_core = true;
  fiber_.Prepare(run_tasks, &core_);
}

void Runner::BeginTask(Task task) {
  const auto per_block = static_cast<int32_t>(core_.launch().placement.PerBlock(task.kind));
  moment_.task = task;
  status_->task_key.store(task.Key(), std::memory_order_release);
  status_->SetSite(core_.launch().kernel.site);
  core_state.kind = state_.kind = task.kind;
  core_state.block_index = state_.block_index = task.block;
  core_state.sub_block_count = state_.sub_block_count = per_block;
  core_state.sub_block_index = state_.sub_block_index = task.block & (per_block - 1);
  core_state.direct = false;
  core_state.EndAtOnce();
  SetBuiltins();
  loops.BeginTask();
  NoteProgress();
}

void Runner::SetBuiltins() const {
  builtin_block_idx = state_.block_index >> (state_.sub_block_count - 1);
  builtin_block_num = state_.block_count;
}

void Runner::WatchStack() {
  if (kernel_frames_ != 0) {
    watched_below_ = 0;
  } else if (probing_) {
    watched_below_ = UINTPTR_MAX;
  } else if (!stack_reported_) {
    watched_below_ = fiber_.top() - kChipStackBytes;
  } else {
    watched_below_ = fiber_.bottom() + kRuntimeStackBytes;
  }
  plain_above_ = observed_above_ = UINTPTR_MAX;
  if (core_.parts().Has(Memory::kUb))
    (core_.launch().observers.empty() ? plain_above_ : observed_above_) = watched_below_;
}

bool Runner::Resume(uint32_t phase, bool probing) {
  moment_.phase = phase;
  if (!std::exchange(probing_, probing)) last_read_ = kNoSite;
  WatchStack();
  loops.Resume();
  core_state = state_;
  core_state.read_budget = BudgetOf(probing);
  SetBuiltins();
  status_->state.store(CoreStatus::State::kRunning, std::memory_order_release);
  Core::current_ = &core_;
  const bool paused = fiber_.Resume();
  Core::current_ = nullptr;
  status_->state.store(paused ? CoreStatus::State::kPaused : CoreStatus::State::kEnded,
                       std::memory_order_release);
  activity_.calls += BudgetOf(probing) - core_state.read_budget;
  core_state = {};
  return paused;
}

void Runner::Pause() {
  core_.Publish();
  ++pauses_in_call_;
  const ScalarWork uncollected = std::exchange(scalar_work, {});  // Fibers share it.
  fiber_.Pause();
  scalar_work = uncollected;
  if (cancelled_) Abandon(Ending::kCancelled);
}

void Runner::Yield() { Pause(); }

void Runner::RunInOrder(void (*work)(const void*), const void* closure) {
  if (alone_) {
    core_.Publish();
    return work(closure);
  }
  work_ = work;
  closure_ = closure;
  Pause();
}

void Runner::PauseOthers() {
  wants_solo_ = true;
  Pause();
  wants_solo_ = false;
}

void Runner::ResumeOthers() {
  if (ending_ == Ending::kNone) Pause();
}

void Runner::WaitUntil(const Condition& condition) {
  if (condition.Holds()) return core_.Publish();
  condition_ = &condition;
  Pause();
}

void Runner::ServeRequest(uint32_t phase) {
  moment_.phase = phase;
  if (work_ != nullptr) std::exchange(work_, nullptr)(closure_);
}

void Runner::Cancel() {
  condition_ = nullptr;
  cancelled_ = true;
}

void Runner::Attempt(void (*body)(Core&)) {
  if (_setjmp(exit_) != 0) {
    fiber_.ForgetFrames();
    kernel_frames_ = 0;
    return ExplainEnding();
  }
  try {
    return body(core_);
  } catch (Fault& fault) {
    core_.findings.Add(std::move(fault.finding), moment_);
    ending_ = Ending::kFault;
  } catch (const std::bad_alloc&) {
    ending_ = Ending::kOutOfMemory;
  } catch (...) {
    core_.findings.Add(ExplainException(core_), moment_);
    ending_ = Ending::kFault;
  }
}

void Runner::ExplainEnding() {
  ++moment_.step;
  const Trap trap = std::exchange(trap_, {});
  if (ending_ == Ending::kExit) {
    core_.findings.Add(ExplainExit(core_, trap, exit_status_), moment_);
  } else if (ending_ == Ending::kStopped) {
    status_->SetSite(SiteOfTrap(core_, trap));
  } else if (trap.signal != 0) {
    core_.findings.Add(ExplainTrap(core_, trap, fiber_.IsStackGuard(trap.address)), moment_);
  }
}

void Runner::Abandon(Ending why) {
  ending_ = why;
  _longjmp(exit_, 1);
}

void Runner::Abandon(const Trap& trap) {
  trap_ = trap;
  if (trap.signal == SIGABRT) trap_.ListCallers();
  Abandon(Ending::kFault);
}

void Runner::Exit(int status) {
  exit_status_ = status;
  trap_.ListCallers();
  Abandon(Ending::kExit);
}

void Runner::OnNudge(const Trap& trap) {
  nudges_ = std::exchange(nudged_at_step_, moment_.step) == moment_.step ? nudges_ + 1 : 0;
  const bool in_kernel = core_.shared().kernel_code.Holds(trap.instruction);
  if (ending_ != Ending::kNone || nudges_ < (in_kernel ? 1 : kNudgesInALibrary)) return;
  trap_ = trap;
  if (!in_kernel) trap_.ListCallers();
  Abandon(Ending::kStopped);
}

bool Runner::AddStackTo(StateHash& hash) const {
  if (kernel_frames_ == 0) return false;
  hash.Add(pauses_in_call_);
  hash.AddBytes(kernel_frames_, fiber_.top());
  return true;
}

WatchedCall::WatchedCall(Runner& runner, Address frame) : runner_(runner) {
  if (frame < runner.fiber_.bottom() + kRuntimeStackBytes) {
    Trap overflow{SIGSEGV, runner.fiber_.bottom() - 1, 0};
    overflow.ListCallers();
    runner.Abandon(overflow);
  }
  runner.kernel_frames_ = frame;
  runner.pauses_in_call_ = 0;
  runner.WatchStack();
}

WatchedCall::~WatchedCall() {
  const size_t depth = runner_.fiber_.top() - std::exchange(runner_.kernel_frames_, 0);
  const Core& core = runner_.core_;
  if (depth > kChipStackBytes && !runner_.in_library_ &&
      !std::exchange(runner_.stack_reported_, true))
    core.findings.Add(ExplainDeepStack(core, depth, kChipStackBytes), core.moment());
  runner_.WatchStack();
}

#if __has_attribute(zero_call_used_regs)
[[gnu::zero_call_used_regs("all-gpr")]]  // Compilers push spare registers to align the stack.
#endif
[[gnu::noinline, gnu::no_sanitize_address]] void
WipeDeadFrames() {
  char frames[kWipedBytes];
  explicit_bzero(frames, sizeof(frames));
}

[[gnu::noinline]] Address StackPosition() { return AddressOf(__builtin_frame_address(0)); }

}  // namespace ascsim
