// Comparisons, Select and CastDequant; what the reference quotes; and the findings of all of them.
#include "elementwise_reference.h"

namespace ascsim::test::elementwise {
namespace {

using namespace AscendC;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

bool BitOf(const Bytes& bits, size_t index) { return (bits.at(index / 8) >> index % 8 & 1) != 0; }

bool Holds(CMPMODE mode, Real a, Real b) {
  const bool results[] = {(a < b), (a > b), a == b, a <= b, a >= b, (a < b) || (a > b)};
  return results[static_cast<int>(mode)];
}

template <typename T>
T Element(const Bytes& memory) {
  T value;
  std::memcpy(&value, memory.data(), sizeof(T));
  return value;
}

void ExpectOnEveryTarget(Simulator& simulator, const std::vector<Bytes>& slots,
                         const std::function<void()>& call, const Bytes& expected) {
  OnEveryTarget(
      [&] { return RunOnSlots(simulator, slots, call); },
      [&](const Bytes& result) {
        const auto wrong = std::mismatch(result.begin(), result.end(), expected.begin()).first;
        EXPECT_EQ(wrong - result.begin(), result.end() - result.begin()) << "the first wrong byte";
      });
}

template <typename T>
class Typed : public ::testing::Test {
 protected:
  static constexpr int kBits[3] = {8 * sizeof(T), 8 * sizeof(T), 8 * sizeof(T)};

