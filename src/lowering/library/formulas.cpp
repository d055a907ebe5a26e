// Fitted polynomials interpolate at Chebyshev points of the range that is named beside them.
#include "lowering/library/formulas.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <iterator>
#include <limits>

namespace ascsim::library {
namespace {

constexpr long double kPi = 3.141592653589793238462643383279502884L;
constexpr double kHalfPi = kPi / 2;
constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

// The coefficients start with the constant term.
Value Polynomial(Value x, std::initializer_list<double> coefficients) {
  auto next = std::rbegin(coefficients);
  Value sum = x * *next++;
  sum = sum + *next++;
  while (next != std::rend(coefficients)) sum = sum * x + *next++;
  return sum;
}

// x + x^3 P(x^2)
Value OddSeries(Value x, Value square, std::initializer_list<double> coefficients) {
  return (Polynomial(square, coefficients) * square) * x + x;
}

Value Nearest(Value x) { return Rounded(x, RoundMode::CAST_RINT); }
Value Floor(Value x) { return Rounded(x, RoundMode::CAST_FLOOR); }
Value Trunc(Value x) { return Rounded(x, RoundMode::CAST_TRUNC); }
// -1 or 1, for an x that is at least `least` in size.
Value SignOf(Value x, double least) { return Clamp(x * (1 / least), 1); }
Value WithSignOf(Value x, Value size) { return Where(x < 0, -size, size); }

// Taylor's series, for angles up to a little over a right angle.
Value SinOfSmall(Value x) {
  return OddSeries(
      x, x * x,
      {-1.0 / 6, 1.0 / 120, -1.0 / 5040, 1.0 / 362880, -1.0 / 39916800, 1.0 / 6227020800});
}

// x - turns * pi. Pi is cut into parts of 8 bits, so that each product with 16 bits is exact.
Value SubtractHalfTurns(Value x, Value turns) {
  long double rest = kPi;
  for (int i = 0; i < 5; ++i) {
    const int shift = 7 - std::ilogb(rest);
    const long double part = std::ldexp(std::floor(std::ldexp(rest, shift)), -shift);
    x = x - turns * static_cast<double>(part);
    rest -= part;
  }
  return x - turns * static_cast<double>(rest);
}

// 1 for an even n, and -1 for an odd one.
Value Alternate(Value n) {
  const Value pairs = n * 0.5;
  return (Floor(pairs) - pairs) * 4 + 1;
}

Value Sin(Value x) {
  const Value turns = Nearest(x * static_cast<double>(1 / kPi));
  const Value angle = SubtractHalfTurns(x, turns);
  return SinOfSmall(angle * Alternate(turns));
}

Value Cos(Value x) {
  const Value turns = Rounded(x * static_cast<double>(1 / kPi), RoundMode::CAST_CEIL);
  const Value angle = SubtractHalfTurns(x, turns - 0.5);
  return SinOfSmall(angle * Alternate(turns));
}

Value Tan(Value x) {
  const Value sine = Sin(x);
  return sine / Cos(x);
}

// Up to 1/2 the arc sine of x; beyond it, half the arc cosine of |x|.
Value ReducedAsin(Value x, Condition large) {
  const Value folded = Sqrt(Abs(x) * -0.5 + 0.5);
  const Value t = Where(large, folded, x);
  return OddSeries(
      t, t * t,  // 0 to 1/4
      {0.166666657, 0.0750009418, 0.0445994027, 0.0311006624, 0.0171492379, 0.0336908475});
}

Value Asin(Value x) {
  const Condition large = Abs(x) > 0.5;
  const Value reduced = ReducedAsin(x, large);
  const Value size = reduced * -2 + kHalfPi;
  return Where(large, size * SignOf(x, 0.5), reduced);
}

Value Acos(Value x) {
  const Condition large = Abs(x) > 0.5;
  const Value reduced = ReducedAsin(x, large);
  const Value twice = reduced * 2;
  const Value outer = Where(x < 0, 2 * kHalfPi - twice, twice);
  return Where(large, outer, kHalfPi - reduced);
}

Value Atan(Value x) {
  const Value divisor = Max(Abs(x), 1);
  const Value t = Clamp(x, 1) / divisor;
  const Value inner =
      OddSeries(t, t * t,  // 0 to 1
                {-0.333333313, 0.199997395, -0.142785683, 0.110337645, -0.0865688026, 0.0625016913,
                 -0.0358715393, 0.0135077713, -0.00238699722});
  const Value outer = Clamp(x, 1) * kHalfPi - inner;
  return Where(Abs(x) > 1, outer, inner);
}

// e^|x| / 2, which stays finite for as long as it can.
Value HalfExp(Value x) {
  const Value root = Exp(Abs(x) * 0.5);
  return (root * 0.5) * root;
}

Value Sinh(Value x) {
  const Value rising = HalfExp(x);
  const Value size = rising - 0.25 / rising;
  const Value outer = size * Clamp(x, 1);
  const Value inner =
      OddSeries(x, x * x, {1.0 / 6, 1.0 / 120, 1.0 / 5040, 1.0 / 362880, 1.0 / 39916800});
  return Where(Abs(x) < 1, inner, outer);
}

Value Cosh(Value x) {
  const Value rising = HalfExp(x);
  return rising + 0.25 / rising;
}

Value Tanh(Value x) {
  const Value size = -2 / (Exp(Abs(x) * 2) + 1) + 1;
  const Value outer = size * SignOf(x, 0.5);
  const Value inner =
      OddSeries(x, x * x,  // 0 to 0.39
                {-0.333333284, 0.133327737, -0.0538514107, 0.0209995527, -0.00610017078});
  return Where(Abs(x) < 0.62, inner, outer);
}

// ln(1 + x). The second term restores what rounding the sum has lost.
Value LnOfOnePlus(Value x) {
  const Value bounded = Min(x, 0x1p23);
  const Value lost = bounded - ((bounded + 1) - 1);
  const Value sum = x + 1;
  const Value correction = lost / sum;
  return Ln(sum) + correction;
}

// Past this, a square would swallow the 1 beside it, and later overflow.
constexpr double kHuge = 0x1p24;

Value Asinh(Value x) {
  const Value size = Abs(x);
  const Value square = size * size;
  const Value inner = LnOfOnePlus(square / (Sqrt(square + 1) + 1) + size);
  const Value outer = Ln(size) + M_LN2;
  return WithSignOf(x, Where(size > kHuge, outer, inner));
}

Value Acosh(Value x) {
  const Value excess = x - 1;
  const Value root = Sqrt(excess);
  const Value inner = LnOfOnePlus(root * Sqrt(x + 1) + excess);
  const Value outer = Ln(x) + M_LN2;
  return Where(x > kHuge, outer, inner);
}

Value Atanh(Value x) {
  const Value size = Abs(x);
  const Value ratio = size / (1 - size);
  return WithSignOf(x, LnOfOnePlus(ratio * 2) * 0.5);
}

// Erfc is 0 in float from here on.
constexpr double kErfcLimit = 10.5;

// erfc(x) e^(x^2), for x from 0 to kErfcLimit.
Value ScaledErfc(Value x) {
  const Value divisor = x + 2;
  const Value t = (2 - x) / divisor;
  return Polynomial(
             t, {1.02158272, 0.68716073, 0.279471755, 0.0364413373, -0.021505367, -0.00647308258,
                 0.00306063495, 0.000825577008, -0.00058774458, -4.19188218e-05, 6.54004616e-05}) /
         divisor;
}

Value Erf(Value x) {
  const Value size = Min(Abs(x), kErfcLimit);
  const Value scaled = ScaledErfc(size);
  const Value rest = 1 - scaled * Exp(-(size * size));
  const Value outer = rest * Clamp(x, 1);
  const Value inner = Polynomial(x * x,  // 0 to 1
                                 {1.12837911, -0.37612626, 0.112835944, -0.0268542115,
                                  0.00518908724, -0.00080168643, 7.8758756e-05}) *
                      x;
  return Where(Abs(x) < 1, inner, outer);
}

Value Erfc(Value x) {
  const Value size = Min(Abs(x), kErfcLimit);
  Value tail = ScaledErfc(size);
  // The square of `coarse` is exact.
  const Value coarse = Nearest(size * 128) * (1.0 / 128);
  const Value gap = coarse - size;
  tail = tail * Exp(gap * (coarse + size));
  tail = tail * Exp(-(coarse * coarse));
  return Where(x < 0, 2 - tail, tail);
}

// The reference's formula: e^floor(x), times `terms` of Taylor's series for the rest.
Value ExpBySeries(Value x, double terms) {
  if (terms == 0) return Exp(x);
  constexpr double kTermsThatCount = 14;
  const Value bounded = Clamp(x, 128);
  const Value whole = Floor(bounded);
  const Value fraction = bounded - whole;
  int term = static_cast<int>(std::min(terms, kTermsThatCount));
  Value sum = fraction * (1.0 / term) + 1;
  while (--term > 0) sum = (sum * fraction) * (1.0 / term) + 1;
  return sum * Exp(whole);
}

// For x of at least 0.
Value LgammaOfPositive(Value x) {
  const Condition small = x < 1;
  const Value u = Where(small, x, x - 1);
  const Value v = Where(small, x - 1, x - 2);
  const Value fit =
      Polynomial(v,  // -1 to 1, of lgamma(v + 2) / (v (v + 1))
                 {0.422784328, -0.100317299, 0.0329649486, -0.0123841679, 0.00499944948,
                  -0.00210851408, 0.000910639996, -0.000403461221, 0.000195539586, -8.9251982e-05,
                  2.04819135e-05, -9.27993369e-06, 1.92308162e-05, -9.05980596e-06});
  const Value shifted = (fit * u) * v;
  const Value inner = shifted - Ln(Min(x, 1));
  // Stirling's series.
  const Value inverse = 1 / x;
  const Value series =
      Polynomial(inverse * inverse, {1.0 / 12, -1.0 / 360, 1.0 / 1260, -1.0 / 1680}) * inverse +
      0.418938533204672742;
  const Value factor = Ln(x) - 1;
  const Value outer = factor * (x - 0.5) + series;
  return Where(x < 3, inner, outer);
}

// x less the nearest whole number; 0 for an infinity.
Value OffWhole(Value x) {
  const Value bounded = Clamp(x, kHuge);
  return bounded - Nearest(bounded);
}

Value Lgamma(Value x) {
  const Value size = Abs(x);
  const Value positive = LgammaOfPositive(size);
  const Value off = Abs(OffWhole(x));
  const Value angle = off * static_cast<double>(kPi);
  // gamma(x) gamma(-x) = -pi / (x sin(pi x)), where sin(t) / t keeps tiny x from underflowing.
  const Value sinc = Polynomial(angle * angle, {1, -1.0 / 6, 1.0 / 120, -1.0 / 5040, 1.0 / 362880,
                                                -1.0 / 39916800, 1.0 / 6227020800});
  const Value sum = Ln(sinc * off) + positive;
  const Value negative = Where(off > 0, -(sum + Ln(size)), kInfinity);
  return Where(x < 0, negative, positive);
}

Value Digamma(Value x) {
  constexpr int kShift = 5;
  const Condition negative = x < 0;
  const Value t = Where(negative, 1 - x, x);
  const Value shifted = t + kShift;
  const Value inverse = 1 / shifted;
  const Value square = inverse * inverse;
  Value sum = Polynomial(square, {1.0 / 12, -1.0 / 120, 1.0 / 252, -1.0 / 240}) * square;
  sum = sum + inverse * 0.5;
  for (int i = kShift - 1; i > 0; --i) sum = sum + 1 / (t + i);
  sum = Ln(shifted) - sum;
  const Value positive = sum - 1 / t;
  // digamma(x) = digamma(1 - x) - pi cot(pi x)
  const Value off = OffWhole(x);
  const Value cosine = SinOfSmall((0.5 - Abs(off)) * static_cast<double>(kPi));
  const Value cotangent = cosine / SinOfSmall(off * static_cast<double>(kPi));
  const Value reflected = positive - cotangent * static_cast<double>(kPi);
  return Where(negative, Where(Abs(off) > 0, reflected, kNan), positive);
}

// The reference's formula, e^(y ln x), with the special cases of C's pow.
Value Power(Value x, Value y) {
  const Value product = Ln(Abs(x)) * y;
  const Value unless_one = Where(Abs(x) == 1, 0, product);
  Value result = Exp(Where(y == 0, 0, unless_one));
  const Value odd = Abs(y - Trunc(y * 0.5) * 2);
  const Value flipped = Where(odd == 1, -result, result);
  // This sum has the sign of x, even for a zero.
  result = Where(1 / x + x < 0, flipped, result);
  const Value real = Where(Is(Trunc(y), CMPMODE::EQ, y), result, kNan);
  return Where(Where(x > -kInfinity, x, 0) < 0, real, result);
}

// By squaring, and wrapping as the chip's Mul does.
Value IntegerPower(Value x, Value y) {
  // A negative power is 0, unless x is 1 or -1.
  const Value near = Clamp(x, 2);
  const Value square = near * near;
  const Value other = Min((4 - square) * square, 1) - 1;
  Value result = 1 - other * WithScalar(Op::kShiftRight, y, 31);
  for (int bit = 0; bit < 31; ++bit) {
    const Value rest = WithScalar(Op::kShiftRight, y, 1);
    const Value lowest = (y - rest) - rest;
    result = result * ((x - 1) * lowest + 1);
    y = rest;
    x = x * x;
  }
  return result;
}

// The upper 12 bits of a float's 24, so that products of such halves are exact.
Value UpperHalf(Value x) {
  constexpr uint64_t kDropped = 12;
  const Value shifted = x.program->Apply({Op::kShiftRight, kDropped}, DType::kFloat, {x});
  return x.program->Apply({Op::kShiftLeft, kDropped}, DType::kFloat, {shifted});
}

// Each round removes 23 bits of the quotient without error, by Dekker's product.
Value Fmod(Value x, Value y) {
  const Value divisor = Abs(y);
  Value rest = Abs(x);
  for (int round = 0; round < 2; ++round) {
    const Value quotient = Trunc(rest / divisor);
    const Value product = quotient * divisor;
    rest = rest - product;
    const Value high = UpperHalf(quotient);
    const Value low = quotient - high;
    const Value divisor_high = UpperHalf(divisor);
    Value error = high * divisor_high - product;
    error = error + low * divisor_high;
    const Value divisor_low = divisor - divisor_high;
    error = error + high * divisor_low;
    rest = rest - (error + low * divisor_low);
  }
  const Value remainder = WithSignOf(x, Where(rest < 0, rest + divisor, rest));
  return Where(Is(Abs(x), CMPMODE::LT, divisor), x, remainder);
}

Value Sign(Value x) {
  const Value rest = Where(x < 0, x.program->Constant(-1, x.type()), 0);
  return Where(x > 0, 1, rest);
}

Value Swish(Value x, double beta) { return x / (Exp(x * -beta) + 1); }

// The approximation by tanh, which the reference prescribes.
Value Gelu(Value x) {
  constexpr double kLinear = 1.5957691216057308;
  return x / (Exp(((x * x) * (-0.044715 * kLinear) - kLinear) * x) + 1);
}

Value FasterGeluV2(Value x) {
  const Value gap = Min(Abs(x) * 0.7071, 1.769) - 1.769;
  const Value tail = (gap * gap) * 0.1444;
  return Where(x < 0, tail, 1 - tail) * x;
}

Value Xor(Value a, Value b) {
  const Value not_both = Unary(Op::kNot, Binary(Op::kAnd, a, b));
  return Binary(Op::kAnd, Binary(Op::kOr, a, b), not_both);
}

Value EvaluateInFloat(Function function, Value x, Value y, double parameter) {
  // clang-format off
  switch (function) {
    case Function::kAcos: return Acos(x);
    case Function::kAcosh: return Acosh(x);
    case Function::kAsin: return Asin(x);
    case Function::kAsinh: return Asinh(x);
    case Function::kAtan: return Atan(x);
    case Function::kAtanh: return Atanh(x);
    case Function::kAxpy: return x * parameter + y;
    case Function::kCeil: return Rounded(x, RoundMode::CAST_CEIL);
    case Function::kCos: return Cos(x);
    case Function::kCosh: return Cosh(x);
    case Function::kDigamma: return Digamma(x);
    case Function::kErf: return Erf(x);
    case Function::kErfc: return Erfc(x);
    case Function::kExp: return ExpBySeries(x, parameter);
    case Function::kFloor: return Floor(x);
    case Function::kFmod: return Fmod(x, y);
    case Function::kFrac: return x - Trunc(x);
    case Function::kLgamma: return Lgamma(x);
    case Function::kLog2: return Ln(x) * M_LOG2E;
    case Function::kPower: return Power(x, y);
    case Function::kRound: return Nearest(x);
    case Function::kSin: return Sin(x);
    case Function::kSinh: return Sinh(x);
    case Function::kTan: return Tan(x);
    case Function::kTanh: return Tanh(x);
    case Function::kTrunc: return Trunc(x);
    case Function::kFasterGelu: return Swish(x, 1.702);
    case Function::kFasterGeluV2: return FasterGeluV2(x);
    case Function::kGeGLU: return Gelu(y) * x;
    case Function::kGelu: return Gelu(x);
    case Function::kReGlu: return Unary(Op::kRelu, y) * x;
    case Function::kSigmoid: return 1 / (Exp(-x) + 1);
    case Function::kSwiGLU: return Swish(y, parameter) * x;
    default: std::abort();
  }
  // clang-format on
}

}  // namespace

bool IsElementwise(Function function) {
  return function <= Function::kSwish && function != Function::kCumSum;
}

Value Evaluate(Function function, Value first, Value second, double parameter) {
  // These stay in the caller's type. Most have no scratch to widen half in.
  // clang-format off
  switch (function) {
    case Function::kClampMax: return Min(first, parameter);
    case Function::kClampMin: return Max(first, parameter);
    case Function::kLog: return Ln(first);
    case Function::kLog10: return Ln(first) * M_LOG10E;
    case Function::kSign: return Sign(first);
    case Function::kSilu: return Swish(first, 1);
    case Function::kSwish: return Swish(first, parameter);
    case Function::kXor: return Xor(first, second);
    default: break;
  }
  // clang-format on
  if (first.type() == DType::kInt32) return IntegerPower(first, second);
  const Value x = AsFloat(first);
  return EvaluateInFloat(function, x, AsFloat(second), parameter);
}

void MapElements(const Caller& caller, const Elements& dst, const Argument& first,
                 const Argument& second, float parameter, uint32_t count) {
  const Elements result = First(dst, count);
  const auto tensor_of = [&](const Argument& argument) {
    return argument.is_tensor ? First(argument.tensor, count) : kAbsent;
  };
  Call call(
      caller, {result},
      {tensor_of(first.is_tensor ? first : second), tensor_of(first.is_tensor ? second : first)});
  const bool accumulates = caller.function == Function::kAxpy;
  if (accumulates) call.RequireType(dst, sets::kF32 | SetOf(first.tensor.type));
  if (call.stopped()) return;
  Program program({1, count});
  const auto load = [&](const Argument& argument) {
    return argument.is_tensor ? program.Load(RowsOf(argument.tensor, count))
                              : program.Constant(argument.value, dst.type);
  };
  const Value x = load(first);
  const Value y = load(accumulates ? Argument{dst, 0, true} : second);
  program.Store(RowsOf(dst, count), Evaluate(caller.function, x, y, parameter));
  program.Run(call);
  call.Finish();
}

}  // namespace ascsim::library
