#pragma once

#include <csignal>
#include <optional>

namespace ascsim {

// While this lives, signals wait until Next asks for them.
class HeldSignals {
 public:
  HeldSignals() {
    sigemptyset(&held_);
    for (const int signal : {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM})
      sigaddset(&held_, signal);
    sigprocmask(SIG_BLOCK, &held_, &earlier_);
  }
  ~HeldSignals() { Release(); }
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;

  void Release() const { sigprocmask(SIG_SETMASK, &earlier_, nullptr); }
  // Nothing after a tick, or when a child has ended.
  std::optional<siginfo_t> Next() const {
    siginfo_t info{};
    const int signal = sigtimedwait(&held_, &info, &kTick);
    return signal > 0 && signal != SIGCHLD ? std::optional(info) : std::nullopt;
  }

 private:
  static constexpr timespec kTick{0, 100'000'000};

  sigset_t held_{};
  sigset_t earlier_{};
};

// What a terminal sends has reached this process's children too.
inline bool IsFromKeyboard(const siginfo_t& info) {
  return info.si_code == SI_KERNEL && (info.si_signo == SIGINT || info.si_signo == SIGQUIT);
}

}  // namespace ascsim
