#include "driver/jobs.h"

#include <sched.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <map>
#include <system_error>

#include "driver/held_signals.h"
#include "driver/process.h"

namespace ascsim {
namespace {

bool IsIgnored(int signal) {
  struct sigaction action {};
  return sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_IGN;
}

class Children {
 public:
  Children() { std::signal(SIGCHLD, SIG_DFL); }  // Were it ignored, exit codes would be lost.
  // A program may take its time to stop, or refuse to. Another signal ends the wait.
  ~Children() {
    if (stop_signal_ == 0) Send(SIGTERM);
    while (!running_.empty()) {
      if (!Reap() && NextSignal()) Send(SIGKILL);
    }
    // It takes effect once temporary directories have gone.
    if (stop_signal_ != 0) raise(stop_signal_);
  }
  Children(const Children&) = delete;
  Children& operator=(const Children&) = delete;

  size_t size() const { return running_.size(); }

  void Start(size_t index, const std::function<int(size_t)>& work) {
    std::fflush(nullptr);
    const pid_t parent = getpid();
    const pid_t child = fork();
    if (child < 0) throw std::system_error(errno, std::generic_category(), "cannot start a job");
    if (child > 0) return void(running_[child] = index);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    signals_.Release();
    // No exception may unwind the frames that belong to the parent.
    const auto guarded = [&]() noexcept { return work(index); };
    const int status = getppid() == parent ? guarded() : EXIT_FAILURE;
    std::fflush(nullptr);
    _exit(status);
  }

  // The index and status of a child that has ended.
  std::optional<std::pair<size_t, int>> Reap() {
    for (const auto [child, index] : running_) {
      int status = 0;
      if (waitpid(child, &status, WNOHANG) == 0) continue;
      running_.erase(child);
      return {{index, WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status)}};
    }
    return std::nullopt;
  }

  // Returns after a while, or when a child has ended.
  void Wait() {
    const std::optional<siginfo_t> info = NextSignal();
    if (!info) return;
    if (!IsFromKeyboard(*info)) Send(info->si_signo);
    stop_signal_ = info->si_signo;
    throw Interruption{info->si_signo};
  }

 private:
  std::optional<siginfo_t> NextSignal() const {
    const std::optional<siginfo_t> info = signals_.Next();
    return info && !IsIgnored(info->si_signo) ? info : std::nullopt;
  }

  void Send(int signal) const {
    for (const auto& [child, index] : running_) kill(child, signal);
  }

  HeldSignals signals_;
  std::map<pid_t, size_t> running_;
  int stop_signal_ = 0;
};

}  // namespace

void RunJobs(size_t count, size_t at_once, const std::function<int(size_t)>& work,
             const std::function<void(size_t, int)>& ended) {
  Children children;
  for (size_t next = 0; next < count || children.size() != 0;) {
    while (next < count && children.size() < at_once) children.Start(next++, work);
    children.Wait();
    while (const auto child = children.Reap()) ended(child->first, child->second);
  }
}

unsigned UsableProcessors() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof(allowed), &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

}  // namespace ascsim
