// The reference states only that the two miss its tolerances. Its sample results are those of a
// table with 256 entries: the input's leading bits choose an interval, and the entry is the exact
// result for the middle of that interval, rounded to 9 bits.
#include "exec/vector/estimates.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "ascsim/isa/float16.h"

namespace ascsim {
namespace {

constexpr int kResultBits = 9;

// Rsqrt spends one of the table's 8 index bits on whether the exponent is odd.
template <Op op>
constexpr int kInputBits = op == Op::kRsqrt ? 8 : 9;

template <Op op>
double Exact(double value) {
  return 1 / (op == Op::kRsqrt ? std::sqrt(value) : value);
}

template <Op op>
double Estimate(double value) {
  if (value == 0 || !std::isfinite(value)) return Exact<op>(value);
  int exponent = 0;
  const double leading = std::trunc(std::ldexp(std::frexp(value, &exponent), kInputBits<op>));
  const double middle = std::ldexp(leading + std::copysign(0.5, value), exponent - kInputBits<op>);
  const double fraction = std::frexp(Exact<op>(middle), &exponent);
  if (std::isnan(fraction)) return fraction;
  return std::ldexp(std::round(std::ldexp(fraction, kResultBits)), exponent - kResultBits);
}

template <Op op, typename T>
void EstimateLanes(const LaneArguments& arguments) {
  constexpr double kLargestHalf = 65504;
  for (uint64_t row = 0; row < arguments.rows; ++row) {
    const uint8_t* from = arguments.src[0] + row * arguments.row_strides[1];
    uint8_t* to = arguments.dst + row * arguments.row_strides[0];
    for (uint64_t lane = 0; lane < arguments.count; ++lane) {
      T value{};
      std::memcpy(&value, from + lane * sizeof(T), sizeof(T));
      double result = Estimate<op>(static_cast<float>(value));
      if (std::is_same_v<T, half> && arguments.saturate)
        result = std::isnan(result) ? 0 : std::clamp(result, -kLargestHalf, kLargestHalf);
      value = static_cast<T>(result);
      std::memcpy(to + lane * sizeof(T), &value, sizeof(T));
    }
  }
}

}  // namespace

void RegisterEstimates(LaneKernelTable& table) {
  table.At(Op::kReciprocal, DType::kHalf) = EstimateLanes<Op::kReciprocal, half>;
  table.At(Op::kReciprocal, DType::kFloat) = EstimateLanes<Op::kReciprocal, float>;
  table.At(Op::kRsqrt, DType::kHalf) = EstimateLanes<Op::kRsqrt, half>;
  table.At(Op::kRsqrt, DType::kFloat) = EstimateLanes<Op::kRsqrt, float>;
}

}  // namespace ascsim
