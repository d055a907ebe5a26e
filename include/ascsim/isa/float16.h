// half and bfloat16_t: trivial constexpr classes, since clang 14 has no _Float16 on x86.
#pragma once

#include <cstdint>
#include <type_traits>

#include "ascsim/isa/core_state.h"

namespace ascsim {

// Tells the checker that a kernel did scalar arithmetic which the device compiler refuses.
ASCSIM_EXPORT void NoteScalarFloat16(bool is_bfloat16, bool is_comparison);

// An IEEE binary format of 16 bits. Conversions round to nearest, ties to even.
template <int kMantissaBits>
struct Float16Format {
  static constexpr int kBias = (1 << (14 - kMantissaBits)) - 1;
  static constexpr uint32_t kInfinity = 0x7FFFU >> kMantissaBits << kMantissaBits;

  static constexpr uint16_t Encode(double value) {
    const auto bits = __builtin_bit_cast(uint64_t, value);
    const auto sign = static_cast<uint32_t>(bits >> 48) & 0x8000U;
    const int exponent = static_cast<int>(bits >> 52 & 0x7FF) - 1023 + kBias;
    const uint64_t fraction = bits & ((uint64_t{1} << 52) - 1);
    if (exponent == 1024 + kBias && fraction != 0) {
      const auto payload = static_cast<uint32_t>(fraction >> (52 - kMantissaBits));
      return static_cast<uint16_t>(sign | kInfinity | 1U << (kMantissaBits - 1) | payload);
    }
    if (exponent > 2 * kBias) return static_cast<uint16_t>(sign | kInfinity);
    const int dropped = 52 - kMantissaBits + (exponent < 1 ? 1 - exponent : 0);
    if (dropped > 53) return static_cast<uint16_t>(sign);
    const uint64_t significand = fraction | uint64_t{1} << 52;
    const uint64_t nudge = (uint64_t{1} << (dropped - 1)) - 1 + (significand >> dropped & 1);
    // The leading one, and any carry out of the mantissa, add into the exponent.
    const auto base = static_cast<uint32_t>(exponent < 1 ? 0 : exponent - 1) << kMantissaBits;
    return static_cast<uint16_t>(sign | (base + ((significand + nudge) >> dropped)));
  }

  static constexpr float Decode(uint16_t bits) {
    const uint32_t sign = (bits & 0x8000U) << 16;
    const uint32_t magnitude = (bits & 0x7FFFU) << (23 - kMantissaBits);
    if (kBias == 127) return __builtin_bit_cast(float, sign | magnitude);
    if ((bits & kInfinity) == kInfinity) {
      return __builtin_bit_cast(float, sign | magnitude | 0x7F800000U);
    }
    constexpr auto kRebias = __builtin_bit_cast(float, uint32_t{254 - kBias} << 23);
    const float value = __builtin_bit_cast(float, magnitude) * kRebias;
    return sign != 0 ? -value : value;
  }
};

template <typename Self, int kMantissaBits>
struct Float16 {
  using Format = Float16Format<kMantissaBits>;
  uint16_t bits;

  Float16() = default;
  template <
      typename T,
      std::enable_if_t<std::is_convertible_v<T, double> && !std::is_base_of_v<Float16, T>, int> = 0>
  constexpr Float16(T value) : bits(Format::Encode(static_cast<double>(value))) {}
  constexpr operator float() const { return Format::Decode(bits); }

  static constexpr Self FromBits(uint16_t pattern) {
    Self value{};
    value.bits = pattern;
    return value;
  }
  constexpr Self operator-() const { return FromBits(static_cast<uint16_t>(bits ^ 0x8000U)); }
  constexpr Self operator+() const { return FromBits(bits); }
};

}  // namespace ascsim

struct half : ascsim::Float16<half, 10> {
  using Float16::Float16;
};
struct bfloat16_t : ascsim::Float16<bfloat16_t, 7> {
  using Float16::Float16;
};

namespace ascsim {

template <typename T>
inline constexpr bool kIsFloat16 = std::is_same_v<T, half> || std::is_same_v<T, bfloat16_t>;

// The 16-bit type that `A op B` is computed in. With a float or double on one side there is none,
// and the built-in operator takes over.
template <typename A, typename B>
using Float16Result =
    std::enable_if_t<(kIsFloat16<A> && (std::is_same_v<A, B> || std::is_integral_v<B>)) ||
                         (kIsFloat16<B> && std::is_integral_v<A>),
                     std::conditional_t<kIsFloat16<A>, A, B>>;

template <typename T>
[[gnu::always_inline]] constexpr void NoteScalarUse(bool is_comparison) {
  if (!__builtin_is_constant_evaluated() && core_state.checking) {
    NoteScalarFloat16(std::is_same_v<T, bfloat16_t>, is_comparison);
  }
}

}  // namespace ascsim

#define ASCSIM_FLOAT16_OPERATOR(op, Result, is_comparison)                    \
  template <typename A, typename B, typename T = ascsim::Float16Result<A, B>> \
  [[gnu::always_inline]] constexpr Result operator op(A a, B b) {             \
    ascsim::NoteScalarUse<T>(is_comparison);                                  \
    return Result(static_cast<float>(T(a)) op static_cast<float>(T(b)));      \
  }
#define ASCSIM_FLOAT16_ARITHMETIC(op)                                                 \
  ASCSIM_FLOAT16_OPERATOR(op, T, false)                                               \
  template <typename A, typename B, std::enable_if_t<ascsim::kIsFloat16<A>, int> = 0> \
  [[gnu::always_inline]] constexpr A& operator op##=(A& a, B b) {                     \
    return a = A(a op b);                                                             \
  }

ASCSIM_FLOAT16_ARITHMETIC(+)
ASCSIM_FLOAT16_ARITHMETIC(-)
ASCSIM_FLOAT16_ARITHMETIC(*)
ASCSIM_FLOAT16_ARITHMETIC(/)
ASCSIM_FLOAT16_OPERATOR(==, bool, true)
ASCSIM_FLOAT16_OPERATOR(!=, bool, true)
ASCSIM_FLOAT16_OPERATOR(<, bool, true)
ASCSIM_FLOAT16_OPERATOR(<=, bool, true)
ASCSIM_FLOAT16_OPERATOR(>, bool, true)
ASCSIM_FLOAT16_OPERATOR(>=, bool, true)
#undef ASCSIM_FLOAT16_ARITHMETIC
#undef ASCSIM_FLOAT16_OPERATOR
