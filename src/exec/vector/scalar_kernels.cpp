#include "exec/vector/scalar_kernels.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "ascsim/isa/modes.h"

namespace ascsim {
namespace {

using AscendC::RoundMode;

template <typename T>
T Read(const void* from, uint64_t index = 0) {
  T value;
  std::memcpy(&value, static_cast<const uint8_t*>(from) + index * sizeof(T), sizeof(T));
  return value;
}

template <typename Visit>
void ForEachRow(const LaneArguments& arguments, Visit visit) {
  const uint32_t* strides = arguments.row_strides;
  for (uint64_t row = 0; row < arguments.rows; ++row) {
    visit(arguments.dst + row * strides[0], arguments.src[0] + row * strides[1],
          arguments.src[1] + row * strides[2]);
  }
}

// Compilers make SIMD of a simple loop whose length is known, and whose results are local.
constexpr uint64_t kStrip = 64;

// Calls take(results, their place, lanes) with compute(first source, second source, old result)
// for each strip of lanes. The old result has the type Dst.
template <typename Result, typename Dst, typename Src, typename Compute, typename Take>
void MapStrips(const LaneArguments& arguments, Compute compute, Take take) {
  const uint64_t count = arguments.count;
  ForEachRow(arguments, [&](uint8_t* dst, const uint8_t* a, const uint8_t* b) {
    for (uint64_t first = 0; first < count; first += kStrip) {
      Result results[kStrip];
      const auto result = [&](uint64_t i) {
        return static_cast<Result>(compute(Read<Src>(a, i), Read<Src>(b, i), Read<Dst>(dst, i)));
      };
      if (count - first >= kStrip) {
        for (uint64_t i = 0; i < kStrip; ++i) results[i] = result(first + i);
        take(results, dst + first * sizeof(Dst), kStrip);
      } else {
        for (uint64_t i = 0; i < count - first; ++i) results[i] = result(first + i);
        take(results, dst + first * sizeof(Dst), count - first);
      }
    }
  });
}

// Stores compute(first source, second source, old result) to every lane.
template <typename Dst, typename Src, typename Compute>
void MapScalars(const LaneArguments& arguments, Compute compute) {
  MapStrips<Dst, Dst, Src>(arguments, compute,
                           [](const Dst* results, uint8_t* dst, uint64_t count) {
                             std::memcpy(dst, results, count * sizeof(Dst));
                           });
}

// Runs one of the SIMD casts, under the flags of `arguments`.
template <typename Dst, typename Src>
void CastRun(LaneArguments arguments, void* dst, const void* src, uint64_t count, RoundMode mode) {
  arguments.dst = static_cast<uint8_t*>(dst);
  arguments.src[0] = arguments.src[1] = static_cast<const uint8_t*>(src);
  arguments.count = count;
  arguments.src_type = kDTypeOf<Src>;
  arguments.mode = static_cast<uint8_t>(mode);
  arguments.stream = false;
  arguments.rows = 1;
  FindLaneKernel(Op::kCast, kDTypeOf<Dst>, kDTypeOf<Src>)(arguments);
}

template <typename T>
T Fit(int64_t value, bool saturate) {
  using Limits = std::numeric_limits<T>;
  return static_cast<T>(saturate ? std::clamp<int64_t>(value, Limits::min(), Limits::max())
                                 : value);
}

// NaN becomes 0.
inline int64_t RoundToInteger(double value, RoundMode mode = RoundMode::CAST_RINT) {
  if (std::isnan(value)) return 0;
  if (value >= 0x1p63) return INT64_MAX;
  if (value <= -0x1p63) return INT64_MIN;
  if (mode == RoundMode::CAST_FLOOR) value = std::floor(value);
  if (mode == RoundMode::CAST_CEIL) value = std::ceil(value);
  if (mode == RoundMode::CAST_ROUND) value = std::round(value);
  return static_cast<int64_t>(mode <= RoundMode::CAST_RINT ? std::rint(value) : value);
}

half ToHalf(double value, bool saturate) {
  if (!saturate) return value;
  return std::isnan(value) ? 0 : std::clamp(value, -65504.0, 65504.0);
}

double Rectify(double value) { return value <= 0 ? 0 : value; }

template <typename T>
void SaturateAs(Op op, bool with_scalar, const LaneArguments& arguments) {
  MapScalars<T, T>(arguments, [&](int64_t a, int64_t b, T /*old*/) {
    if (with_scalar) b = Read<T>(&arguments.scalar);
    if (op == Op::kMul) return Fit<T>(a * b, true);
    return Fit<T>(op == Op::kAdd ? a + b : a - b, true);
  });
}

// A left shift of a signed type keeps the sign bit.
template <typename T>
void ShiftLeft(const LaneArguments& arguments) {
  using Bits = std::make_unsigned_t<T>;
  constexpr uint64_t kWidth = 8 * sizeof(T);
  constexpr Bits kSign = std::is_signed_v<T> ? Bits{1} << (kWidth - 1) : 0;
  const auto shift = static_cast<int>(arguments.scalar % kWidth);
  const auto moved = static_cast<Bits>(arguments.scalar < kWidth ? ~kSign : 0);
  MapScalars<Bits, Bits>(arguments, [=](uint32_t a, Bits /*b*/, Bits /*old*/) {
    return (a << shift & moved) | (a & kSign);
  });
}

// With a mode, signed types round: the last bit that is shifted out is added.
template <typename T>
void ShiftRight(const LaneArguments& arguments) {
  constexpr uint64_t kWidth = 8 * sizeof(T);
  const auto shift = static_cast<int>(std::min(arguments.scalar, kWidth));
  // It goes in two steps, since C++ has no shift by the whole width.
  const int last_step = std::min(shift, 1);
  const T rounds = std::is_signed_v<T> && arguments.mode != 0 ? last_step : 0;
  MapScalars<T, T>(arguments, [=](T a, T /*b*/, T /*old*/) {
    const auto nearly = a >> (shift - last_step);
    return (nearly >> last_step) + (nearly & rounds);
  });
}

template <typename T>
void MulAddIntegers(const LaneArguments& arguments) {
  MapScalars<T, T>(arguments, [](uint64_t a, uint64_t b, uint64_t old) { return a * b + old; });
}

void AbsOfInt16(const LaneArguments& arguments) {
  MapScalars<int16_t, int16_t>(arguments,
                               [](int a, int /*b*/, int /*old*/) { return std::abs(a); });
}

template <int kSign>
void SumReluOfInt16(const LaneArguments& arguments) {
  MapScalars<int16_t, int16_t>(arguments, [&](int a, int b, int /*old*/) {
    return std::max<int16_t>(Fit<int16_t>(a + kSign * b, arguments.saturate), 0);
  });
}

template <int kSign>
void SumReluToHalf(const LaneArguments& arguments) {
  MapScalars<half, float>(arguments, [&](float a, float b, half /*old*/) {
    return ToHalf(Rectify(a + kSign * b), arguments.saturate);
  });
}

template <int kSign>
void SumReluToInt8(const LaneArguments& arguments) {
  if (arguments.src_type == DType::kInt16) {
    return MapScalars<int8_t, int16_t>(
        arguments, [](int a, int b, int /*old*/) { return std::clamp(a + kSign * b, 0, 127); });
  }
  MapScalars<int8_t, half>(arguments, [&](float a, float b, int /*old*/) {
    return Fit<int8_t>(RoundToInteger(Rectify(half(a + kSign * b))), arguments.saturate_casts);
  });
}

template <typename Dst>
void MulCast(const LaneArguments& arguments) {
  MapScalars<Dst, half>(arguments, [&](float a, float b, int /*old*/) {
    return Fit<Dst>(RoundToInteger(half(a * b)), arguments.saturate_casts);
  });
}

// The float that rounds to the same half as `value`: its last bit is set if any is dropped.
float ToOddFloat(double value) {
  constexpr uint64_t kDropped = (uint64_t{1} << 29) - 1;
  const auto bits = __builtin_bit_cast(uint64_t, value);
  return static_cast<float>(
      __builtin_bit_cast(double, (bits | ((bits & kDropped) + kDropped)) & ~kDropped));
}

// The product with the scale is exact in double, so it rounds once.
template <bool kAddsAndRectifies>
void Dequantize(const LaneArguments& arguments) {
  const double scale = Read<half>(&arguments.scalar);
  const bool saturate = arguments.saturate;
  MapStrips<float, uint16_t, int32_t>(
      arguments,
      [=](int32_t a, int32_t b, uint16_t /*old*/) {
        return ToOddFloat(kAddsAndRectifies
                              ? Rectify(Fit<int32_t>(int64_t{a} + b, saturate) * scale)
                              : a * scale);
      },
      [&](const float* products, uint8_t* dst, uint64_t count) {
        float copies[kStrip];  // Handing `products` on would make them other than local.
        std::memcpy(copies, products, count * sizeof(float));
        CastRun<half, float>(arguments, dst, copies, count, RoundMode::CAST_RINT);
      });
}

template <typename Dst, typename Src>
void ToInteger(const LaneArguments& arguments) {
  const auto mode = static_cast<RoundMode>(arguments.mode);
  const bool saturate = arguments.saturate_casts;
  MapScalars<Dst, Src>(arguments, [=](Src a, Src /*b*/, Dst /*old*/) {
    if constexpr (std::is_integral_v<Src>) {
      return Fit<Dst>(a, saturate);
    } else {
      return Fit<Dst>(RoundToInteger(a, mode), saturate);
    }
  });
}

template <typename Dst>
void FloatingToInteger(const LaneArguments& arguments) {
  if (arguments.src_type == DType::kHalf) return ToInteger<Dst, half>(arguments);
  if (arguments.src_type == DType::kFloat) return ToInteger<Dst, float>(arguments);
  ToInteger<Dst, bfloat16_t>(arguments);
}

// The cast from float to float does the rounding.
void FloatToInt64(const LaneArguments& arguments) {
  const auto mode = std::min(static_cast<RoundMode>(arguments.mode), RoundMode::CAST_TRUNC);
  MapStrips<float, int64_t, float>(
      arguments, [](float a, float /*b*/, int64_t /*old*/) { return a; },
      [&](const float* values, uint8_t* dst, uint64_t count) {
        float wholes[kStrip];
        std::memcpy(wholes, values, count * sizeof(float));
        CastRun<float, float>(arguments, wholes, wholes, count, mode);
        for (uint64_t i = 0; i < count; ++i) {
          const int64_t whole = RoundToInteger(wholes[i], RoundMode::CAST_TRUNC);
          std::memcpy(dst + i * sizeof(whole), &whole, sizeof(whole));
        }
      });
}

float RoundToFloat(int64_t value, RoundMode mode) {
  constexpr int kFloatDigits = std::numeric_limits<float>::digits;
  const uint64_t size = value < 0 ? -static_cast<uint64_t>(value) : value;
  if (size >> kFloatDigits == 0 || mode <= RoundMode::CAST_RINT) return static_cast<float>(value);
  const uint64_t unit = uint64_t{1} << (64 - __builtin_clzll(size) - kFloatDigits);
  uint64_t nudge = mode == RoundMode::CAST_ROUND ? unit / 2 : 0;
  if (mode == (value < 0 ? RoundMode::CAST_FLOOR : RoundMode::CAST_CEIL)) nudge = unit - 1;
  const auto rounded = static_cast<float>((size + nudge) & -unit);
  return value < 0 ? -rounded : rounded;
}

template <typename Src>
void IntegerToFloat(const LaneArguments& arguments) {
  const auto mode = static_cast<RoundMode>(arguments.mode);
  MapScalars<float, Src>(arguments,
                         [=](Src a, Src /*b*/, float /*old*/) { return RoundToFloat(a, mode); });
}

// Casts of int4b_t go through int8_t. The first of two is in the low half of their byte.
constexpr uint64_t kStripOfPairs = 128;

// Calls visit(dst, src, first_pair, pairs).
template <typename Visit>
void ForEachStripOfPairs(const LaneArguments& arguments, Visit visit) {
  const uint64_t pairs = arguments.count / 2;
  ForEachRow(arguments, [&](uint8_t* dst, const uint8_t* src, const uint8_t* /*b*/) {
    for (uint64_t first = 0; first < pairs; first += kStripOfPairs)
      visit(dst, src, first, std::min(pairs - first, kStripOfPairs));
  });
}

void HalfToInt4(const LaneArguments& arguments) {
  const int16_t low = arguments.saturate_casts ? -8 : INT8_MIN;
  const int16_t high = arguments.saturate_casts ? 7 : INT8_MAX;
  const auto nibble = [=](int16_t whole) { return std::min(std::max(whole, low), high) & 0xF; };
  ForEachStripOfPairs(arguments,
                      [&](uint8_t* dst, const uint8_t* src, uint64_t first, uint64_t pairs) {
                        int8_t wholes[2 * kStripOfPairs] = {};
                        CastRun<int8_t, half>(arguments, wholes, src + 2 * first * sizeof(half),
                                              2 * pairs, static_cast<RoundMode>(arguments.mode));
                        uint8_t packed[kStripOfPairs];
                        for (uint64_t i = 0; i < kStripOfPairs; ++i)
                          packed[i] = nibble(wholes[2 * i]) | nibble(wholes[2 * i + 1]) << 4;
                        std::memcpy(dst + first, packed, pairs);
                      });
}

void Int4ToHalf(const LaneArguments& arguments) {
  ForEachStripOfPairs(arguments,
                      [&](uint8_t* dst, const uint8_t* src, uint64_t first, uint64_t pairs) {
                        uint8_t packed[kStripOfPairs] = {};
                        std::memcpy(packed, src + first, pairs);
                        int8_t wholes[2 * kStripOfPairs];
                        for (uint64_t i = 0; i < kStripOfPairs; ++i) {
                          wholes[2 * i] = ((packed[i] & 0xF) ^ 8) - 8;
                          wholes[2 * i + 1] = (packed[i] >> 4 ^ 8) - 8;
                        }
                        CastRun<half, int8_t>(arguments, dst + 2 * first * sizeof(half), wholes,
                                              2 * pairs, RoundMode::CAST_NONE);
                      });
}

template <typename T>
void RegisterIntegers(LaneKernelTable& table) {
  table.At(Op::kShiftLeft, kDTypeOf<T>) = ShiftLeft<T>;
  table.At(Op::kShiftRight, kDTypeOf<T>) = ShiftRight<T>;
  table.At(Op::kMulAddDst, kDTypeOf<T>) = MulAddIntegers<std::make_unsigned_t<T>>;
}

}  // namespace

void SaturateIntegers(Op op, bool with_scalar, const LaneArguments& arguments) {
  arguments.src_type == DType::kInt16 ? SaturateAs<int16_t>(op, with_scalar, arguments)
                                      : SaturateAs<int32_t>(op, with_scalar, arguments);
}

void CastToInteger(DType dst, const LaneArguments& arguments) {
  if (dst == DType::kInt8) return ToInteger<int8_t, half>(arguments);
  if (dst == DType::kUint8) return ToInteger<uint8_t, half>(arguments);
  dst == DType::kInt16 ? FloatingToInteger<int16_t>(arguments)
                       : FloatingToInteger<int32_t>(arguments);
}

void CastIntegerToFloat(const LaneArguments& arguments) { IntegerToFloat<int32_t>(arguments); }

void RegisterScalarKernels(LaneKernelTable& table) {
  RegisterIntegers<int16_t>(table);
  RegisterIntegers<uint16_t>(table);
  RegisterIntegers<int32_t>(table);
  RegisterIntegers<uint32_t>(table);
  table.At(Op::kAbs, DType::kInt16) = AbsOfInt16;
  table.At(Op::kAddRelu, DType::kInt16) = SumReluOfInt16<1>;
  table.At(Op::kSubRelu, DType::kInt16) = SumReluOfInt16<-1>;
  table.At(Op::kAddReluCast, DType::kHalf) = SumReluToHalf<1>;
  table.At(Op::kSubReluCast, DType::kHalf) = SumReluToHalf<-1>;
  table.At(Op::kAddReluCast, DType::kInt8) = SumReluToInt8<1>;
  table.At(Op::kSubReluCast, DType::kInt8) = SumReluToInt8<-1>;
  table.At(Op::kMulCast, DType::kInt8) = MulCast<int8_t>;
  table.At(Op::kMulCast, DType::kUint8) = MulCast<uint8_t>;
  table.At(Op::kAddDeqRelu, DType::kHalf) = Dequantize<true>;
  table.At(Op::kCastDequant, DType::kHalf) = Dequantize<false>;

  table.Cast(DType::kHalf, DType::kInt4) = Int4ToHalf;
  table.Cast(DType::kInt4, DType::kHalf) = HalfToInt4;
  table.Cast(DType::kHalf, DType::kInt32) = Dequantize<false>;
  table.Cast(DType::kInt16, DType::kInt32) = ToInteger<int16_t, int32_t>;
  table.Cast(DType::kInt64, DType::kInt32) = ToInteger<int64_t, int32_t>;
  table.Cast(DType::kInt64, DType::kFloat) = FloatToInt64;
  table.Cast(DType::kInt32, DType::kInt64) = ToInteger<int32_t, int64_t>;
  table.Cast(DType::kFloat, DType::kInt64) = IntegerToFloat<int64_t>;
}

}  // namespace ascsim