  Simulator simulator;
  Random random{3};
  Format format{kDTypeOf<T>};
  std::vector<Bytes> slots{format.Draw(random, kFormBytes), format.Draw(random, kFormBytes),
                           format.Draw(random, kFormBytes),
                           Format(DType::kUint8).Draw(random, 320)};
};

template <typename T>
using Comparing = Typed<T>;
using Comparable = ::testing::Types<half, float, int32_t>;
TYPED_TEST_SUITE(Comparing, Comparable, );

TYPED_TEST(Comparing, GivesABitForEachLaneOfWholeRepeats) {
  using T = TypeParam;
  const Format& format = this->format;
  const std::vector<Bytes>& slots = this->slots;
  for (int turn = 0; turn < 96; ++turn) {
    const CMPMODE mode = std::is_integral_v<T> ? CMPMODE::EQ : static_cast<CMPMODE>(turn % 6);
    const bool with_scalar = turn / 6 % 2 == 0;
    const Form form = Form::Draw(this->random, this->kBits);
    const uint32_t count = form.repeats * form.per_repeat;
    const size_t scalar_index = this->random() % 1000;
    const T scalar = reinterpret_cast<const T*>(slots[1].data())[scalar_index];
    Bytes expected = slots[0];
    std::fill_n(expected.begin(), count / 8, 0);
    for (uint32_t i = 0; i < count; ++i) {
      const auto source = [&](int operand) {
        return format.At(slots[operand], form.Index(operand, format.bits, i / form.per_repeat,
                                                    i % form.per_repeat));
      };
      const Real second = with_scalar ? format.At(slots[1], scalar_index) : source(2);
      expected[i / 8] |= Holds(mode, source(1), second) << i % 8;
    }
    const auto call = [&] {
      const auto dst = Slot<uint8_t>(0);
      if (form.kind == Form::kCount) {
        return with_scalar ? CompareScalar(dst, Slot<T>(1), scalar, mode, count)
                           : Compare(dst, Slot<T>(1), Slot<T>(2), mode, count);
      }
      with_scalar
          ? Compares(dst, Slot<T>(1), scalar, mode, form.Prepare(), form.repeats, form.Unary())
          : Compare(dst, Slot<T>(1), Slot<T>(2), mode, form.Prepare(), form.repeats, form.Binary());
    };
    ExpectOnEveryTarget(this->simulator, slots, call, expected);
  }
}

template <typename T>
using Selecting = Typed<T>;
using Selectable = ::testing::Types<half, float>;
TYPED_TEST_SUITE(Selecting, Selectable, );

TYPED_TEST(Selecting, CompareFillsTheMaskRegister) {
  using T = TypeParam;
  for (int turn = 0; turn < 36; ++turn) {
    const auto mode = static_cast<CMPMODE>(turn % 6);
    Form form = Form::Draw(this->random, this->kBits);
    form.kind = turn / 6 % 2 == 0 ? Form::kBits : Form::kLength;
    form.repeats = 1;
    form.mask[0] |= 1;
    form.length = std::max(form.length, 1U);
    Bytes expected = this->slots[0];
    std::fill_n(expected.begin(), 16, 0);
    form.ForEachLane([&](uint32_t /*repeat*/, uint32_t lane) {
      const auto source = [&](int i) {
        return this->format.At(this->slots[i], form.Index(i, this->format.bits, 0, lane));
      };
      expected[lane / 8] |= Holds(mode, source(1), source(2)) << lane % 8;
    });
    const auto call = [&] {
      form.sets_mask
          ? Compare(Slot<T>(1), Slot<T>(2), mode, form.Prepare(), form.Binary())
          : Compare<T, false>(Slot<T>(1), Slot<T>(2), mode, form.Prepare(), form.Binary());
      GetCmpMask(Slot<uint8_t>(0));
    };
    ExpectOnEveryTarget(this->simulator, this->slots, call, expected);
  }
}

// The forms with no mask argument, which find the rest in the compare mask register.
template <typename T>
void SelectThroughRegisters(SELMODE mode, const Form& form) {
  const auto bits = Slot<uint8_t>(3);
  if (mode == SELMODE::VSEL_TENSOR_TENSOR_MODE) {
    const auto address = Ub<uint32_t>(170 * 1024, 8);
    Duplicate(address, static_cast<uint32_t>(bits.GetPhyAddr()), 8);
    SetCmpMask(address);
    form.Prepare();
    Select<T, SELMODE::VSEL_TENSOR_TENSOR_MODE>(Slot<T>(0), Slot<T>(1), Slot<T>(2), form.repeats,
                                                form.Binary());
    return;
  }
  form.Prepare();
  if (mode == SELMODE::VSEL_CMPMASK_SPR) {
    SetCmpMask(bits);
    Select<T, SELMODE::VSEL_CMPMASK_SPR>(Slot<T>(0), Slot<T>(1), Slot<T>(2), form.repeats,
                                         form.Binary());
  } else {
    SetCmpMask(Slot<T>(2));
    Select(Slot<T>(0), bits, Slot<T>(1), form.repeats, form.Binary());
  }
}

TYPED_TEST(Selecting, CopiesTheChosenSourceInEveryModeAndForm) {
  using T = TypeParam;
  const std::vector<Bytes>& slots = this->slots;
  for (int turn = 0; turn < 150; ++turn) {
    const auto mode = static_cast<SELMODE>(turn % 3);
    const bool with_scalar = mode == SELMODE::VSEL_TENSOR_SCALAR_MODE;
    const Form form = Form::Draw(this->random, this->kBits);
    Bytes expected = slots[0];
    form.ForEachLane([&](uint32_t repeat, uint32_t lane) {
      const auto at = [&](int i) { return form.Index(i, 8 * sizeof(T), repeat, lane) * sizeof(T); };
      const int source =
          BitOf(slots[3], (mode == SELMODE::VSEL_CMPMASK_SPR ? 0 : repeat * form.per_repeat) + lane)
              ? 1
              : 2;
      std::memcpy(&expected[at(0)], &slots[source][with_scalar && source == 2 ? 0 : at(source)],
                  sizeof(T));
    });
    const auto select = [&](const auto& second) {
      if (form.kind == Form::kCount)
        return Select(Slot<T>(0), Slot<uint8_t>(3), Slot<T>(1), second, mode, form.count);
      if (!form.sets_mask) return SelectThroughRegisters<T>(mode, form);
      Select(Slot<T>(0), Slot<uint64_t>(3), Slot<T>(1), second, mode, form.Prepare(), form.repeats,
             form.Binary());
    };
    ExpectOnEveryTarget(
        this->simulator, slots,
        [&] { with_scalar ? select(Element<T>(slots[2])) : select(Slot<T>(2)); }, expected);
  }
}

TEST(CastDequant, FillsHalfBlocksWithEachLanesOwnParameters) {
  Simulator simulator;
  Random random(4);
  const Format shorts(DType::kInt16);
  const std::vector<Bytes> slots{Bytes(kFormBytes, 0x5A), shorts.Draw(random, kFormBytes)};
  for (int turn = 0; turn < 40; ++turn) {
    const bool per_lane = turn % 2 == 0;
    const Form form = Form::Draw(random, {16, 16, 16});
    VdeqInfo info;
    for (int i = 0; i < 16; ++i) {
      info.vdeqScale[i] = static_cast<float>(random() % 2000) / 4096;
      info.vdeqOffset[i] = static_cast<int16_t>(static_cast<int>(random() % 512) - 256);
      info.vdeqSignMode[i] = random() % 2 == 0;
    }
    Bytes expected = slots[0];
    form.ForEachLane([&](uint32_t repeat, uint32_t lane) {
      const uint32_t i = per_lane ? lane % 16 : 0;
      const Real value = shorts.At(slots[1], form.Index(1, 16, repeat, lane)) * info.vdeqScale[i] +
                         info.vdeqOffset[i];
      expected[form.Index(0, 16, repeat, lane) / 16 * 32 + (per_lane ? 16 : 0) + lane % 16] =
          static_cast<int>(
              Format(info.vdeqSignMode[i] ? DType::kInt8 : DType::kUint8).Round(value, true));
    });
    const auto call = [&] {
      const auto dst = Slot<int8_t>(0);
      const auto src = Slot<int16_t>(1);
      // Bits past the tenth of the mantissa do not count.
      per_lane ? SetDeqScale(Slot<uint64_t>(2), info)
               : SetDeqScale(info.vdeqScale[0] * 1.0004F, info.vdeqOffset[0], info.vdeqSignMode[0]);
      if (form.kind == Form::kCount) {
        return per_lane ? CastDeq(dst, src, form.count)
                        : CastDequant<int8_t, int16_t, false, false>(dst, src, form.count);
      }
      Form passed = form;
      passed.sets_mask = per_lane;
      per_lane ? CastDequant(dst, src, passed.Prepare(), form.repeats, form.Unary())
               : CastDequant<int8_t, int16_t, false, false, false>(dst, src, passed.Prepare(),
                                                                   form.repeats, form.Unary());
    };
    EXPECT_EQ(RunOnSlots(simulator, slots, call), expected);
  }
}

// The first lane of the result, with every lane of slots 0, 1 and 2 set to a value.
template <typename T>
Real Single(T old, T a, T b,
            const std::function<void(LocalTensor<T>, LocalTensor<T>, LocalTensor<T>)>& call) {
  Simulator simulator;
  const Bytes result = RunOnSlots(simulator, {Bytes(256)}, [&] {
    const T values[] = {old, a, b};
    for (int i = 0; i < 3; ++i) Duplicate(Slot<T>(i), values[i], 256);
    call(Slot<T>(0), Slot<T>(1), Slot<T>(2));
  });
  return Format(kDTypeOf<T>).At(result, 0);
}
#define EXPECT_GIVES(expected, T, old, first, second, statement) \
  EXPECT_PRED2(                                                  \
      Same, expected,                                            \
      Single<T>(old, first, second, [](auto dst, auto a, [[maybe_unused]] auto b) { statement; }))

TEST(Elementwise, GivesWhatTheReferenceQuotes) {
  constexpr auto kFloat = SaturationMode::FLOAT;
  EXPECT_GIVES(kNan, half, 0, 65504, NAN, Max(dst, a, b, 1));
  EXPECT_GIVES(-0.0, half, 0, 0.0, -0.0, Min(dst, a, b, 1));
  EXPECT_GIVES(kNan, half, 0, -0.0, 0, LeakyRelu(dst, a, half(INFINITY), 1));
  EXPECT_GIVES(-kInf, float, 0, -0.0, 0, Rsqrt(dst, a, 1));
  EXPECT_GIVES(0.0, float, 1, -0.0, 0, Cast(dst, a, RoundMode::CAST_RINT, 1));
  EXPECT_GIVES(kNan, half, -INFINITY, 65504, 65504, MulAddDst(dst, a, b, 1));
  EXPECT_GIVES(0.0, half, -65504, 65504, 65504, SetSaturationFlag<kFloat>(true);
               MulAddDst(dst, a, b, 1));
  EXPECT_GIVES(-2, int16_t, 0, 32767, 32767, Add(dst, a, b, 1));
  EXPECT_GIVES(32767, int16_t, 0, 32767, 32767, SetSaturationFlag<kFloat>(true); Add(dst, a, b, 1));
  EXPECT_GIVES(int16_t(0xD550), int16_t, 0, int16_t(0xAAAA), 0, ShiftLeft(dst, a, int16_t{3}, 1));
  EXPECT_GIVES(1, int16_t, 0, 17, 0, ShiftRight(dst, a, int16_t{5}, 1, 1, {}, true));
  EXPECT_GIVES(0, uint16_t, 0, 17, 0, ShiftRight(dst, a, uint16_t{5}, 1, 1, {}, true));
  EXPECT_GIVES(0x7000FFFF, int32_t, 0x70000000, -1, -1, And(dst, a, b, 1));
}

TEST(Elementwise, ShiftRightRoundsAtBothEndsOfItsRange) {
  EXPECT_GIVES(0, int32_t, 9, -17, 0, ShiftRight(dst, a, 32, 64, 1, {}, true));
  EXPECT_GIVES(-17, int32_t, 9, -17, 0, ShiftRight(dst, a, 0, 64, 1, {}, true));
  EXPECT_GIVES(0x4000, int16_t, 9, 0x7FFF, 0, ShiftRight(dst, a, int16_t{1}, 128, 1, {}, true));
}

// The product is just above a tie between two halves, by less than a float can tell.
TEST(Elementwise, AScaledCastRoundsOnce) {
  static constexpr int32_t kAboveATie = (1 << 30) + (1 << 19) + 1;
  EXPECT_GIVES(1025, half, 0, 0, 0, Duplicate(Slot<int32_t>(1), kAboveATie, 64);
               SetDeqScale(half(0x1p-20)); Cast(dst, Slot<int32_t>(1), RoundMode::CAST_NONE, 64);
               static_cast<void>(a));
}

TEST(Elementwise, OtherSpellings) {
  EXPECT_GIVES(7, float, 2, 3, 1, FusedMulAddRelu(dst, a, b, 1));
  EXPECT_GIVES(5, float, 0, 3, 0, set_mask_count(); set_vector_mask(0, 1);
               (Adds<float, false>(dst, a, 2, 0)));
  EXPECT_GIVES(9, float, 9, 3, 0, SetVectorMask<float>(0, 2);
               (Adds<float, float, false>(dst, a, 2, MASK_PLACEHOLDER_LIST, 1, {})));
  EXPECT_GIVES(2, float, 0, 3, 1, a.SetSize(64); dst.SetSize(64); dst = a - b);
  EXPECT_GIVES(0x10001, int32_t, 0, 0x30003, 0x50005, dst.SetSize(1); dst = a & b);
  EXPECT_GIVES(-1, int32_t, 0, 4, 4, a.SetSize(64);
               dst.template ReinterpretCast<uint8_t>() = a == b);
}

TEST(Compare, LeavesTheMaskRegisterAlone) {
  EXPECT_GIVES(9, float, 9, 3, 1, SetVectorMask<float>(0, 2);
               Compare(Slot<uint8_t>(3), a, b, CMPMODE::LT, 64, 1, {});
               (Add<float, false>(dst, a, b, MASK_PLACEHOLDER, 1, {})));
}

// The findings of `call`, when the first 256 bytes of slots 1 and 2 hold data and those of slot 0
// go to GM.
std::vector<Finding> FindingsOf(const std::function<void()>& call) {
  Simulator simulator;
  RunOnSlots(simulator, {Bytes(256), Bytes(256), Bytes(256)}, call);
  return simulator.TakeFindings();
}
std::vector<std::string> RulesOf(const std::function<void()>& call) {
  std::vector<std::string> rules;
  for (const Finding& finding : FindingsOf(call)) rules.emplace_back(NameOf(finding.rule));
  return rules;
}

TEST(Elementwise, ReportsBadParameters) {
  static uint64_t both_words[] = {1, 1};
  static uint64_t one_word[] = {1};
  const auto f = [](int i) { return Slot<float>(i); };
  const std::function<void()> calls[] = {
      [&] { Abs(f(0), f(1), both_words, 1, {}); },
      [&] { Cast(Slot<half>(0), f(1), RoundMode::CAST_NONE, both_words, 1, {}); },
      [&] { Cast(Slot<int4b_t>(0), Slot<half>(1), RoundMode::CAST_NONE, 3); },
      [&] { Cast(Slot<half>(0), Slot<int4b_t>(1), RoundMode::CAST_NONE, both_words, 1, {}); },
      [&] { ShiftLeft(Slot<int16_t>(0), Slot<int16_t>(1), int16_t{17}, 8); },
      [&] { ShiftRight(Slot<int32_t>(0), Slot<int32_t>(1), -1, 8); },
      [&] { Compare(Slot<uint8_t>(0), f(1), f(2), CMPMODE::LT, 100); },
      [&] { Compares(Slot<uint8_t>(0), Slot<int32_t>(1), 0, CMPMODE::LT, 64); },
      [&] { Select(f(0), Slot<uint8_t>(2), f(1), 0.0F, SELMODE::VSEL_CMPMASK_SPR, 8); },
      [&] { Select(f(0), Slot<uint8_t>(2), f(1), f(1), SELMODE::VSEL_TENSOR_SCALAR_MODE, 8); },
  };
  for (const auto& call : calls)
    EXPECT_THAT(RulesOf(call), ElementsAre("bad-parameter")) << &call - calls;
  EXPECT_THAT(RulesOf([&] { Abs(f(0), f(1), one_word, 1, {}); }), IsEmpty());
  EXPECT_THAT(RulesOf([&] { Abs(f(0), f(1), &both_words[0], 1, {}); }), IsEmpty());
  EXPECT_THAT(
      FindingsOf([&] { Cast(Slot<bfloat16_t>(0), f(1), RoundMode::CAST_NONE, 8); }).at(0).message,
      HasSubstr("float to bfloat16_t has no CAST_NONE on Ascend910B1, only CAST_RINT, "));
}

TEST(Select, DependsOnlyOnItsBitsAndTheChosenSource) {
  const auto unwritten = [] { return Slot<float>(3); };
  // Lanes 0 to 9 of 64 hold data, and the first `chosen` are taken.
  const auto rules = [&](uint64_t chosen) {
    return RulesOf([&] {
      Duplicate(unwritten(), 1.0F, 10);
      Slot<uint64_t>(2).SetValue(0, (uint64_t{1} << chosen) - 1);
      Select(Slot<float>(0), Slot<uint64_t>(2), unwritten(), 0.0F, SELMODE::VSEL_TENSOR_SCALAR_MODE,
             64);
    });
  };
  EXPECT_THAT(rules(10), IsEmpty());
  EXPECT_THAT(rules(11), ElementsAre("uninitialized-read"));
}

TEST(Compare, MarksOnlyTheBitsOfUnwrittenLanes) {
  const auto rules = [](uint32_t used) {
    return RulesOf([&] {
      const auto bits = Slot<uint8_t>(3)[1024];
      Duplicate(Slot<float>(3), 1.0F, 10);
      Compares(bits, Slot<float>(3), 0.0F, CMPMODE::GT, 64);
      Select(Slot<float>(0), bits, Slot<float>(1), Slot<float>(2), SELMODE::VSEL_TENSOR_TENSOR_MODE,
             used);
    });
  };
  EXPECT_THAT(rules(10), IsEmpty());
  EXPECT_THAT(rules(11), ElementsAre("uninitialized-read"));
}

TEST(Select, SpoilsTheLastEightKibOfUb) {
  const auto rules = [](uint32_t offset, SELMODE mode) {
    return RulesOf([&] {
      const auto kept = Ub<float>(offset, 8);
      Duplicate(kept, 1.0F, 8);
      Select(Slot<float>(0), Slot<uint8_t>(1), Slot<float>(1), Slot<float>(2), mode, 8);
      Abs(Slot<float>(0), kept, 8);
    });
  };
  EXPECT_THAT(rules(184 * 1024 - 32, SELMODE::VSEL_TENSOR_TENSOR_MODE), IsEmpty());
  EXPECT_THAT(rules(184 * 1024, SELMODE::VSEL_CMPMASK_SPR), IsEmpty());
  EXPECT_THAT(rules(184 * 1024, SELMODE::VSEL_TENSOR_TENSOR_MODE),
              ElementsAre("uninitialized-read"));
}

TEST(Elementwise, BitsAndHalfBlocksMustStayInTheirBuffers) {
  const auto block = [] { return Ub<uint8_t>(0, 32); };
  const auto f = Slot<float>;
  const auto select = [&](uint32_t count) {
    return RulesOf(
        [&] { Select(f(3), block(), f(1), f(2), SELMODE::VSEL_TENSOR_TENSOR_MODE, count); });
  };
  EXPECT_THAT(select(256), IsEmpty());
  EXPECT_THAT(select(257), ElementsAre("out-of-bounds"));
  EXPECT_THAT(RulesOf([&] { Compare(block(), f(1), f(2), CMPMODE::LT, 320); }),
              ElementsAre("out-of-bounds"));
  EXPECT_THAT(RulesOf([&] {
                SetDeqScale(1.0F, 0, false);
                (CastDequant<uint8_t, int16_t, false>(block(), Slot<int16_t>(1), 17));
              }),
              ElementsAre("out-of-bounds"));
}

}  // namespace
}  // namespace ascsim::test::elementwise
