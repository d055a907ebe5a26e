// Working memory that handlers keep between instructions, so that none of them allocates.
#pragma once

#include <cstddef>
#include <utility>
#include <vector>

namespace ascsim {

// A kernel that calls exit destroys its thread's variables, and the thread's other cores run on.
template <typename T>
T& PerThread() {
  thread_local T* value = nullptr;
  if (value != nullptr) return *value;
  thread_local const struct Owner {
    ~Owner() { delete std::exchange(value, nullptr); }
  } owner;
  return *(value = new T);
}

// Unlike a vector, it spends no time on clearing what it hands out again.
template <typename T>
class Room {
 public:
  T* For(size_t count) {
    if (items_.size() < count) items_.resize(count);
    return items_.data();
  }
  const T* data() const { return items_.data(); }

 private:
  std::vector<T> items_;
};

}  // namespace ascsim
