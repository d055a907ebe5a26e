// Checks a request, plans it and launches it.
#include "custom_ops/add.h"

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "custom_ops/host/tiling.h"

namespace custom_ops {
namespace {

Shape BroadcastShape(const Shape& x, const Shape& y) {
  Shape z = x.size() >= y.size() ? x : y;
  const Shape& shorter = x.size() >= y.size() ? y : x;
  for (size_t back = 1; back <= shorter.size(); ++back) {
    uint64_t& length = z[z.size() - back];
    const uint64_t other = shorter[shorter.size() - back];
    if (length == 1) length = other;
    if (other != length && other != 1) {
      throw Error("shapes " + ToString(x) + " and " + ToString(y) + " do not broadcast");
    }
  }
  return z;
}

// To nearest, ties to even, in a format with that many significant bits and exponents up to that.
double RoundToFormat(double value, int precision, int max_exponent) {
  if (value == 0 || !std::isfinite(value)) return value;
  const int last_place = std::max(std::ilogb(value), 1 - max_exponent) - (precision - 1);
  const double rounded = std::ldexp(std::nearbyint(std::ldexp(value, -last_place)), last_place);
  return std::fabs(rounded) < std::ldexp(1, max_exponent + 1) ? rounded : INFINITY;
}

// Alpha as the type holds it.
double ConvertAlpha(double alpha, DataType type) {
  const TypeInfo& info = InfoOf(type);
  const auto refuse = [&](const std::string& reason) {
    char text[32];
    std::snprintf(text, sizeof text, "%.15g", alpha);
    return Error(std::string(info.name) + " cannot hold alpha " + text + ": " + reason);
  };
  if (info.is_integer()) {
    const int64_t values = int64_t{1} << 8 * info.bytes;
    const int64_t lowest = info.kind == 'u' ? 0 : -values / 2;
    const int64_t highest = lowest + values - 1;
    if (alpha == std::trunc(alpha) && alpha >= lowest && alpha <= highest) return alpha;
    throw refuse("it takes whole numbers from " + std::to_string(lowest) + " to " +
                 std::to_string(highest));
  }
  const double rounded = type == DataType::kFloat16
                             ? RoundToFormat(alpha, 11, 15)
                             : RoundToFormat(alpha, type == DataType::kFloat32 ? 24 : 8, 127);
  if (std::isinf(rounded) && !std::isinf(alpha)) throw refuse("it would round to infinity");
  if (rounded == 0 && alpha != 0) throw refuse("it would round to 0");
  return rounded;
}

Layout CheckRequest(const Chip& chip, const Layout& x, const Layout& y, const AddOptions& options) {
  const std::string name = InfoOf(x.type).name;
  if (x.type != y.type) throw Error("types " + name + " and " + InfoOf(y.type).name + " differ");
  if ((x.type == DataType::kBfloat16 && !chip.family.has_bfloat16) ||
      (x.type == DataType::kInt16 && !chip.family.has_int16)) {
    throw Error(chip.name + " cannot compute in " + name);
  }
  if (options.op == Op::kDiv && InfoOf(x.type).is_integer()) {
    throw Error("div needs a floating type, not " + name);
  }
  if (options.alpha != 1 && options.op != Op::kAdd && options.op != Op::kSub) {
    throw Error("alpha goes only with add and sub");
  }
  ConvertAlpha(options.alpha, x.type);
  return {x.type, BroadcastShape(x.shape, y.shape)};
}

// Tiles run in any order, so z can share memory with an input only element for element.
void CheckAddress(const std::string& name, const Tensor& tensor, const Tensor& z) {
  const auto begin = reinterpret_cast<uintptr_t>(tensor.data);
  const auto z_begin = reinterpret_cast<uintptr_t>(z.data);
  const uintptr_t end = begin + tensor.layout.bytes();
  const uintptr_t z_end = z_begin + z.layout.bytes();
  if (begin == 0) throw Error(name + " is a null pointer");
  if (begin % InfoOf(tensor.layout.type).bytes != 0) {
    throw Error(name + " is not aligned to the size of its elements");
  }
  if (begin < z_end && z_begin < end && (begin != z_begin || end != z_end)) {
    throw Error("z overlaps " + name + " without being the same array");
  }
}

}  // namespace

Layout ResultLayout(const Layout& x, const Layout& y, const AddOptions& options) {
  return CheckRequest(CurrentChip(), x, y, options);
}

void LaunchAdd(const Tensor& x, const Tensor& y, const Tensor& z, aclrtStream stream,
               const AddOptions& options) {
  const Chip chip = CurrentChip();
  const Layout result = CheckRequest(chip, x.layout, y.layout, options);
  if (z.layout.type != result.type || z.layout.shape != result.shape) {
    throw Error(std::string("z must be ") + InfoOf(result.type).name + " of shape " +
                ToString(result.shape));
  }
  if (result.bytes() == 0) return;
  CheckAddress("z", z, z);
  CheckAddress("x", x, z);
  CheckAddress("y", y, z);

  const double alpha = ConvertAlpha(options.alpha, result.type);
  AddTiling tiling = PlanTiling(chip, x.layout.shape, y.layout.shape, result, alpha != 1);
  tiling.op = options.op;
  if (InfoOf(result.type).is_integer()) {
    tiling.integer_alpha = static_cast<int32_t>(alpha);
  } else {
    tiling.float_alpha = static_cast<float>(alpha);
  }
  LaunchAddKernel(result.type, x.data, y.data, z.data, tiling, stream);
}

}  // namespace custom_ops
