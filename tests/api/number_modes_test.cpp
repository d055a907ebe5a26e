// The options coarse_math and trace_nan.
#include <cmath>
#include <limits>

#include "api/examples.h"
#include "ascsim/ascsim.h"

namespace ascsim::test {
namespace {

using namespace AscendC;
using ::testing::ElementsAre;
using ::testing::FloatNear;
using ::testing::HasSubstr;
using ::testing::Pointwise;

constexpr float kInfinity = std::numeric_limits<float>::infinity();

template <typename T>
std::vector<float> Estimates(bool root, const std::vector<float>& inputs, bool coarse = true) {
  Simulator simulator;
  ascsim_configure("coarse_math", coarse ? "1" : "0");
  std::vector<float> results;
  const auto count = static_cast<int32_t>(inputs.size());
  simulator.Run(1, [&] {
    const auto x = Ub<T>(0, count);
    for (int32_t i = 0; i < count; ++i) x.SetValue(i, inputs[i]);
    root ? Rsqrt(x, x, count) : Reciprocal(x, x, count);
    for (int32_t i = 0; i < count; ++i) results.push_back(x.GetValue(i));
  });
  return results;
}

// The figures are those on the two pages of the reference, which prints about four digits.
TEST(CoarseMath, GivesTheSamplesOfTheReference) {
  EXPECT_THAT(Estimates<half>(false, {-7.152, -7.24, 1.771, -1.339, 4.473}),
              Pointwise(FloatNear(6e-5), {-0.1396, -0.1382, 0.5645, -0.748, 0.2231}));
  EXPECT_THAT(Estimates<half>(true, {0.8335, 2.2, 2.672, 2.312, 5.36}),
              Pointwise(FloatNear(3e-4), {1.094, 0.676, 0.6113, 0.6562, 0.4316}));
}

TEST(CoarseMath, MissesTheTolerancesByABoundedAmount) {
  std::vector<float> inputs(4096);
  for (int i = 0; i < 4096; ++i) inputs[i] = std::ldexp(1 + i / 4096.0F, i % 61 - 30);
  for (const bool root : {false, true}) {
    const auto worst_error = [&](bool coarse) {
      const std::vector<float> results = Estimates<float>(root, inputs, coarse);
      double worst = 0;
      for (size_t i = 0; i < inputs.size(); ++i) {
        const double input = inputs[i];
        worst = std::max(worst, std::abs(results[i] * (root ? std::sqrt(input) : input) - 1));
      }
      return worst;
    };
    EXPECT_NEAR(worst_error(true), 2.5e-3, 1e-3);
    EXPECT_LT(worst_error(false), 1e-6);
  }
  EXPECT_THAT(Estimates<float>(true, {0, kInfinity, -1}),
              ElementsAre(kInfinity, 0, ::testing::IsNan()));
}

TEST(TraceNan, NamesTheCallsThatMakeTheFirstOfEach) {
  for (const bool fast : {false, true}) {
    Simulator simulator({fast});
    ascsim_configure("trace_nan", "1");
    int line = 0;
    simulator.Run(2, [&] {
      const auto x = Floats();
      Duplicate(x[64], -kInfinity, 64);
      Adds(x[256], x[64], 1.0F, 128);  // Only passes on infinities, and unwritten data.
      Duplicate(x, 1.0F, 64);
      x.SetValue(9, 100);
      line = __LINE__;
      Exp(x, x, 64);
      Sub(x, x, x, 64);
      Div(x, x, x, 64);
    });
    EXPECT_THAT(
        Summaries(simulator),
        ElementsAre(
            fmt::format("non-finite warning {} Exp makes the block's first infinity, from 100",
                        line + 1),
            fmt::format("non-finite warning {} Sub makes the block's first NaN, from inf and inf",
                        line + 2)));
    simulator.Run(1, [] {
      const auto x = Ub<half>(0, 256);
      Duplicate(x, half(1000), 128);
      ReduceSum(x[128], x, x[128], 128);
    });
    EXPECT_THAT(Summaries(simulator), ElementsAre(HasSubstr("ReduceSum makes")));
  }
}

}  // namespace
}  // namespace ascsim::test
