#pragma once

#include <pthread.h>

#include <atomic>

#include "ascsim/isa/site.h"
#include "machine/task.h"

namespace ascsim {

// Where a core is, for the watchdog's thread to read while the core runs.
struct alignas(64) CoreStatus {
  enum class State : uint8_t { kNotStarted, kRunning, kPaused, kEnded };

  // Never one from SiteAt: the watchdog may read the two halves of different sites.
  void SetSite(Site site) { NoteLastCall(last_call, site); }
  Site site() const {
    return {__atomic_load_n(&last_call.file, __ATOMIC_RELAXED),
            __atomic_load_n(&last_call.line, __ATOMIC_RELAXED)};
  }

  Site last_call = kNoSite;
  std::atomic<State> state{State::kNotStarted};
  std::atomic<int32_t> task_key{0};
  pthread_t thread{};  // Set before the core first runs.
};

}  // namespace ascsim
