#include <cmath>
#include <optional>

#include "exec/crosslane_model.h"
#include "exec/simd/lane_kernels.h"

namespace ascsim::test::crosslane {
namespace {

using namespace AscendC;
using ::testing::ElementsAre;
using Lanes = std::vector<std::optional<float>>;  // Masked ones are empty.

constexpr float kInfinity = std::numeric_limits<float>::infinity();

// The reference's rules, one lane at a time.
template <typename T>
struct Rules {
  ReduceType kind;
  bool saturate;

  float Finish(float value) const {
    value = T(value);
    if (!saturate || sizeof(T) == 4) return value;
    return std::isnan(value) ? 0 : std::clamp(value, -65504.0F, 65504.0F);
  }
  float Combine(float a, float b) const {
    if (kind == ReduceType::SUM) return Finish(a + b);
    if (std::isnan(a) || std::isnan(b)) return NAN;
    const bool a_is_lower = a == b ? std::signbit(a) : a < b;
    return a_is_lower == (kind == ReduceType::MIN) ? a : b;
  }
  std::optional<float> Tree(Lanes lanes) const {
    while (lanes.size() > 1) {
      lanes.resize(lanes.size() + lanes.size() % 2);
      for (size_t i = 0; i < lanes.size(); i += 2) {
        const std::optional<float> a = lanes[i];
        const std::optional<float> b = lanes[i + 1];
        lanes[i / 2] = a && b ? Combine(*a, *b) : a ? a : b;
        if (kind == ReduceType::SUM && lanes[i / 2]) lanes[i / 2] = Finish(*lanes[i / 2]);
      }
      lanes.resize(lanes.size() / 2);
    }
    return lanes[0];
  }
  void Store(Model& model, uint32_t at, float value) const {
    using Bits = std::conditional_t<sizeof(T) == 2, int16_t, int32_t>;
    value = Finish(value);
    std::isnan(value) ? model.Store(at, std::numeric_limits<Bits>::max())
                      : model.Store(at, T(value));
  }
  void StoreIndex(Model& model, uint32_t at, uint32_t index) const {
    sizeof(T) == 2 ? model.Store<uint16_t>(at, index) : model.Store(at, index);
  }
};

uint32_t FirstHolding(const Lanes& lanes, float value) {
  return std::find_if(lanes.begin(), lanes.end(),
                      [&](std::optional<float> lane) {
                        return lane && (*lane == value || (std::isnan(*lane) && std::isnan(value)));
                      }) -
         lanes.begin();
}

template <typename T>
std::vector<Lanes> ReadRepeats(Model& model, const Mask& mask, Strides strides) {
  std::vector<Lanes> repeats(mask.Repeats(), Lanes(mask.per_repeat));
  mask.ForEachLane([&](uint32_t repeat, uint32_t lane) {
    repeats[repeat][lane] = model.Consume<T>(kSrc + strides.Offset(repeat, lane * sizeof(T)));
  });
  return repeats;
}

void ExpectOnEveryTarget(const Model& model, bool saturate, Random& random,
                         const std::function<void()>& call, const char* soc = "Ascend910B1") {
  const auto run = [&] {
    CoreRegisters().saturate = saturate;
    call();
  };
  for (const int64_t target : SimdTargets()) {
    SCOPED_TRACE(SimdTargetName(target));
    UseSimdTarget(target);
    model.ExpectResults(run, soc, {true});
  }
  UseSimdTarget(0);
  model.ExpectEverything(run, random, soc);
}

template <typename T, ReduceType kKind>
void CheckWholeReduction(Random& random) {
  constexpr uint32_t kPerRepeat = 256 / sizeof(T);
  const Rules<T> rules{kKind, random.OneIn(3)};
  const bool by_count = random.OneIn(2);
  const bool with_index = kKind != ReduceType::SUM && random.OneIn(2);
  const Strides strides{1, by_count || random.OneIn(2) ? 8 : random.In(0, 9)};
  Mask mask(random, kPerRepeat, 45);
  if (by_count) mask.counts = true, mask.length = random.In(1, 45 * kPerRepeat);
  const uint32_t dst = kDst + random.In(0, 5) * 2 * sizeof(T);
  Model model(RandomNumbers<T>(random));
  const std::vector<Lanes> repeats = ReadRepeats<T>(model, mask, strides);

  Lanes partial;
  for (const Lanes& lanes : repeats) partial.emplace_back(rules.Finish(*rules.Tree(lanes)));
  float result = *rules.Tree(partial);
  const auto count = static_cast<uint32_t>(repeats.size());
  // The reference's formula counts whole repeats, and a single one needs no scratch.
  const uint32_t whole = count == 1 ? 0 : mask.counts ? mask.length / kPerRepeat : count;
  if (kKind == ReduceType::SUM && by_count) {
    model.EndsWithWait();
    result = *partial[0];
    for (uint32_t i = 1; i < count; ++i) result = rules.Combine(result, *partial[i]);
  } else if (kKind == ReduceType::SUM) {
    model.Scratch(kTmp, whole * sizeof(T));
  } else if (whole != 0) {
    // The reference's sizes, less the padding of the last round.
    const uint32_t first = 2 * whole * sizeof(T);
    const uint32_t later = first > 256 ? 32 + 2 * sizeof(T) : 2 * sizeof(T);
    model.Scratch(kTmp, with_index ? (first + 31) / 32 * 32 + later : first);
  }
  rules.Store(model, dst, result);
  if (with_index) {
    const uint32_t repeat = FirstHolding(partial, result);
    rules.StoreIndex(
        model, dst + sizeof(T),
        repeat * kPerRepeat + FirstHolding(repeats[repeat], *rules.Tree(repeats[repeat])));
  }
  ExpectOnEveryTarget(model, rules.saturate, random, [&] {
    const auto reduce = [&](auto... lanes) {
      const LocalTensor<T> to = At<T>(dst), from = At<T>(kSrc), tmp = At<T>(kTmp);
      if (kKind == ReduceType::SUM) ReduceSum(to, from, tmp, lanes...);
      if (kKind == ReduceType::MAX) ReduceMax(to, from, tmp, lanes..., with_index);
      if (kKind == ReduceType::MIN) ReduceMin(to, from, tmp, lanes..., with_index);
    };
    by_count ? reduce(mask.length) : reduce(mask.Argument(), mask.repeats, strides.repeat);
  });
}

template <typename T, ReduceType kKind>
void CheckRepeats(Random& random) {
  const Rules<T> rules{kKind, random.OneIn(3)};
  const Strides strides = Strides::OfSource(random);
  const Mask mask(random, 256 / sizeof(T), strides.repeat > 9 ? 12 : 40);
  const auto asked = static_cast<ReduceOrder>(random.In(0, 3));
  const ReduceOrder order = kKind == ReduceType::SUM ? ReduceOrder::ORDER_ONLY_VALUE : asked;
  const uint32_t unit = order == ReduceOrder::ORDER_ONLY_VALUE   ? sizeof(T)
                        : order == ReduceOrder::ORDER_ONLY_INDEX ? 4
                                                                 : 2 * sizeof(T);
  const uint32_t dst_stride = random.In(0, 3);
  Model model(RandomNumbers<T>(random));
  uint32_t at = kDst + unit;
  for (const Lanes& lanes : ReadRepeats<T>(model, mask, strides)) {
    const float value = *rules.Tree(lanes);
    const uint32_t index = FirstHolding(lanes, value);
    if (order == ReduceOrder::ORDER_ONLY_INDEX) {
      model.Store(at, index);
    } else if (order == ReduceOrder::ORDER_INDEX_VALUE) {
      rules.StoreIndex(model, at, index);
      rules.Store(model, at + sizeof(T), value);
    } else {
      rules.Store(model, at, value);
      if (order == ReduceOrder::ORDER_VALUE_INDEX) rules.StoreIndex(model, at + sizeof(T), index);
    }
    at += dst_stride * unit;
  }
  ExpectOnEveryTarget(model, rules.saturate, random, [&] {
    mask.Apply([&](auto sets, MaskArgument lanes) {
      ReduceRepeat<kKind, T, T, sets>(At<T>(kDst + unit), At<T>(kSrc), lanes, mask.repeats,
                                      dst_stride, strides.block, strides.repeat, asked);
    });
  });
}

template <typename T, ReduceType kKind>
void CheckBlocksAndPairs(Random& random) {
  const Rules<T> rules{kKind, random.OneIn(3)};
  const bool pairs = kKind == ReduceType::SUM && random.OneIn(2);
  const bool on_310b = random.OneIn(3);
  const uint32_t group = pairs ? 2 : 32 / sizeof(T);
  const Strides strides = Strides::OfSource(random);
  const Mask mask(random, 256 / sizeof(T), 12);
  const uint32_t dst_stride = random.In(1, 3);
  const float limit = sizeof(T) == 2 ? 65504 : kInfinity;
  const float idle = kKind == ReduceType::SUM ? 0 : kKind == ReduceType::MAX ? -limit : limit;
  Model model(RandomNumbers<T>(random));
  uint32_t at = kDst;
  uint32_t repeat = 0;
  for (const Lanes& lanes : ReadRepeats<T>(model, mask, strides)) {
    for (uint32_t i = 0; i < lanes.size() / group; ++i) {
      Model::Group sources{{}, static_cast<uint32_t>(at + i * sizeof(T)), sizeof(T)};
      for (uint32_t lane = i * group; lane < (i + 1) * group; ++lane) {
        if (lanes[lane]) sources.sources.push_back(kSrc + strides.Offset(repeat, lane * sizeof(T)));
      }
      if (!sources.sources.empty()) model.groups.push_back(sources);
      const auto value = rules.Tree({lanes.begin() + i * group, lanes.begin() + (i + 1) * group});
      if (value || on_310b) rules.Store(model, at + i * sizeof(T), value.value_or(idle));
    }
    at += dst_stride * 256 / group;
    ++repeat;
  }
  const auto call = [&] {
    mask.Apply([&](auto sets, MaskArgument lanes) {
      const auto reduce =
          pairs ? ReducePairElem<ReduceType::SUM, T, T, sets> : ReduceDataBlock<kKind, T, T, sets>;
      reduce(At<T>(kDst), At<T>(kSrc), lanes, mask.repeats, dst_stride, strides.block,
             strides.repeat, {});
    });
  };
  ExpectOnEveryTarget(model, rules.saturate, random, call, on_310b ? "Ascend310B1" : "Ascend910B1");
}

#define ASCSIM_FOR_EACH_REDUCTION(Check)                                                           \
  {                                                                                                \
    Check<half, ReduceType::SUM>, Check<float, ReduceType::SUM>, Check<half, ReduceType::MAX>,     \
        Check<float, ReduceType::MAX>, Check<half, ReduceType::MIN>, Check<float, ReduceType::MIN> \
  }

void CheckAtRandom(const std::vector<void (*)(Random&)>& checks) {
  ForEachSeed(48, [&](Random& random) { checks[random.In(0, checks.size() - 1)](random); });
}

TEST(Reductions, OfAWholeTensor) { CheckAtRandom(ASCSIM_FOR_EACH_REDUCTION(CheckWholeReduction)); }
TEST(Reductions, OfEachRepeat) { CheckAtRandom(ASCSIM_FOR_EACH_REDUCTION(CheckRepeats)); }
TEST(Reductions, OfEachBlockOrPair) {
  CheckAtRandom(ASCSIM_FOR_EACH_REDUCTION(CheckBlocksAndPairs));
}

// The sum, maximum and minimum of `count` ones that start with `first` instead.
std::vector<float> Saturated(const std::vector<float>& first, int32_t count) {
  std::vector<float> results;
  const auto rules = RulesOf([&] {
    const LocalTensor<half> x = At<half>(kSrc), y = At<half>(kDst), tmp = At<half>(kTmp);
    Duplicate(x, half(1), count);
    for (uint32_t i = 0; i < first.size(); ++i) x.SetValue(i, first[i]);
    CoreRegisters().saturate = true;
    ReduceSum(y, x, tmp, count);
    ReduceMax(y[1], x, tmp, count);
    ReduceMin(y[2], x, tmp, count);
    results = {y.GetValue(0), y.GetValue(1), y.GetValue(2)};
  });
  EXPECT_THAT(rules, ElementsAre());
  return results;
}

TEST(Reductions, SaturateAsInTheBoundaryValueTables) {
  EXPECT_THAT(Saturated({60000, 60000, -30000, 100}, 4), ElementsAre(35584, 60000, -30000));
  EXPECT_THAT(Saturated({-kInfinity}, 128), ElementsAre(-65376, 1, -65504));
  EXPECT_THAT(Saturated({NAN}, 128), ElementsAre(126, 0, 0));
  EXPECT_THAT(Saturated({kInfinity, -kInfinity, NAN}, 256), ElementsAre(252, 1, 0));
  EXPECT_THAT(Saturated({kInfinity, -kInfinity}, 256), ElementsAre(254, 65504, -65504));
  EXPECT_THAT(Saturated({-kInfinity}, 256), ElementsAre(-65248, 1, -65504));
}

TEST(Reductions, OlderNamesAndResultRegisters) {
  std::vector<float> seen;
  uint32_t index = 0;
  const auto rules = RulesOf([&] {
    const LocalTensor<float> x = At<float>(kSrc), y = At<float>(kDst);
    const auto note = [&](uint32_t at) { seen.push_back(y.GetValue(at)); };
    CreateVecIndex(x, 1.0F, 128);
    WholeReduceSum(y, x, 4, 2, 1, 1, 8), note(1);
    RepeatReduceSum(y, x, 2, 3, 0, 1, 2, 8), note(2);
    WholeReduceMin(y, x, 4, 2, 1, 1, 8), note(2);
    BlockReduceSum(y, x, 2, 10, 1, 1, 8), note(9);
    BlockReduceMax(y, x, 2, 10, 1, 1, 8), note(9);
    BlockReduceMin(y, x, 2, 10, 1, 1, 8), note(9);
    PairReduceSum(y, x, 2, 10, 1, 1, 8), note(33);
    WholeReduceMax(y, x, 40, 2, 1, 1, 8);
    float where = 0;
    GetReduceMaxMinCount(seen.emplace_back(), where);
    std::memcpy(&index, &where, sizeof(index));
    ReduceSum(y, x, y, 100);
    seen.push_back(GetAccVal<float>());
    SetVectorMask<float>(5);
    ReduceSum<float, false>(y, x, y, 1), note(0);
  });
  EXPECT_THAT(rules, ElementsAre());
  EXPECT_THAT(seen, ElementsAre(266, 198, 65, 147, 74, 73, 135, 104, 5050, 15));
  EXPECT_EQ(index, 103U);
}

TEST(Reductions, MayShareOneTensorButSpoilTheScratch) {
  float maximum = 0;
  const auto reduce_then_read = [&](uint32_t at) {
    return RulesOf([&] {
      const LocalTensor<float> x = At<float>(kSrc);
      CreateVecIndex(x, 0.0F, 256);
      ReduceMax(x, x, x, 256);
      maximum = x.GetValue(at);
    });
  };
  EXPECT_THAT(reduce_then_read(0), ElementsAre());
  EXPECT_EQ(maximum, 255);
  EXPECT_THAT(reduce_then_read(7), ElementsAre("uninitialized-read"));
  EXPECT_THAT(reduce_then_read(8), ElementsAre());
}

TEST(Reductions, ReportBadParameters) {
  const auto x = [] { return At<float>(kSrc); };
  const auto y = [] { return At<float>(kDst); };
  EXPECT_THAT(RulesOf([&] { WholeReduceSum(y(), x(), 64, 256, 1, 1, 0); }),
              ElementsAre("bad-parameter"));
  EXPECT_THAT(RulesOf([&] { WholeReduceSum(y(), x(), 65, 1, 1, 1, 8); }),
              ElementsAre("bad-parameter"));
  EXPECT_THAT(RulesOf([&] { ReduceSum(y(), x(), y(), 64, 1, 65536); }),
              ElementsAre("bad-parameter"));
  EXPECT_THAT(RulesOf([&] { WholeReduceMax(y()[1], x(), 64, 1, 1, 1, 8); }),
              ElementsAre("misaligned"));
  EXPECT_THAT(RulesOf([&] { BlockReduceSum(y()[4], x(), 1, 64, 1, 1, 8); }),
              ElementsAre("misaligned"));
  EXPECT_THAT(RulesOf([&] { ReduceMax(y(), x(), Ub<float>(kTmp, 8), 320); }),
              ElementsAre("out-of-bounds"));
  for (const bool fast : {false, true}) {
    EXPECT_THAT(RulesOf([&] { PairReduceSum(y(), x(), 255, 64, 65535, 1, 0); }, {fast}),
                ElementsAre("out-of-bounds"));
    EXPECT_THAT(RulesOf([&] { ReduceMin(y(), x(), y(), 64, INT32_MAX, 0); }, {fast}),
                ElementsAre("out-of-bounds"));
  }
}

}  // namespace
}  // namespace ascsim::test::crosslane
