// Runs the cores of a launch on a few threads, with results that do not depend on how many.
//
// A launch goes in rounds of two phases. In the first, every core runs in parallel until it ends or
// needs to communicate. In the second, one thread carries out those requests in core order. A
// kernel whose cores never communicate is a single parallel phase.
#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "machine/core.h"
#include "machine/schedule/worker_pool.h"

namespace ascsim {

struct LaunchResult {
  enum class Outcome : uint8_t { kCompleted, kFaulted, kHung, kOutOfMemory };
  Outcome outcome = Outcome::kCompleted;
  std::vector<Finding> findings;
  std::string output;
};

class Scheduler {
 public:
  using CoreFactory = std::function<std::unique_ptr<Core>()>;

  Scheduler(uint32_t threads, CoreFactory make_core);

  LaunchResult Run(const Launch& launch);
  // Threads do not survive a fork.
  void ForgetThreads();

 private:
  struct alignas(64) Worker {
    std::vector<std::unique_ptr<Core>> spare;  // Reused last in, first out, to stay in the cache.
    std::vector<std::unique_ptr<Core>> paused;
    std::vector<Finding> findings;
    std::vector<Core::Printed> printed;
    bool faulted = false;
    bool progressed = false;
    bool out_of_memory = false;
  };

  bool LooksLarge() const;
  void WakeHelpers();
  void Work(uint32_t number);
  void StartCores(uint32_t number);
  static void Retire(Worker& worker, std::unique_ptr<Core> core);
  void RunRound();
  bool ServeRequests();
  void Cancel(LaunchResult& result);
  void Collect(LaunchResult& result);

  CoreFactory make_core_;
  std::vector<Worker> workers_;
  std::unique_ptr<WorkerPool> pool_;

  const Launch* launch_ = nullptr;
  std::atomic<uint32_t> next_core_{0};
  uint32_t phase_ = 0;
  bool helpers_awake_ = false;
  uint64_t fruitless_polls_ = 0;
  std::vector<Core*> paused_;  // In core order.
  std::map<Channel, uint32_t> signals_;
};

}  // namespace ascsim
