// What the scalar unit computes beyond plain C++: conversions, bit counts and rounding division.
#pragma once

#include <cstdint>
#include <type_traits>

#include "ascsim/api/availability.h"
#include "ascsim/api/vector/cast.h"
#include "ascsim/isa/float16.h"

namespace ascsim {

// Saturates, and takes NaN to 0.
template <AscendC::RoundMode mode>
int32_t RoundToInt32(float value) {
  using AscendC::RoundMode;
  constexpr float kLimit = 2147483648.0F;
  if (__builtin_isnan(value)) return 0;
  if (value >= kLimit || value <= -kLimit) return value > 0 ? INT32_MAX : INT32_MIN;
  if (mode == RoundMode::CAST_FLOOR) return static_cast<int32_t>(__builtin_floorf(value));
  if (mode == RoundMode::CAST_CEIL) return static_cast<int32_t>(__builtin_ceilf(value));
  if (mode == RoundMode::CAST_ROUND) return static_cast<int32_t>(__builtin_roundf(value));
  return static_cast<int32_t>(__builtin_rintf(value));
}

// Of the two halves around an inexact value, the one whose last bit is set.
inline half RoundToOddHalf(float value) {
  const half nearest(value);
  const float back = nearest;
  if (back == value || __builtin_isnan(value) || nearest.bits % 2 != 0) return nearest;
  const int step = __builtin_fabsf(back) > __builtin_fabsf(value) ? -1 : 1;
  return half::FromBits(static_cast<uint16_t>(nearest.bits + step));
}

template <int bit>
constexpr uint64_t BitsEqualTo(uint64_t value) {
  static_assert(bit == 0 || bit == 1, "countValue must be 0 or 1");
  ASCSIM_REQUIRE(Constant<bit>, kBitCounts, "counting bits");
  return bit == 1 ? value : ~value;
}

}  // namespace ascsim

