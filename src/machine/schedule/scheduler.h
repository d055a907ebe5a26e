// Runs the cores of a launch on a few threads, with results that do not depend on how many.
//
// A launch goes in rounds of two phases. In the first, every core runs in parallel until it ends,
// needs to communicate, or has used up its budget of calls. In the second, one thread carries out
// the cores' requests in core order, and judges whether the launch can still end.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "machine/core.h"
#include "machine/schedule/hang_prover.h"
#include "machine/schedule/verdicts.h"
#include "machine/schedule/watchdog.h"
#include "machine/schedule/worker_pool.h"

namespace ascsim {

struct LaunchResult {
  enum class Outcome : uint8_t { kCompleted, kFaulted, kHung, kOutOfMemory };
  Outcome outcome = Outcome::kCompleted;
  std::vector<Finding> findings;
  // What was held back, so that the findings could be reported first.
  std::optional<int> exit_status;  // Of a kernel that called exit.
  int signal = 0;
};

class Scheduler {
 public:
  using CoreFactory = std::function<std::unique_ptr<Core>()>;

  Scheduler(uint32_t threads, CoreFactory make_core);

  LaunchResult Run(const Launch& launch, const Limits& limits);
  // Threads do not survive a fork.
  void ForgetThreads();

 private:
  // A core that has left its tasks unfinished.
  struct Casualty {
    Ending ending;
    Whereabouts where;
    int exit_status;
  };

  struct alignas(64) Worker {
    std::vector<std::unique_ptr<Core>> spare;  // Reused last in, first out, to stay in the cache.
    std::vector<std::unique_ptr<Core>> paused;
    std::vector<Finding> findings;
    std::vector<Casualty> casualties;
    bool retired_one = false;
  };

  bool LooksLarge() const;
  void WakeHelpers();
  void Work(uint32_t number);
  uint32_t TakeCoreIndex();
  void StartCores(uint32_t number);
  static void Retire(Worker& worker, std::unique_ptr<Core> core);
  void RunRound();
  void RunSolos();
  Runner::Activity ServeRequests();
  void Judge(const Runner::Activity& activity, LaunchResult& result);
  void Collect(const Stop& stop, LaunchResult& result);

  CoreFactory make_core_;
  SharedState shared_;
  std::vector<Worker> workers_;
  std::unique_ptr<WorkerPool> pool_;
  std::unique_ptr<Watchdog> watchdog_;
  HangProver prover_;

  const Launch* launch_ = nullptr;
  std::atomic<uint32_t> next_core_{0};
  uint32_t phase_ = 0;
  uint64_t calls_in_stretch_ = 0;  // See Printout.
  bool helpers_awake_ = false;
  bool cancelled_ = false;
  const Core* soloist_ = nullptr;     // The one core that this round runs, if it is not all.
  std::vector<Core*> paused_;         // In core order.
  std::vector<Core*> running_;        // Those of them that wait for nothing.
  std::vector<Whereabouts> stopped_;  // The cores that the watchdog found unfinished.
};

}  // namespace ascsim
