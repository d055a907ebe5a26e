#include "machine/schedule/traps.h"

#include <execinfo.h>
#include <ucontext.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <mutex>

#include "machine/core.h"
#include "machine/loaded_object.h"
#include "machine/schedule/endings.h"

namespace ascsim {
namespace {

constexpr size_t kSignalStackBytes = size_t{256} << 10;
constexpr int kInterrupts[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXCPU};
constexpr int kNudge = SIGURG;  // Ignored by default, so one that comes late does no harm.

std::atomic<int> held_interrupt{0};
struct sigaction earlier_actions[NSIG];
bool (*host_handler)(const Trap&) = nullptr;

Address InstructionOf(const void* context) {
  const mcontext_t& machine = static_cast<const ucontext_t*>(context)->uc_mcontext;
#ifdef __x86_64__
  return machine.gregs[REG_RIP];
#else
  return machine.pc;
#endif
}

// The chip does not trap on a division by zero, and libraries make some whose result they drop.
// This gives what an Arm host gives: a quotient of 0, and the dividend as the remainder.
bool StepOverDivision([[maybe_unused]] void* context) {
#ifdef __x86_64__
  greg_t* registers = static_cast<ucontext_t*>(context)->uc_mcontext.gregs;
  const uint8_t* code = Pointer(registers[REG_RIP]);
  while ((*code & 0xF0) == 0x40 || (*code & 0xFC) == 0x64) ++code;  // Prefixes.
  const uint8_t opcode = *code++;
  if (opcode != 0xF6 && opcode != 0xF7) return false;
  const int mode = *code >> 6;
  int base = *code++ & 7;
  if (mode != 3 && base == 4) base = *code++ & 7;
  const int displacement = mode == 1 ? 1 : mode == 2 || (mode == 0 && base == 5) ? 4 : 0;
  registers[REG_RIP] = static_cast<greg_t>(AddressOf(code + displacement));
  if (opcode == 0xF7) registers[REG_RDX] = registers[REG_RAX];
  registers[REG_RAX] = opcode == 0xF7 ? 0 : (registers[REG_RAX] & 0xFF) << 8;
  return true;
#else
  return false;
#endif
}

void OnSignal(int signal, siginfo_t* info, void* context) {
  const Trap trap{signal, AddressOf(info->si_addr), InstructionOf(context)};
  const bool own = signal == SIGABRT ? info->si_pid == getpid() : info->si_code > 0;
  if (Core* core = Core::Current(); core != nullptr && own) {
    if (signal != SIGFPE || !LoadedObject(core->launch().CodeAddress()).Holds(trap.instruction) ||
        !StepOverDivision(context))
      core->runner.Abandon(trap);
    return core->Report(Rule::kBadParameter, SiteOfTrap(*core, trap), kNoSite,
                        [&](Finding& finding) {
                          const Finding words = ExplainTrap(*core, trap, false);
                          finding.message = words.message;
                          finding.fix = words.fix;
                          finding.places = words.places;
                        });
  }
  if (signal == SIGSEGV && host_handler != nullptr && host_handler(trap)) return;
  const struct sigaction& earlier = earlier_actions[signal];
  if ((earlier.sa_flags & SA_SIGINFO) != 0) return earlier.sa_sigaction(signal, info, context);
  if (earlier.sa_handler != SIG_DFL && earlier.sa_handler != SIG_IGN)
    return earlier.sa_handler(signal);
  sigaction(signal, &earlier, nullptr);
  raise(signal);
}

void OnNudge(int signal, siginfo_t* /*info*/, void* context) {
  if (Core* core = Core::Current()) core->runner.OnNudge({signal, 0, InstructionOf(context)});
}

void OnInterrupt(int signal, siginfo_t* /*info*/, void* /*context*/) { held_interrupt = signal; }

void Install(int signal, void (*handler)(int, siginfo_t*, void*)) {
  struct sigaction action {};
  action.sa_sigaction = handler;
  // A handler may leave by longjmp, which would not unblock the signal.
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART;
  sigaction(signal, &action, &earlier_actions[signal]);
}

void OnExit(int status, void* /*unused*/) {
  Core* core = Core::Current();
  if (core == nullptr) return;
  on_exit(OnExit, nullptr);  // For this thread's next core.
  core->runner.Exit(status);
}

// exit destroys the calling thread's variables before it runs any handler. A handler that is
// registered then comes first, ahead of the program's own, which must not run during a launch.
struct ExitCatcher {
  ~ExitCatcher() {
    if (Core::Current() != nullptr) on_exit(OnExit, nullptr);
  }
};

// A stack overflow can only be handled on another stack.
class SignalStack {
 public:
  SignalStack() {
    stack_t stack{};
    if (sigaltstack(nullptr, &stack) == 0 && (stack.ss_flags & SS_DISABLE) == 0) return;
    memory_ = Mapping(kSignalStackBytes);
    stack = {Pointer(memory_.begin()), 0, kSignalStackBytes};
    sigaltstack(&stack, nullptr);
  }
  ~SignalStack() {
    const stack_t none{nullptr, SS_DISABLE, 0};
    if (memory_.begin() != 0) sigaltstack(&none, nullptr);
  }

 private:
  Mapping memory_;
};

}  // namespace

void Trap::ListCallers() { backtrace(callers.data(), static_cast<int>(callers.size())); }

void CatchTrapsOnThisThread() {
  static std::once_flag installed;
  std::call_once(installed, [] {
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT})
      Install(signal, OnSignal);
  });
  thread_local const SignalStack stack;
  thread_local const ExitCatcher catcher;
}

void HoldInterrupts() {
  held_interrupt = 0;
  Install(kNudge, OnNudge);
  for (const int signal : kInterrupts) {
    sigaction(signal, nullptr, &earlier_actions[signal]);
    if (earlier_actions[signal].sa_handler != SIG_IGN) Install(signal, OnInterrupt);
  }
}

int HeldInterrupt() { return held_interrupt; }

int ReleaseInterrupts() {
  sigaction(kNudge, &earlier_actions[kNudge], nullptr);
  for (const int signal : kInterrupts) sigaction(signal, &earlier_actions[signal], nullptr);
  return held_interrupt.exchange(0);
}

void Nudge(pthread_t thread) { pthread_kill(thread, kNudge); }

void SetHostTrapHandler(bool (*handler)(const Trap&)) {
  CatchTrapsOnThisThread();
  host_handler = handler;
}

}  // namespace ascsim
