#pragma once

#include <atomic>
#include <mutex>
#include <new>
#include <thread>

namespace ascsim {

// A recursive mutex that takes turns. With a plain one, a thread that launches in a loop takes the
// lock again before a waiting thread has woken, for ever.
class HostLock {
 public:
  void lock() {
    if (owner_.load(std::memory_order_relaxed) != std::this_thread::get_id()) {
      const std::lock_guard next(next_in_line_);
      held_.lock();
      owner_.store(std::this_thread::get_id(), std::memory_order_relaxed);
    }
    ++depth_;
  }
  void unlock() {
    if (--depth_ != 0) return;
    owner_.store({}, std::memory_order_relaxed);
    held_.unlock();
  }
  // For the child of a fork, which lacks the thread that may have been waiting.
  void ForgetWaiters() { new (&next_in_line_) std::mutex; }

 private:
  std::mutex next_in_line_;
  std::mutex held_;
  std::atomic<std::thread::id> owner_{};
  int depth_ = 0;
};

}  // namespace ascsim
