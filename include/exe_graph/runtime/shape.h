// A tensor's dimensions, as tiling and inference functions see them. Valid C++11.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <limits>

namespace gert {

class Shape {
 public:
  enum : size_t { kMaxDimNum = 25 };
  enum : int64_t { kInvalidDimValue = std::numeric_limits<int64_t>::min() };

  Shape() = default;
  Shape(std::initializer_list<int64_t> dims) {
    for (const int64_t dim : dims) AppendDim(dim);
  }

  size_t GetDimNum() const { return count_; }
  void SetDimNum(size_t count) { count_ = count < kMaxDimNum ? count : size_t{kMaxDimNum}; }
  int64_t GetDim(size_t index) const {
    return index < kMaxDimNum ? dims_[index] : int64_t{kInvalidDimValue};
  }
  void SetDim(size_t index, int64_t value) {
    if (index >= kMaxDimNum) return;
    dims_[index] = value;
    // As in the vendor's class, the rank grows only up to the index, and so leaves this one out.
    if (index > count_) count_ = index;
  }
  Shape& AppendDim(int64_t value) {
    if (count_ < kMaxDimNum) dims_[count_++] = value;
    return *this;
  }
  bool IsScalar() const { return count_ == 0; }
  void SetScalar() { count_ = 0; }

  int64_t GetShapeSize() const {
    int64_t size = 1;
    for (size_t index = 0; index < count_; ++index) {
      if (__builtin_mul_overflow(size, dims_[index], &size)) return kInvalidDimValue;
    }
    return size;
  }

  const int64_t& operator[](size_t index) const { return dims_[index]; }
  int64_t& operator[](size_t index) { return dims_[index]; }
  bool operator==(const Shape& other) const {
    for (size_t index = 0; index < count_; ++index) {
      if (dims_[index] != other.dims_[index]) return false;
    }
    return count_ == other.count_;
  }
  bool operator!=(const Shape& other) const { return !(*this == other); }

 private:
  size_t count_ = 0;
  int64_t dims_[kMaxDimNum] = {};
};

}  // namespace gert
