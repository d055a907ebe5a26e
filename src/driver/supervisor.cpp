#include "driver/supervisor.h"

#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdlib>
#include <optional>
#include <system_error>
#include <utility>

#include "driver/held_signals.h"

namespace ascsim {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::seconds kGrace{1};

pid_t Start(const Command& program, const HeldSignals& signals) {
  std::fflush(nullptr);
  const pid_t parent = getpid();
  const pid_t child = fork();
  if (child < 0)
    throw std::system_error(errno, std::generic_category(), "cannot run " + program[0]);
  if (child > 0) return child;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  signals.Release();
  try {
    if (getppid() == parent) ExecuteCommand(program);
  } catch (const std::system_error& error) {
    fmt::print(stderr, "ascsim: error: {}\n", error.what());
  }
  _exit(EXIT_FAILURE);
}

// Reaps the children that have ended, and notes the program's status. True if any are left.
bool Reap(pid_t program, std::optional<int>& program_status) {
  for (int status = 0;;) {
    const pid_t ended = waitpid(-1, &status, WNOHANG);
    if (ended <= 0) return ended == 0;
    if (ended == program && !program_status) program_status = status;
  }
}

}  // namespace

Ending Supervise(const Command& program, const std::function<bool()>& attend) {
  std::signal(SIGCHLD, SIG_DFL);     // Were it ignored, the exit code would be lost.
  prctl(PR_SET_CHILD_SUBREAPER, 1);  // Orphans become children of this process.
  const HeldSignals signals;
  const pid_t child = Start(program, signals);
  std::optional<int> status;
  int received = 0;
  while (Reap(child, status) && !status) {
    attend();
    const std::optional<siginfo_t> info = signals.Next();
    if (!info) continue;
    received = info->si_signo;
    if (!IsFromKeyboard(*info)) kill(child, received);
  }
  const int signal = WIFSIGNALED(status.value_or(0)) ? WTERMSIG(status.value_or(0)) : 0;
  const Ending ending{signal != 0 ? 128 + signal : WEXITSTATUS(status.value_or(0)), signal,
                      signal != 0 && signal == received};

  const Clock::time_point ended = Clock::now();
  bool said = false;
  for (Clock::time_point needed = ended;
       !ending.was_stopped && Reap(child, status) && Clock::now() - needed < kGrace;) {
    if (attend()) needed = Clock::now();
    if (needed - ended > kGrace && !std::exchange(said, true))
      fmt::print(stderr, "ascsim: note: waiting for the processes that the program left running\n");
    if (const auto info = signals.Next()) return {128 + info->si_signo, info->si_signo, true};
  }
  return ending;
}

void DieOf(int signal) {
  std::fflush(nullptr);
  prctl(PR_SET_DUMPABLE, 0);  // A core file would replace the program's.
  std::signal(signal, SIG_DFL);
  raise(signal);
  _exit(128 + signal);
}

}  // namespace ascsim
