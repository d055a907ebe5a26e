// What a graph compiler hands to the function that infers bounds on shapes. A single call's shapes
// are known, so such a function is compiled and never called. Valid C++11.
#pragma once

#include <cstddef>

#include "exe_graph/runtime/extended_kernel_context.h"

namespace gert {

template <typename T>
class Range {
 public:
  Range() = default;
  explicit Range(T* both) : min_(both), max_(both) {}
  Range(T* least, T* most) : min_(least), max_(most) {}

  T* GetMin() const { return min_; }
  T* GetMax() const { return max_; }
  void SetMin(T* least) { min_ = least; }
  void SetMax(T* most) { max_ = most; }

 private:
  T* min_ = nullptr;
  T* max_ = nullptr;
};

class InferShapeRangeContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  static const Range<Shape>* GetInputShapeRange(size_t /*index*/) { return nullptr; }
  static const Range<Shape>* GetOptionalInputShapeRange(size_t /*ir_index*/) { return nullptr; }
  static Range<Shape>* GetOutputShapeRange(size_t /*index*/) { return nullptr; }
};

}  // namespace gert
