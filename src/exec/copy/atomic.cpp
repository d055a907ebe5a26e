#include "exec/copy/atomic.h"

#include <cmath>
#include <cstring>
#include <type_traits>

#include "machine/memory/mapping.h"

namespace ascsim {
namespace {

template <typename T>
T Combine(AtomicMode mode, T held, T incoming) {
  using Wide = std::conditional_t<std::is_integral_v<T>, int64_t, float>;
  const auto a = Wide{held};
  const auto b = Wide{incoming};
  if (mode == AtomicMode::kAdd) return static_cast<T>(a + b);
  if (std::isnan(a) || std::isnan(b)) return std::isnan(a) ? held : incoming;
  const bool incoming_is_less = a == b ? std::signbit(b) : b < a;  // -0 is less than 0.
  return incoming_is_less == (mode == AtomicMode::kMin) ? incoming : held;
}

// Infinities become the largest finite values, and NaN becomes 0.
template <typename T>
T Saturated(T value) {
  if (std::isnan(float{value})) return T::FromBits(0);
  return std::isinf(float{value}) ? T::FromBits(value.bits - 1) : value;
}

template <typename T>
void CombineAll(const Registers& registers, Address dst, Address src, uint64_t bytes) {
  for (uint64_t at = 0; at + sizeof(T) <= bytes; at += sizeof(T)) {
    T held;
    T incoming;
    std::memcpy(&held, Pointer(dst + at), sizeof(T));
    std::memcpy(&incoming, Pointer(src + at), sizeof(T));
    held = Combine(registers.atomic_mode, held, incoming);
    if constexpr (kIsFloat16<T>) {
      if (registers.saturate) held = Saturated(held);
    }
    std::memcpy(Pointer(dst + at), &held, sizeof(T));
  }
}

}  // namespace

void CombineAtomically(const Registers& registers, Address dst, Address src, uint64_t bytes) {
  switch (registers.atomic_type) {
    case DType::kInt8:
      return CombineAll<int8_t>(registers, dst, src, bytes);
    case DType::kUint8:
      return CombineAll<uint8_t>(registers, dst, src, bytes);
    case DType::kInt16:
      return CombineAll<int16_t>(registers, dst, src, bytes);
    case DType::kInt32:
      return CombineAll<int32_t>(registers, dst, src, bytes);
    case DType::kHalf:
      return CombineAll<half>(registers, dst, src, bytes);
    case DType::kBfloat16:
      return CombineAll<bfloat16_t>(registers, dst, src, bytes);
    default:
      return CombineAll<float>(registers, dst, src, bytes);
  }
}

}  // namespace ascsim
