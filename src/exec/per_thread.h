// Working memory that handlers keep between instructions, so that none of them allocates.
#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

namespace ascsim {

// One for each type that PerThread is asked for. Thread-local storage itself is scarce in a library
// that is loaded late.
inline std::vector<std::shared_ptr<void>>& ObjectsOfThisThread() {
  thread_local std::vector<std::shared_ptr<void>>* objects = nullptr;
  if (objects != nullptr) return *objects;
  // A kernel that calls exit destroys its thread's variables, and the thread's other cores run on.
  thread_local const struct Owner {
    ~Owner() { delete std::exchange(objects, nullptr); }
  } owner;
  return *(objects = new std::vector<std::shared_ptr<void>>);
}
inline std::atomic<size_t> types_per_thread{0};

template <typename T>
T& PerThread() {
  static const size_t index = types_per_thread++;
  std::vector<std::shared_ptr<void>>& objects = ObjectsOfThisThread();
  if (index >= objects.size()) objects.resize(index + 1);
  if (objects[index] == nullptr) objects[index] = std::make_shared<T>();
  return *static_cast<T*>(objects[index].get());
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
