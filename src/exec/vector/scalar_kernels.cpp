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

// Stores compute(first source, second source, old result) to every lane.
template <typename Dst, typename Src, typename Compute>
void MapScalars(const LaneArguments& arguments, Compute compute) {
  const uint64_t count = arguments.count;
  ForEachRow(arguments, [&](uint8_t* dst, const uint8_t* a, const uint8_t* b) {
    for (uint64_t i = 0; i < count; ++i) {
      const auto result =
          static_cast<Dst>(compute(Read<Src>(a, i), Read<Src>(b, i), Read<Dst>(dst, i)));
      std::memcpy(dst + i * sizeof(Dst), &result, sizeof(Dst));
    }
  });
}

template <typename T>
T Fit(int64_t value, bool saturate) {
  using Limits = std::numeric_limits<T>;
  return static_cast<T>(saturate ? std::clamp<int64_t>(value, Limits::min(), Limits::max())
                                 : value);
}

// NaN becomes 0.
int64_t RoundToInteger(double value, RoundMode mode = RoundMode::CAST_RINT) {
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
  constexpr uint64_t kSign = std::is_signed_v<T> ? uint64_t{1} << (8 * sizeof(T) - 1) : 0;
  const uint64_t shift = std::min<uint64_t>(arguments.scalar, 8 * sizeof(T));
  MapScalars<T, T>(arguments, [=](uint64_t a, T /*b*/, T /*old*/) {
    return (a << shift & ~kSign) | (a & kSign);
  });
}

// With a mode, signed types round: the last bit that is shifted out is added.
template <typename T>
void ShiftRight(const LaneArguments& arguments) {
  const uint64_t shift = std::min<uint64_t>(arguments.scalar, 8 * sizeof(T));
  const int64_t nudge = std::is_signed_v<T> && arguments.mode != 0 ? int64_t{1} << shift >> 1 : 0;
  MapScalars<T, T>(arguments, [=](int64_t a, T /*b*/, T /*old*/) { return (a + nudge) >> shift; });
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

// The product with the scale is exact in double, so it rounds once.
template <bool kAddsAndRectifies>
void Dequantize(const LaneArguments& arguments) {
  const double scale = Read<half>(&arguments.scalar);
  MapScalars<half, int32_t>(arguments, [&](int64_t a, int64_t b, half /*old*/) {
    return ToHalf(kAddsAndRectifies ? Rectify(Fit<int32_t>(a + b, arguments.saturate) * scale)
                                    : static_cast<double>(a) * scale,
                  arguments.saturate);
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

// The first of two int4b_t is in the low half of their byte.
struct HalfPair {
  half first;
  half second;
};

LaneArguments InPairs(LaneArguments arguments) {
  arguments.count /= 2;
  return arguments;
}

void HalfToInt4(const LaneArguments& arguments) {
  const auto nibble = [&](half value) {
    const int64_t whole = RoundToInteger(value, static_cast<RoundMode>(arguments.mode));
    return (arguments.saturate_casts ? std::clamp<int64_t>(whole, -8, 7) : whole) & 0xF;
  };
  MapScalars<uint8_t, HalfPair>(InPairs(arguments), [&](HalfPair a, HalfPair /*b*/, int /*old*/) {
    return nibble(a.first) | nibble(a.second) << 4;
  });
}

void Int4ToHalf(const LaneArguments& arguments) {
  MapScalars<HalfPair, int8_t>(InPairs(arguments), [](int a, int /*b*/, HalfPair /*old*/) {
    return HalfPair{((a & 0xF) ^ 8) - 8, a >> 4};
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
  table.Cast(DType::kInt64, DType::kFloat) = ToInteger<int64_t, float>;
  table.Cast(DType::kInt32, DType::kInt64) = ToInteger<int32_t, int64_t>;
  table.Cast(DType::kFloat, DType::kInt64) = IntegerToFloat<int64_t>;
}

}  // namespace ascsim