namespace AscendC {

using float16_t = half;
using float32_t = float;

template <typename T>
uint64_t GetScalarBitcodeValue(T scalarValue) {
  return ascsim::ScalarBits(scalarValue);
}

template <typename T, typename U, RoundMode roundMode>
U ScalarCast(T valueIn) {
  ASCSIM_REQUIRE(T, kScalarCast, "the scalar Cast");
  constexpr bool kToHalf = std::is_same_v<U, half> && roundMode == RoundMode::CAST_ODD;
  constexpr bool kToInteger =
      std::is_same_v<U, int32_t> &&
      (roundMode == RoundMode::CAST_RINT || roundMode == RoundMode::CAST_FLOOR ||
       roundMode == RoundMode::CAST_CEIL || roundMode == RoundMode::CAST_ROUND);
  static_assert(std::is_same_v<T, float> && (kToHalf || kToInteger),
                "the scalar Cast takes a float to half with CAST_ODD, or to int32_t with "
                "CAST_RINT, CAST_FLOOR, CAST_CEIL or CAST_ROUND");
  if constexpr (kToHalf) {
    return ascsim::RoundToOddHalf(valueIn);
  } else {
    return ascsim::RoundToInt32<roundMode>(valueIn);
  }
}
template <typename T, typename U, RoundMode roundMode>
U Cast(T valueIn) {
  return ScalarCast<T, U, roundMode>(valueIn);
}

template <typename T = bfloat16_t>
constexpr float ToFloat(const T& bVal) {
  ASCSIM_REQUIRE(T, kScalarBfloat16Casts, "ToFloat");
  static_assert(std::is_same_v<T, bfloat16_t> || std::is_same_v<T, float>,
                "ToFloat takes a bfloat16_t; cast other types");
  return bVal;
}
template <typename Deferred = void>
constexpr bfloat16_t ToBfloat16(const float& fVal) {
  ASCSIM_REQUIRE(Deferred, kScalarBfloat16Casts, "ToBfloat16");
  return fVal;
}
template <typename T, std::enable_if_t<std::is_same_v<T, bfloat16_t>, int> = 0>
constexpr float Cast(const T& bVal) {
  return ToFloat(bVal);
}
template <typename T, std::enable_if_t<std::is_same_v<T, float>, int> = 0>
constexpr bfloat16_t Cast(const T& fVal) {
  return ToBfloat16<T>(fVal);
}

template <int countValue>
constexpr int64_t GetBitCount(uint64_t valueIn) {
  return __builtin_popcountll(ascsim::BitsEqualTo<countValue>(valueIn));
}
// -1 if there is no such bit.
template <int countValue>
constexpr int64_t GetSFFValue(uint64_t valueIn) {
  return __builtin_ffsll(static_cast<int64_t>(ascsim::BitsEqualTo<countValue>(valueIn))) - 1;
}
template <int kDeferred = 1>
constexpr int64_t CountLeadingZero(uint64_t valueIn) {
  return valueIn == 0 ? 64 : __builtin_clzll(ascsim::BitsEqualTo<kDeferred>(valueIn));
}
// -1 if every bit is the same.
template <int kDeferred = 1>
constexpr int64_t CountBitsCntSameAsSignBit(int64_t valueIn) {
  const auto differing = static_cast<uint64_t>(valueIn < 0 ? ~valueIn : valueIn);
  return differing == 0 ? -1 : CountLeadingZero<kDeferred>(differing) - 1;
}

// The older spellings.
template <int countValue>
constexpr int64_t ScalarGetCountOfValue(uint64_t valueIn) {
  return GetBitCount<countValue>(valueIn);
}
template <int countValue>
constexpr int64_t ScalarGetSFFValue(uint64_t valueIn) {
  return GetSFFValue<countValue>(valueIn);
}
template <int kDeferred = 1>
constexpr int64_t ScalarCountLeadingZero(uint64_t valueIn) {
  return CountLeadingZero<kDeferred>(valueIn);
}

// Many kernels define these names for themselves. Being templates, ours give way to theirs.
template <typename Weak = void>
constexpr uint32_t DivCeil(uint32_t a, uint32_t b) {
  return (a + b - 1) / b;
}
template <typename Weak = void>
constexpr uint32_t Ceil(uint32_t a, uint32_t b) {
  return DivCeil(a, b);
}
template <typename Weak = void>
constexpr uint32_t AlignUp(uint32_t a, uint32_t b) {
  return DivCeil(a, b) * b;
}
template <typename Weak = void>
constexpr int32_t CeilDivision(int32_t num1, int32_t num2) {
  return num2 == 0 ? 0 : static_cast<int32_t>((int64_t{num1} + num2 - 1) / num2);
}
// The empty pack ranks this below a user's function of the same name.
template <typename A, typename B, typename... None>
constexpr auto CeilDiv(const A& a, const B& b, None... /*none*/) -> decltype(a / b) {
  return b == 0 ? 0 : (a + b - 1) / b;
}
template <typename A, typename B, typename... None>
constexpr A CeilAlign(A a, B b, None... /*none*/) {
  return static_cast<A>(b == 0 ? a : (a + b - 1) / b * b);
}
template <typename A, typename B, typename... None>
constexpr A Align(A a, B b, None... /*none*/) {
  return CeilAlign(a, b);
}

// Only the 950 has this class.
template <typename T>
struct NumericLimits {
  ASCSIM_REQUIRE(T, kCallsOf950, "NumericLimits");
  static T Max(...), Lowest(...), Min(...), Infinity(...), NegativeInfinity(...), QuietNaN(...),
      SignalingNaN(...), DeNormMin(...);
};

}  // namespace AscendC

// Global on the device. On an Arm host, other code may take these names from <arm_neon.h>.
#if defined(ASCSIM_DEVICE_LANGUAGE) || !defined(__ARM_NEON)
using AscendC::float16_t;
using AscendC::float32_t;
#endif
