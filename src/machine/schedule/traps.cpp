#include "machine/schedule/traps.h"

#include <ucontext.h>

#include <csignal>
#include <mutex>

namespace ascsim {
namespace {

constexpr size_t kSignalStackBytes = size_t{256} << 10;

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

void OnSignal(int signal, siginfo_t* info, void* context) {
  const Trap trap{signal, AddressOf(info->si_addr), InstructionOf(context)};
  if (Core* core = Core::Current(); core != nullptr && info->si_code > 0) core->Abandon(trap);
  if (signal == SIGSEGV && host_handler != nullptr && host_handler(trap)) return;
  const struct sigaction& earlier = earlier_actions[signal];
  if ((earlier.sa_flags & SA_SIGINFO) != 0) return earlier.sa_sigaction(signal, info, context);
  if (earlier.sa_handler != SIG_DFL && earlier.sa_handler != SIG_IGN)
    return earlier.sa_handler(signal);
  sigaction(signal, &earlier, nullptr);
  raise(signal);
}

void InstallHandlers() {
  struct sigaction action {};
  action.sa_sigaction = OnSignal;
  // The handler leaves by longjmp, which would not unblock the signal.
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP}) {
    sigaction(signal, &action, &earlier_actions[signal]);
  }
}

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

void CatchTrapsOnThisThread() {
  static std::once_flag installed;
  std::call_once(installed, InstallHandlers);
  thread_local const SignalStack stack;
}

void SetHostTrapHandler(bool (*handler)(const Trap&)) {
  CatchTrapsOnThisThread();
  host_handler = handler;
}

}  // namespace ascsim
