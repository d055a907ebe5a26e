// Integer rounding for the vendor's operator repositories, on the host and in kernels. Valid C++11.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>

namespace Ops {
namespace Base {

// Dividing by 0 gives `x`, and aligning to 0 gives 0.
template <typename T>
constexpr T FloorDiv(T x, T y) {
  return y == 0 ? x : x / y;
}
template <typename T>
constexpr T CeilDiv(T x, T y) {
  return y == 0 ? x : x / y + (x % y != 0 && (x > 0) == (y > 0) ? 1 : 0);
}
template <typename T>
constexpr T FloorAlign(T x, T align) {
  return FloorDiv(x, align) * align;
}
template <typename T>
constexpr T CeilAlign(T x, T align) {
  return CeilDiv(x, align) * align;
}

template <typename T>
bool IsFloatEqual(T a, T b) {
  return std::fabs(a - b) <= std::numeric_limits<T>::epsilon();
}

}  // namespace Base
}  // namespace Ops
