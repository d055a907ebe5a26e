#include "utils/cast.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstring>

namespace custom_ops {
namespace {

constexpr int kDoubleFraction = 52;
constexpr int kDoubleBias = 1023;

template <typename T>
T Read(const void* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <typename T>
void Write(char* to, T value) {
  std::memcpy(to, &value, sizeof value);
}

// float16 or bfloat16, which C++17 lacks.
class ShortFloat {
 public:
  explicit ShortFloat(DataType type)
      : fraction_(type == DataType::kFloat16 ? 10 : 7),
        bias_((1 << (14 - fraction_)) - 1),
        infinity_((2 * bias_ + 1) << fraction_) {}

  double Decode(uint16_t bits) const {
    const int magnitude = bits & ~kSign;
    const int exponent = std::max(magnitude >> fraction_, 1);
    const int significand = magnitude - ((exponent - 1) << fraction_);
    double value = std::ldexp(significand, exponent - bias_ - fraction_);
    if (magnitude >= infinity_) value = magnitude == infinity_ ? INFINITY : NAN;
    return (bits & kSign) != 0 ? -value : value;
  }

  uint16_t Encode(double value) const {
    const int sign = std::signbit(value) ? kSign : 0;
    if (std::isnan(value)) return sign | infinity_ | 1 << (fraction_ - 1);
    const double magnitude = std::fabs(value);
    const auto bits = Read<uint64_t>(&magnitude);
    const int exponent = static_cast<int>(bits >> kDoubleFraction) - kDoubleBias + bias_;
    if (exponent > 2 * bias_) return sign | infinity_;
    if (exponent < -fraction_) return sign;
    const uint64_t leading_one = uint64_t{1} << kDoubleFraction;
    const uint64_t significand = bits % leading_one + leading_one;
    const int dropped = kDoubleFraction - fraction_ + std::max(1 - exponent, 0);
    const uint64_t below_half = (uint64_t{1} << (dropped - 1)) - 1;
    const uint64_t rounded = (significand + below_half + (significand >> dropped & 1)) >> dropped;
    // The leading one, and any carry from rounding, add to the exponent.
    return sign | (rounded + (std::max(exponent - 1, 0) << fraction_));
  }

 private:
  static constexpr int kSign = 0x8000;
  int fraction_;
  int bias_;
  int infinity_;
};

uint64_t Truncate(double value, const TypeInfo& to) {
  const double whole = std::trunc(value);
  const double limit = std::ldexp(1, 8 * to.bytes - (to.kind == 'i' ? 1 : 0));
  if (whole >= (to.kind == 'i' ? -limit : 0) && whole < limit) {
    return whole < 0 ? static_cast<int64_t>(whole) : static_cast<uint64_t>(whole);
  }
  char text[32];
  std::snprintf(text, sizeof text, "%.15g", value);
  throw Error(std::string("holds ") + text + ", which cannot be cast to " + to.name);
}

uint64_t Truncate(int64_t value, const TypeInfo& /*to*/) { return value; }
uint64_t Truncate(uint64_t value, const TypeInfo& /*to*/) { return value; }

// Number is double, int64_t or uint64_t, so that no value is rounded on its way here.
template <typename Number>
void WriteAs(const TypeInfo& to, char* target, Number real, double imaginary = 0) {
  if (to.kind == 'b') return Write<uint8_t>(target, real != 0);
  if (to.is_integer()) {
    const uint64_t bits = Truncate(real, to);
    if (to.bytes == 1) return Write<uint8_t>(target, bits);
    if (to.bytes == 2) return Write<uint16_t>(target, bits);
    return to.bytes == 4 ? Write<uint32_t>(target, bits) : Write(target, bits);
  }
  if (to.bytes == 2) return Write(target, ShortFloat(to.type).Encode(static_cast<double>(real)));
  Write(target, static_cast<float>(real));
  if (to.kind == 'c') Write(target + sizeof(float), static_cast<float>(imaginary));
}

void CastElement(DataType from, const char* source, const TypeInfo& to, char* target) {
  switch (from) {
    case DataType::kBool:
      return WriteAs<int64_t>(to, target, *source != 0);
    case DataType::kInt8:
      return WriteAs<int64_t>(to, target, Read<int8_t>(source));
    case DataType::kUint8:
      return WriteAs<int64_t>(to, target, Read<uint8_t>(source));
    case DataType::kInt16:
      return WriteAs<int64_t>(to, target, Read<int16_t>(source));
    case DataType::kUint16:
      return WriteAs<int64_t>(to, target, Read<uint16_t>(source));
    case DataType::kInt32:
      return WriteAs<int64_t>(to, target, Read<int32_t>(source));
    case DataType::kUint32:
      return WriteAs<int64_t>(to, target, Read<uint32_t>(source));
    case DataType::kInt64:
      return WriteAs(to, target, Read<int64_t>(source));
    case DataType::kUint64:
      return WriteAs(to, target, Read<uint64_t>(source));
    case DataType::kFloat16:
    case DataType::kBfloat16:
      return WriteAs(to, target, ShortFloat(from).Decode(Read<uint16_t>(source)));
    case DataType::kFloat32:
      return WriteAs<double>(to, target, Read<float>(source));
    case DataType::kFloat64:
      return WriteAs(to, target, Read<double>(source));
    case DataType::kComplex64:
      return WriteAs<double>(to, target, Read<float>(source), Read<float>(source + sizeof(float)));
    case DataType::kComplex128:
      return WriteAs(to, target, Read<double>(source), Read<double>(source + sizeof(double)));
  }
}

}  // namespace

void CastElements(DataType from, const char* source, DataType to, char* target, uint64_t count) {
  for (uint64_t i = 0; i < count; ++i) {
    CastElement(from, source + i * InfoOf(from).bytes, InfoOf(to), target + i * InfoOf(to).bytes);
  }
}

}  // namespace custom_ops
