#pragma once

#include <algorithm>
#include <vector>

namespace ascsim {

// Makes objects that stay where they are until the pool goes. It allocates many at once, but never
// more than it has given out already, since most tasks need only one or two.
template <typename T>
class ObjectPool {
 public:
  size_t size() const { return size_; }
  T& Add() {
    if (left_ == 0) {
      const size_t count = std::clamp<size_t>(size_, 1, kMaxAtOnce);
      next_ = chunks_.emplace_back(count).data();
      left_ = count;
    }
    --left_;
    ++size_;
    return *next_++;
  }

 private:
  static constexpr size_t kMaxAtOnce = 64;

  std::vector<std::vector<T>> chunks_;
  T* next_ = nullptr;
  size_t left_ = 0;
  size_t size_ = 0;
};

}  // namespace ascsim
