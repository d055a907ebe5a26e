// The maths and activations against double precision. docs/library.md quotes these bounds;
// SHOW_ERRORS=1 prints the largest errors that were seen.
#include <cmath>
#include <cstdlib>
#include <limits>
#include <random>

#include "library/bench.h"
#include "tiling/tiling_api.h"

namespace ascsim::test {
namespace {

using namespace AscendC;
using library::Function;

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

template <typename T>
using Kernel = void (*)(const LocalTensor<T>& dst, const LocalTensor<T>& x, const LocalTensor<T>& y,
                        const LocalTensor<uint8_t>& scratch, uint32_t count);

struct Case {
  Function function;
  Kernel<half> on_half;
  Kernel<float> on_float;
  double (*exact)(double x, double y);
  double half_ulps;
  double float_ulps;
  double floor = 0;            // Errors count in ulps of this, where the result is smaller.
  double largest = kInfinity;  // Of the inputs that the reference allows.
};

double Digamma(double x) {
  if (x == 0) return -1 / x;
  if (x < 0) {
    const double off = x - std::nearbyint(x);
    return off == 0 || std::isnan(off) ? kNan : Digamma(1 - x) - M_PI / std::tan(M_PI * off);
  }
  double sum = 0;
  for (; x < 100; ++x) sum -= 1 / x;
  return sum + std::log(x) - 0.5 / x - 1 / (12 * x * x) + 1 / (120 * x * x * x * x);
}
double Swish(double x, double beta) { return x / (1 + std::exp(-beta * x)); }
double Gelu(double x) {
  return 0.5 * x * (1 + std::tanh(std::sqrt(2 / M_PI) * (x + 0.044715 * x * x * x)));
}
double FasterGeluV2(double x) {
  const double gap = std::min(std::fabs(0.7071 * x), 1.769) - 1.769;
  return x * (std::copysign(0.5 - 0.1444 * gap * gap, x) + 0.5);
}

// clang-format off
#define ON(T, ...)                                                                               \
  [](const LocalTensor<T>& dst, const LocalTensor<T>& x, [[maybe_unused]] const LocalTensor<T>& y, \
     [[maybe_unused]] const LocalTensor<uint8_t>& tmp, uint32_t n) {                             \
    using Type [[maybe_unused]] = T;                                                             \
    AscendC::__VA_ARGS__;                                                                        \
  }
#define EXACT(value) [](double x, [[maybe_unused]] double y) -> double { return value; }
#define CALL(Name, ...) Function::k##Name, ON(half, __VA_ARGS__), ON(float, __VA_ARGS__)
#define ONE(Name, value) CALL(Name, Name(dst, x, tmp, n)), EXACT(value)
#define TWO(Name, value) CALL(Name, Name(dst, x, y, tmp, n)), EXACT(value)

const Case kOneInput[] = {
    {ONE(Acos, std::acos(x)), 0.51, 2},
    {ONE(Acosh, std::acosh(x)), 0.51, 3},
    {ONE(Asin, std::asin(x)), 0.51, 3},
    {ONE(Asinh, std::asinh(x)), 0.51, 3},
    {ONE(Atan, std::atan(x)), 0.51, 2},
    {ONE(Atanh, std::atanh(x)), 0.51, 3},
    {ONE(Ceil, std::ceil(x)), 0, 0},
    {CALL(ClampMax, ClampMax(dst, x, tmp, Type(1.5), n)), EXACT(x > 1.5 ? 1.5 : x), 0, 0},
    {CALL(ClampMin, ClampMin(dst, x, tmp, Type(1.5), n)), EXACT(x < 1.5 ? 1.5 : x), 0, 0},
    {ONE(Cos, std::cos(x)), 0.51, 3, 0, 65504},
    {ONE(Cosh, std::cosh(x)), 0.51, 3},
    {ONE(Digamma, Digamma(x)), 0.51, 8, 4},
    {ONE(Erf, std::erf(x)), 0.51, 3},
    {ONE(Erfc, std::erfc(x)), 0.51, 4},
    {CALL(Exp, Exp<Type, 0>(dst, x, tmp, n)), EXACT(std::exp(x)), 0.51, 1},
    {CALL(Exp, Exp<Type, 12>(dst, x, tmp, n)), EXACT(std::exp(x)), 0.51, 3},
    {ONE(Floor, std::floor(x)), 0, 0},
    {ONE(Frac, x - std::trunc(x)), 0, 0},
    {ONE(Lgamma, std::lgamma(x)), 0.51, 4, 4},
    {CALL(Log, Log(dst, x, n)), EXACT(std::log(x)), 0.51, 1},
    {CALL(Log10, Log10(dst, x, n)), EXACT(std::log10(x)), 2, 2},
    {ONE(Log2, std::log2(x)), 0.51, 2},
    {ONE(Round, std::nearbyint(x)), 0, 0},
    {ONE(Sign, (x > 0) - (x < 0)), 0, 0},
    {ONE(Sin, std::sin(x)), 0.51, 3, 0, 65504},
    {ONE(Sinh, std::sinh(x)), 0.51, 4},
    {ONE(Tan, std::tan(x)), 0.51, 5, 0, 65504},
    {ONE(Tanh, std::tanh(x)), 0.51, 2},
    {ONE(Trunc, std::trunc(x)), 0, 0},
    {ONE(FasterGelu, Swish(x, 1.702)), 0.51, 2, 1},
    {ONE(FasterGeluV2, FasterGeluV2(x)), 0.51, 2, 1},
    {ONE(Gelu, Gelu(x)), 0.51, 2, 1},
    {ONE(Sigmoid, 1 / (1 + std::exp(-x))), 0.51, 3, 0x1p-100},
    {CALL(Silu, Silu(dst, x, n)), EXACT(Swish(x, 1)), 2, 2, 1},
    {CALL(Swish, Swish(dst, x, n, Type(1.5))), EXACT(Swish(x, 1.5)), 2, 2, 1},
};

const Case kTwoInputs[] = {
    {TWO(Fmod, std::fmod(x, y)), 0, 0},
    {TWO(Power, std::pow(x, y)), 0.51, 128},
    {TWO(GeGLU, x * Gelu(y)), 0.51, 2, 1, 4},
    {TWO(ReGlu, x * (y < 0 ? 0 : y)), 0.5, 0.5},
    {CALL(SwiGLU, SwiGLU(dst, x, y, 1.5F, tmp, n)), EXACT(x * Swish(y, 1.5)), 0.51, 2, 1, 4},
    {CALL(Axpy, Adds(dst, y, Type(0), n); PipeBarrier<PIPE_V>(); Axpy(dst, x, Type(0.5), tmp, n)),
     EXACT(x * 0.5 + y), 0.51, 1},
};
// clang-format on

template <typename T>
double ErrorInUlps(double actual, double exact, double floor) {
  constexpr bool kHalf = std::is_same_v<T, half>;
  if (std::isnan(exact) || std::isnan(actual))
    return std::isnan(exact) == std::isnan(actual) ? 0 : kInfinity;
  // An overflow counts as the power of two that it stands for.
  const double limit = kHalf ? 0x1p16 : 0x1p128;
  if (std::isinf(exact) && actual != exact) return kInfinity;
  exact = std::clamp(exact, -limit, limit);
  const double size = std::max({std::fabs(exact), floor, kHalf ? 0x1p-14 : 0x1p-126});
  return std::fabs(std::clamp(actual, -limit, limit) - exact) /
         std::ldexp(1.0, std::ilogb(size) - (kHalf ? 10 : 23));
}

Numbers EveryHalf() {
  return Table(1, 1 << 16, [](size_t, size_t bits) { return half::FromBits(bits); });
}

const Numbers kSpecial = {0,   -0.0, 1,   -1,   2,         -2,         3,   -3,
                          0.5, -0.5, 2.5, -2.5, kInfinity, -kInfinity, kNan};

// Any bits; the ranges where formulas change; and the floats nearest to multiples of a right angle.
Numbers SomeFloats() {
  std::mt19937 generator(1);
  Numbers values = kSpecial;
  for (const float edge : {0x1p-149F, 0x1p-126F, 0x1.FFFFFEp127F, 1 + 0x1p-23F, 1 - 0x1p-24F})
    values.insert(values.end(), {edge, -edge});
  for (int i = 0; i < 8000; ++i) {
    values.push_back(__builtin_bit_cast(float, static_cast<uint32_t>(generator())));
    for (const float range : {1.5F, 12.0F, 110.0F, 65504.0F})
      values.push_back(std::uniform_real_distribution<float>(-range, range)(generator));
    values.push_back(static_cast<float>(generator() % 41700 * M_PI_2));
  }
  return values;
}

// In fast mode with ample scratch, or checked and with the least scratch that the host gives.
template <typename T>
Numbers Compute(const Case& test, Kernel<T> kernel, const Numbers& xs, const Numbers& ys,
                bool fast) {
  constexpr size_t kTile = 4001;
  const auto sizes = library::MeasureScratch(test.function, sizeof(T), 1, kTile);
  Settings settings;
  settings.fast = fast;
  settings.auto_sync = false;
  Simulator simulator(settings);
  Numbers results;
  simulator.Run(1, [&] {
    for (size_t first = 0; first < xs.size(); first += kTile) {
      const size_t count = std::min(kTile, xs.size() - first);
      const auto x = Ub<T>(0, count);
      const auto y = Ub<T>(16384, count);
      const auto dst = Ub<T>(32768, count);
      for (size_t i = 0; i < count; ++i) x.SetValue(i, xs[first + i]);
      for (size_t i = 0; i < count && !ys.empty(); ++i) y.SetValue(i, ys[first + i]);
      PipeBarrier<PIPE_ALL>();
      kernel(dst, x, y, Ub<uint8_t>(49152, fast ? std::min(sizes.most, 100000U) : sizes.least),
             count);
      for (const double value : Read(dst)) results.push_back(value);
    }
  });
  return results;
}

template <typename T>
void ExpectWithinBound(const Case& test, Kernel<T> kernel, double bound, const Numbers& xs,
                       const Numbers& ys) {
  const char* name = library::InfoOf(test.function).name;
  const Numbers results = Compute(test, kernel, xs, ys, true);
  ASSERT_EQ(results.size(), xs.size()) << name;
  double worst = 0;
  size_t at = 0;
  for (size_t i = 0; i < xs.size(); ++i) {
    const double y = ys.empty() ? 0 : ys[i];
    if (std::isfinite(xs[i]) && std::fabs(xs[i]) > test.largest) continue;
    if (test.function == Function::kFmod && std::fabs(xs[i] / y) >= 0x1p46 &&
        std::isnormal(xs[i] / y))
      continue;
    const double error = ErrorInUlps<T>(results[i], test.exact(xs[i], y), test.floor);
    if (error > worst) at = i;
    worst = std::max(worst, error);
  }
  if (std::getenv("SHOW_ERRORS") != nullptr)
    printf("%s %s %.3f\n", name, NameOf(kDTypeOf<T>), worst);
  EXPECT_LE(worst, bound) << name << " of " << NameOf(kDTypeOf<T>) << " gives " << results[at]
                          << " for " << xs[at] << ", " << (ys.empty() ? 0 : ys[at]);

  const auto head = [](const Numbers& all) {
    return Numbers(all.begin(), all.begin() + std::min<size_t>(all.size(), 333));
  };
  const Numbers checked = Compute(test, kernel, head(xs), head(ys), false);
  EXPECT_THAT(checked, ::testing::Pointwise(::testing::NanSensitiveDoubleEq(), head(results)))
      << name;
}

TEST(LibraryElementwise, OneInputOverAllHalvesAndTheRangeOfFloats) {
  const Numbers halves = EveryHalf();
  const Numbers floats = SomeFloats();
  for (const Case& test : kOneInput) {
    ExpectWithinBound(test, test.on_half, test.half_ulps, halves, {});
    ExpectWithinBound(test, test.on_float, test.float_ulps, floats, {});
  }
}

// Every pair of special values, and then `count` others.
void MakePairs(const Numbers& pool, size_t count, Numbers& xs, Numbers& ys) {
  const size_t specials = kSpecial.size();
  xs = Table(specials, specials, [](size_t row, size_t) { return kSpecial[row]; });
  ys = Table(specials, specials, [](size_t, size_t column) { return kSpecial[column]; });
  std::mt19937 generator(2);
  for (size_t i = 0; i < count; ++i) {
    xs.push_back(pool[generator() % pool.size()]);
    const double y = pool[generator() % pool.size()];
    ys.push_back(i % 4 == 0 ? std::trunc(y) : y);
  }
}

TEST(LibraryElementwise, TwoInputs) {
  Numbers xs;
  Numbers ys;
  MakePairs(EveryHalf(), 30000, xs, ys);
  for (const Case& test : kTwoInputs) ExpectWithinBound(test, test.on_half, test.half_ulps, xs, ys);
  MakePairs(SomeFloats(), 30000, xs, ys);
  for (const Case& test : kTwoInputs)
    ExpectWithinBound(test, test.on_float, test.float_ulps, xs, ys);
}

TEST(LibraryElementwise, IntegersScalarsAndMixedTypes) {
  OnBench([](Bench& bench) {
    const Numbers bases = Random(200, -9, 9, 1);
    const Numbers powers = Random(200, -3, 9, 1);
    const auto integers = bench.Empty<int32_t>(200);
    Power(integers, bench.Of<int32_t>(bases), bench.Of<int32_t>(powers));
    ExpectNear(Read(integers),
               Table(1, 200,
                     [&](size_t, size_t i) {
                       return bases[i] == 0 && powers[i] < 0
                                  ? 0
                                  : std::trunc(std::pow(bases[i], powers[i]));
                     }),
               0);
    const auto floats = bench.Empty<float>(200);
    Power(floats, 2.0F, bench.Of<float>(powers));
    ExpectNear(Read(floats), Table(1, 200, [&](size_t, size_t i) { return std::exp2(powers[i]); }),
               1e-6);
    Power(floats, bench.Of<float>(bases), 3.0F, 200);
    const Numbers cubes = Table(1, 200, [&](size_t, size_t i) { return std::pow(bases[i], 3); });
    ExpectNear(Read(floats), cubes, 1e-6);
    Axpy(floats, bench.Of<half>(powers), half(0.25), bench.Scratch(256), 200);
    ExpectNear(Read(floats),
               Table(1, 200, [&](size_t, size_t i) { return cubes[i] + powers[i] / 4; }), 1e-6);

    const Numbers a = Random(200, -32768, 32767, 1);
    const Numbers b = Random(200, -32768, 32767, 1);
    const auto shorts = bench.Empty<int16_t>(200);
    Xor(shorts, bench.Of<int16_t>(a), bench.Of<int16_t>(b));
    ExpectNear(
        Read(shorts),
        Table(1, 200,
              [&](size_t, size_t i) { return static_cast<int>(a[i]) ^ static_cast<int>(b[i]); }),
        0);
    const auto gated = bench.Empty<bfloat16_t>(200);
    ReGlu(gated, bench.Of<bfloat16_t>(bases), bench.Of<bfloat16_t>(powers), 200);
    ExpectNear(Read(gated),
               Table(1, 200, [&](size_t, size_t i) { return bases[i] * std::max(powers[i], 0.0); }),
               0);
  });
}

TEST(LibraryElementwise, ExpKeepsToItsNumberOfTerms) {
  OnBench([](Bench& bench) {
    const auto dst = bench.Empty<float>(1);
    Exp<float, 2>(dst, bench.Of<float>({1.5}), 1);
    ExpectNear(Read(dst), {M_E * (1 + 0.5 + 0.125)}, 1e-6);
  });
}

TEST(LibraryElementwise, PassesAsAFunctionPointer) {
  OnBench([](Bench& bench) {
    void (*const call)(const LocalTensor<float>&, const LocalTensor<float>&, uint32_t) =
        Sin<float, false>;
    const auto dst = bench.Empty<float>(1);
    call(dst, bench.Of<float>({1}), 1);
    ExpectNear(Read(dst), {std::sin(1.0)}, 1e-6);
  });
}

}  // namespace
}  // namespace ascsim::test
