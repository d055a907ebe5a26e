#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace ascsim {

// Threads that each run one job per Start. They spin briefly before they sleep, since the rounds of
// a launch can be microseconds apart.
class WorkerPool {
 public:
  // Makes as many of `count` threads as the system allows. They are numbered from 1.
  WorkerPool(uint32_t count, std::function<void(uint32_t)> job);
  ~WorkerPool();

  uint32_t size() const { return static_cast<uint32_t>(threads_.size()); }
  void Start();
  void Wait();

 private:
  void Serve(uint32_t number);
  template <typename Ready>
  void WaitUntil(std::condition_variable& wake, Ready ready);

  std::function<void(uint32_t)> job_;
  std::vector<std::thread> threads_;
  std::mutex mutex_;
  std::condition_variable started_;
  std::condition_variable finished_;
  std::atomic<uint64_t> generation_{0};
  std::atomic<uint32_t> busy_{0};
  std::atomic<bool> stopping_{false};
};

}  // namespace ascsim
