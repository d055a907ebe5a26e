#include "exec/atomic.h"

#include <cmath>
#include <cstring>
#include <type_traits>

#include "machine/mapping.h"

namespace ascsim {
namespace {

template <typename T>
T Combine(AtomicMode mode, T held, T incoming) {
  using Wide = std::conditional_t<std::is_integral_v<T>, int64_t, float>;
  const auto a = Wide{held};
  const auto b = Wide{incoming};
  if (mode == AtomicMode::kAdd) return static_cast<T>(a + b);
  if (std::isnan(a) || std::isnan(b)) return std::isnan(a) ? held : incoming;
  return (mode == AtomicMode::kMax ? b > a : b < a) ? incoming : held;
}

template <typename T>
void CombineAll(AtomicMode mode, Address dst, Address src, uint64_t bytes) {
  for (uint64_t at = 0; at + sizeof(T) <= bytes; at += sizeof(T)) {
    T held;
    T incoming;
    std::memcpy(&held, Pointer(dst + at), sizeof(T));
    std::memcpy(&incoming, Pointer(src + at), sizeof(T));
    held = Combine(mode, held, incoming);
    std::memcpy(Pointer(dst + at), &held, sizeof(T));
  }
}

}  // namespace

void CombineAtomically(const Registers& registers, Address dst, Address src, uint64_t bytes) {
  const AtomicMode mode = registers.atomic_mode;
  switch (registers.atomic_type) {
    case DType::kInt8:
      return CombineAll<int8_t>(mode, dst, src, bytes);
    case DType::kInt16:
      return CombineAll<int16_t>(mode, dst, src, bytes);
    case DType::kInt32:
      return CombineAll<int32_t>(mode, dst, src, bytes);
    case DType::kHalf:
      return CombineAll<half>(mode, dst, src, bytes);
    case DType::kBfloat16:
      return CombineAll<bfloat16_t>(mode, dst, src, bytes);
    default:
      return CombineAll<float>(mode, dst, src, bytes);
  }
}

}  // namespace ascsim
