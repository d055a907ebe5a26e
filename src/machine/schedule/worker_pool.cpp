#include "machine/schedule/worker_pool.h"

#include <chrono>
#include <system_error>

namespace ascsim {
namespace {

constexpr std::chrono::microseconds kSpinTime{50};

}  // namespace

WorkerPool::WorkerPool(uint32_t count, std::function<void(uint32_t)> job) : job_(std::move(job)) {
  try {
    for (uint32_t number = 1; number <= count; ++number) {
      threads_.emplace_back([this, number] { Serve(number); });
    }
  } catch (const std::system_error&) {
    // Fewer threads give the same results.
  }
}

WorkerPool::~WorkerPool() {
  stopping_ = true;
  Start();
  for (std::thread& thread : threads_) thread.join();
}

template <typename Ready>
void WorkerPool::WaitUntil(std::condition_variable& wake, Ready ready) {
  const auto deadline = std::chrono::steady_clock::now() + kSpinTime;
  while (std::chrono::steady_clock::now() < deadline) {
    if (ready()) return;
  }
  std::unique_lock lock(mutex_);
  wake.wait(lock, ready);
}

void WorkerPool::Start() {
  {
    const std::lock_guard lock(mutex_);
    busy_ = size();
    ++generation_;
  }
  started_.notify_all();
}

void WorkerPool::Wait() {
  WaitUntil(finished_, [this] { return busy_ == 0; });
}

void WorkerPool::Serve(uint32_t number) {
  for (uint64_t served = 0;; ++served) {
    WaitUntil(started_, [&] { return generation_ != served; });
    if (stopping_) return;
    job_(number);
    if (--busy_ == 0) {
      const std::lock_guard lock(mutex_);
      finished_.notify_one();
    }
  }
}

}  // namespace ascsim
