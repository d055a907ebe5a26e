#include "custom_ops/host/type_rules.h"

#include <algorithm>
#include <cmath>
#include <cstdio>

namespace custom_ops {
namespace {

// Alpha arrives as a double. From here on, it may not be the whole number that the caller wrote.
constexpr int64_t kFirstInexactAlpha = int64_t{1} << 53;

// Whether NumPy calls the cast safe. It lets float64 stand for any integer.
bool Holds(const TypeInfo& wide, const TypeInfo& narrow) {
  if (narrow.type == wide.type || narrow.kind == 'b') return true;
  if (wide.kind == 'b' || (narrow.kind == 'c' && wide.kind != 'c')) return false;
  if (wide.is_integer()) {
    return narrow.is_integer() && wide.bytes > narrow.bytes &&
           (wide.kind == 'i' || narrow.kind == 'u');
  }
  if (narrow.kind == 'c') return wide.bytes > narrow.bytes;
  return wide.part_bytes() > narrow.bytes || wide.part_bytes() == sizeof(double) ||
         (wide.kind == 'c' && narrow.type == DataType::kFloat32);
}

// The first type that holds both, in NumPy's order. Only bfloat16 itself brings bfloat16 in.
DataType Promote(DataType x, DataType y) {
  if (Holds(InfoOf(x), InfoOf(y))) return x;
  if (Holds(InfoOf(y), InfoOf(x))) return y;
  for (const DataType type : {DataType::kInt16, DataType::kInt32, DataType::kInt64,
                              DataType::kFloat32, DataType::kFloat64}) {
    if (Holds(InfoOf(type), InfoOf(x)) && Holds(InfoOf(type), InfoOf(y))) return type;
  }
  return DataType::kComplex128;
}

bool ComputesIn(const ChipFamily& family, DataType type) {
  const TypeInfo& info = InfoOf(type);
  if (type == DataType::kBfloat16) return family.has_bfloat16;
  if (info.is_integer() && info.bytes == sizeof(int16_t)) return family.has_int16;
  if (info.is_integer() && info.bytes == sizeof(int64_t)) return family.has_int64;
  return info.is_computable();
}

void CheckOperation(DataType type, const AddOptions& options) {
  const TypeInfo& info = InfoOf(type);
  const std::string name = info.name;
  const bool adds = options.op == Op::kAdd || options.op == Op::kSub;
  if (options.alpha != 1 && !adds) throw Error("alpha goes only with add and sub");
  if (options.op == Op::kDiv && (info.is_integer() || info.kind == 'b')) {
    throw TypeError("div needs a floating type, not " + name +
                    ": NumPy's quotient is float64, which the chip lacks");
  }
  if (options.op == Op::kSub && info.kind == 'b') {
    throw TypeError("sub is not defined on bool, here or in NumPy");
  }
  if (info.kind == 'c' && (!adds || options.alpha != 1)) {
    const char* what = adds ? "alpha" : options.op == Op::kMul ? "mul" : "div";
    throw Error(std::string(what) + " cannot be exact in " + name +
                ": NumPy does not fix how the products and sums within it are rounded");
  }
}

// To nearest, ties to even, in a format with that many significant bits and exponents up to that.
double RoundToFormat(double value, int precision, int max_exponent) {
  if (value == 0 || !std::isfinite(value)) return value;
  const int last_place = std::max(std::ilogb(value), 1 - max_exponent) - (precision - 1);
  const double rounded = std::ldexp(std::nearbyint(std::ldexp(value, -last_place)), last_place);
  return std::fabs(rounded) < std::ldexp(1, max_exponent + 1) ? rounded : INFINITY;
}

}  // namespace

DataType ResultType(const Chip& chip, DataType x, DataType y, const AddOptions& options) {
  const DataType z = Promote(x, y);
  for (const DataType type : {x, y, z}) {
    if (ComputesIn(chip.family, type)) continue;
    const std::string refusal = chip.name + " cannot compute in " + InfoOf(type).name;
    if (type == x || type == y) throw TypeError(refusal);
    throw TypeError(refusal + ", to which NumPy promotes " + InfoOf(x).name + " and " +
                    InfoOf(y).name);
  }
  CheckOperation(z, options);
  ConvertAlpha(options.alpha, z);
  return z;
}

double ConvertAlpha(double alpha, DataType type) {
  const TypeInfo& info = InfoOf(type);
  const auto refuse = [&](const std::string& reason) {
    char text[32];
    std::snprintf(text, sizeof text, "%.15g", alpha);
    return Error(std::string(info.name) + " cannot hold alpha " + text + ": " + reason);
  };
  if (info.is_integer() || info.kind == 'b') {
    const uint32_t bits = info.kind == 'b' ? 1 : 8 * info.bytes - (info.kind == 'i' ? 1 : 0);
    const bool is_wide = info.bytes == sizeof(int64_t);
    const int64_t highest = (is_wide ? kFirstInexactAlpha : int64_t{1} << bits) - 1;
    const int64_t lowest = info.kind != 'i' ? 0 : is_wide ? -highest : -highest - 1;
    if (alpha == std::trunc(alpha) && alpha >= lowest && alpha <= highest) return alpha;
    throw refuse("it takes whole numbers from " + std::to_string(lowest) + " to " +
                 std::to_string(highest));
  }
  const double rounded = type == DataType::kFloat16
                             ? RoundToFormat(alpha, 11, 15)
                             : RoundToFormat(alpha, type == DataType::kBfloat16 ? 8 : 24, 127);
  if (std::isinf(rounded) && !std::isinf(alpha)) throw refuse("it would round to infinity");
  if (rounded == 0 && alpha != 0) throw refuse("it would round to 0");
  return rounded;
}

}  // namespace custom_ops
