// Every regular operation against its scalar reference.
#include <string>

#include "elementwise_reference.h"

namespace ascsim::test::elementwise {
namespace {

using namespace AscendC;

// What a call gets.
struct Call {
  Form form;
  uint64_t scalar = 0;
  RoundMode mode = RoundMode::CAST_NONE;
  bool saturate = false;
  bool saturate_casts = true;
  int slots[3] = {0, 1, 2};

  template <typename T>
  T Scalar() const {
    T value;
    std::memcpy(&value, &scalar, sizeof(T));
    return value;
  }
};

// What a reference gets for one lane.
struct Inputs {
  const Call& call;
  const Format& dst;
  const Format& src;
  Real a, b, old, scalar;

  Real Stored(Real x) const { return dst.Round(x, call.saturate); }
  Real Converted(Real x) const {
    return dst.Round(x, dst.mantissa != 0 ? call.saturate : call.saturate_casts, call.mode);
  }
  uint64_t Word(Real x) const { return static_cast<uint64_t>(static_cast<int64_t>(x)); }
  Real FromWord(uint64_t word) const { return dst.Decode(word & ((uint64_t{1} << dst.bits) - 1)); }
  Real ShiftedLeft() const {
    const uint64_t sign = dst.is_signed ? uint64_t{1} << (dst.bits - 1) : 0;
    return FromWord((Word(a) << Word(scalar) & ~sign) | (Word(a) & sign));
  }
};

struct Case {
  std::string name;
  DType dst;
  DType src;
  void (*issue)(const Call&);
  Real (*reference)(const Inputs&);
  int ulps = 0;

  bool Has(const char* part) const { return name.find(part) != std::string::npos; }
};

Real Rectified(Real x) { return x <= 0 ? 0 : x; }
Real Larger(Real a, Real b) {
  if (std::isnan(a) || std::isnan(b)) return kNan;
  return a > b || (a == b && std::signbit(b)) ? a : b;
}
Real Smaller(Real a, Real b) { return -Larger(-a, -b); }

#define LIST(...) __VA_ARGS__
#define CASE(Name, D, S, types, operands, strides, expression, ...)                             \
  cases.push_back({#Name, kDTypeOf<D>, kDTypeOf<S>,                                             \
                   [](const Call& c) {                                                          \
                     const Form& f = c.form;                                                    \
                     if (f.kind == Form::kCount) return Name(Slot<D>(0), operands, f.count);    \
                     if (f.sets_mask)                                                           \
                       return Name(Slot<D>(0), operands, f.Prepare(), f.repeats, strides);      \
                     Name<types, false>(Slot<D>(0), operands, f.Prepare(), f.repeats, strides); \
                   },                                                                           \
                   [](const Inputs& in) -> Real { return expression; }, __VA_ARGS__})
#define SRC(T, i) Slot<T>(c.slots[i])
#define UNARY(Name, expression, ...) \
  CASE(Name, T, T, T, SRC(T, 1), f.Unary(), in.Stored(expression), __VA_ARGS__)
#define BINARY(Name, expression) \
  CASE(Name, T, T, T, LIST(SRC(T, 1), SRC(T, 2)), f.Binary(), in.Stored(expression), )
#define SCALAR(Name, expression) \
  CASE(Name, T, T, LIST(T, T), LIST(SRC(T, 1), c.Scalar<T>()), f.Unary(), in.Stored(expression), )
#define MIXED(Name, D, S, expression) \
  CASE(Name, D, S, LIST(D, S), LIST(SRC(S, 1), SRC(S, 2)), f.Binary(), expression, )

template <typename T>
void AddFill(std::vector<Case>& cases) {
  CASE(Duplicate, T, T, T, c.Scalar<T>(), LIST(f.block_strides[0], f.repeat_strides[0]),
       in.scalar, );
}

template <typename T>
void AddOrdered(std::vector<Case>& cases) {
  AddFill<T>(cases);
  BINARY(Add, in.a + in.b);
  BINARY(Sub, in.a - in.b);
  BINARY(Mul, in.a * in.b);
  BINARY(Max, Larger(in.a, in.b));
  BINARY(Min, Smaller(in.a, in.b));
  SCALAR(Adds, in.a + in.scalar);
  SCALAR(Muls, in.a * in.scalar);
  SCALAR(Maxs, Larger(in.a, in.scalar));
  SCALAR(Mins, Smaller(in.a, in.scalar));
  if constexpr (!std::is_same_v<T, int16_t>) UNARY(Relu, Rectified(in.a), );
  if constexpr (!std::is_same_v<T, int32_t>) {
    BINARY(AddRelu, Rectified(in.Stored(in.a + in.b)));
    BINARY(SubRelu, Rectified(in.Stored(in.a - in.b)));
  }
}

template <typename D, typename S>
void AddAccumulating(std::vector<Case>& cases) {
  CASE(Axpy, D, S, LIST(D, S), LIST(SRC(S, 1), c.Scalar<S>()), f.Unary(),
       in.Stored(in.Stored(in.a * in.scalar) + in.old), );
  MIXED(MulAddDst, D, S, in.Stored(in.Stored(in.a * in.b) + in.old));
}

template <typename T>
void AddFloating(std::vector<Case>& cases) {
  constexpr int kUlps = sizeof(T) == 2 ? 1 : 2;  // As docs/api.md states.
  AddOrdered<T>(cases);
  AddAccumulating<T, T>(cases);
  BINARY(Div, in.a / in.b);
  BINARY(FusedMulAdd, in.Stored(in.a * in.old) + in.b);
  BINARY(MulAddRelu, Rectified(in.Stored(in.a * in.old) + in.b));
  SCALAR(LeakyRelu, std::signbit(in.a) ? in.a * in.scalar : in.a);
  UNARY(Abs, std::abs(in.a), );
  UNARY(Sqrt, std::sqrt(in.a), );
  UNARY(Reciprocal, 1 / in.a, );
  UNARY(Rsqrt, 1 / std::sqrt(in.a), kUlps);
  UNARY(Exp, std::exp(in.a), kUlps);
  UNARY(Ln, std::log(in.a), kUlps);
}

template <typename T>
void AddLogic(std::vector<Case>& cases) {
  SCALAR(ShiftLeft, in.ShiftedLeft());
  SCALAR(ShiftRight, std::floor(in.a / std::exp2(in.scalar)));
  if constexpr (sizeof(T) == 2) {
    BINARY(And, in.FromWord(in.Word(in.a) & in.Word(in.b)));
    BINARY(Or, in.FromWord(in.Word(in.a) | in.Word(in.b)));
    UNARY(Not, in.FromWord(~in.Word(in.a)), );
  }
}

template <typename D, typename S>
void AddReluCasts(std::vector<Case>& cases) {
  MIXED(AddReluCast, D, S,
        in.Converted(Rectified(in.src.Round(in.a + in.b, in.src.mantissa == 0))));
  MIXED(SubReluCast, D, S,
        in.Converted(Rectified(in.src.Round(in.a - in.b, in.src.mantissa == 0))));
}

template <typename S, typename... Destinations>
void AddCasts(std::vector<Case>& cases) {
  const auto add = [&](auto* destination) {
    using D = std::remove_pointer_t<decltype(destination)>;
    if constexpr (std::is_same_v<S, float> && std::is_same_v<D, float>) {
      CASE(Cast, D, S, LIST(D, S), LIST(SRC(S, 1), c.mode), f.Unary(),
           RoundWhole(in.a, in.call.mode) + 0, );
    } else {
      CASE(Cast, D, S, LIST(D, S), LIST(SRC(S, 1), c.mode), f.Unary(), in.Converted(in.a), );
    }
  };
  (add(static_cast<Destinations*>(nullptr)), ...);
}

Real Dequantized(const Inputs& in, Real x) {
  return in.Stored(x * Format(DType::kHalf).Decode(in.call.scalar & 0xFFFF));
}

std::vector<Case> AllCases() {
  std::vector<Case> cases;
  AddFloating<half>(cases);
  AddFloating<float>(cases);
  AddOrdered<int16_t>(cases);
  AddOrdered<int32_t>(cases);
  AddAccumulating<float, half>(cases);
  AddFill<bfloat16_t>(cases);
  AddFill<uint16_t>(cases);
  AddFill<uint32_t>(cases);
  AddLogic<int16_t>(cases);
  AddLogic<uint16_t>(cases);
  AddLogic<int32_t>(cases);
  AddLogic<uint32_t>(cases);
  AddReluCasts<int8_t, int16_t>(cases);
  AddReluCasts<int8_t, half>(cases);
  AddReluCasts<half, float>(cases);
  MIXED(MulCast, int8_t, half, in.Converted(in.src.Round(in.a * in.b, false)));
  MIXED(MulCast, uint8_t, half, in.Converted(in.src.Round(in.a * in.b, false)));
  MIXED(AddDeqRelu, half, int32_t,
        Rectified(Dequantized(in, in.src.Round(in.a + in.b, in.call.saturate))));
  CASE(CastDequant, half, int32_t, LIST(half, int32_t), SRC(int32_t, 1), f.Unary(),
       Dequantized(in, in.a), );
  CASE(Cast, half, int32_t, LIST(half, int32_t), LIST(SRC(int32_t, 1), c.mode), f.Unary(),
       Dequantized(in, in.a), );
  AddCasts<int4b_t, half>(cases);
  AddCasts<int8_t, half>(cases);
  AddCasts<uint8_t, half>(cases);
  AddCasts<int16_t, half, float>(cases);
  AddCasts<half, int4b_t, int8_t, uint8_t, int16_t, int32_t, float>(cases);
  AddCasts<bfloat16_t, int32_t, float>(cases);
  AddCasts<int32_t, int16_t, float, int64_t>(cases);
  AddCasts<float, int16_t, half, bfloat16_t, int32_t, float, int64_t>(cases);
  AddCasts<int64_t, int32_t, float>(cases);
  return cases;
}

std::vector<RoundMode> ModesOf(const Case& test) {
  if (test.name != "Cast") return {RoundMode::CAST_NONE};
  std::vector<RoundMode> modes;
  for (uint8_t index = 0; index < kRoundModeCount; ++index) {
    const auto mode = static_cast<RoundMode>(index);
    if ((kTarget.RoundModesOf(Op::kCast, test.src, test.dst) & SetOf(mode)) != 0)
      modes.push_back(mode);
  }
  return modes;
}

bool IsClose(const Format& format, Real result, Real expected, int ulps) {
  if (Same(result, expected)) return true;
  // Special values are never approximate.
  return ulps != 0 && std::isfinite(expected) && expected != 0 &&
         std::abs(result - expected) <= ulps * format.Ulp(expected);
}

// Lanes that the call leaves out must keep their bits.
void Check(Simulator& simulator, const Case& test, const Call& call,
           const std::vector<Bytes>& slots) {
  const Format dst(test.dst);
  const Format src(test.src);
  const Real scalar = src.Decode(call.scalar);
  std::vector<Real> expected(slots[0].size() * 8 / dst.bits);
  std::vector<bool> written(expected.size());
  const auto read = [&](int slot, const Format& format, size_t index) {
    return slot == 0 && written[index] ? expected[index] : format.At(slots[slot], index);
  };
  call.form.ForEachLane([&](uint32_t repeat, uint32_t lane) {
    const auto source = [&](int i) {
      return read(call.slots[i], src, call.form.Index(i, src.bits, repeat, lane));
    };
    const size_t index = call.form.Index(0, dst.bits, repeat, lane);
    expected[index] =
        test.reference({call, dst, src, source(1), source(2), read(0, dst, index), scalar});
    written[index] = true;
  });
  const auto issue = [&] {
    SetSaturationFlag<SaturationMode::FLOAT>(call.saturate);
    SetSaturationFlag<SaturationMode::CAST>(call.saturate_casts);
    SetDeqScale(call.Scalar<half>());
    test.issue(call);
  };
  OnEveryTarget([&] { return RunOnSlots(simulator, slots, issue); },
                [&](const Bytes& result) {
                  for (size_t i = 0; i < expected.size(); ++i) {
                    if (written[i] ? IsClose(dst, dst.At(result, i), expected[i], test.ulps)
                                   : dst.BitsAt(result, i) == dst.BitsAt(slots[0], i)) {
                      continue;
                    }
                    FAIL() << test.name << " from " << NameOf(test.src) << " to "
                           << NameOf(test.dst) << ", " << NameOf(call.mode) << ", form "
                           << call.form.kind << ", saturation " << call.saturate
                           << call.saturate_casts << ": element " << i << " is "
                           << dst.At(result, i) << ", not "
                           << (written[i] ? std::to_string(expected[i]) : "untouched");
                  }
                });
}

Call DrawCall(Random& random, const Case& test, const Form& form) {
  const std::vector<RoundMode> modes = ModesOf(test);
  Call call{form, Format(test.src).Draw(random), modes[random() % modes.size()], random() % 4 == 0};
  if (test.Has("Shift")) call.scalar = random() % (BitsOf(test.src) + 1);
  if (test.src == DType::kInt32 && test.dst == DType::kHalf)
    call.scalar = Format(test.dst).Draw(random);
  call.saturate_casts = test.name != "Cast" || random() % 4 != 0;
  return call;
}

// Operands to cut from: drawing them afresh for each call would take most of the time.
class Pool {
 public:
  explicit Pool(Random& random) : random_(random) {}
  Bytes Take(DType type, size_t bytes) {
    Bytes& pool = pools_[static_cast<int>(type)];
    if (pool.empty()) pool = Format(type).Draw(random_, 2 * kSlotBytes);
    const auto first = pool.begin() + random_() % kSlotBytes / 8 * 8;
    return {first, first + bytes};
  }

 private:
  Random& random_;
  Bytes pools_[kDTypeCount];
};

TEST(Elementwise, EveryFormMatchesTheReference) {
  Random random(1);
  Pool pool(random);
  for (const bool fast : {false, true}) {
    Simulator simulator({fast});
    for (const Case& test : AllCases()) {
      const int bits[] = {Format(test.dst).bits, Format(test.src).bits, Format(test.src).bits};
      for (int turn = 0; turn < 10 && !HasFailure(); ++turn) {
        Call call = DrawCall(random, test, Form::Draw(random, bits));
        Form& form = call.form;
        // In place, and accumulating through the second source where the reference allows that.
        const bool accumulates =
            (test.name == "Add" || test.name == "Max") && test.dst != DType::kInt16;
        if (turn % 3 == 2 && test.dst == test.src && form.kind != Form::kCount) {
          const int shared = accumulates ? 2 : 1;
          call.slots[shared] = 0;
          form.block_strides[shared] = form.block_strides[0] = 1;
          form.repeat_strides[shared] = form.repeat_strides[0] = accumulates ? 0 : 8;
        }
        Check(simulator, test, call,
              {pool.Take(test.dst, kFormBytes), pool.Take(test.src, kFormBytes),
               pool.Take(test.src, kFormBytes)});
      }
    }
  }
}

bool HasOneInput(const Case& test) {
  for (const char* name : {"Cast", "Abs", "Relu", "Sqrt", "Reciprocal", "Rsqrt", "Exp", "Ln"}) {
    if (test.name == name) return true;
  }
  return false;
}

#ifdef ASCSIM_SANITIZE
constexpr uint32_t kChunkStep = 5;  // That build is ten times slower, and looks for other faults.
#else
constexpr uint32_t kChunkStep = 1;
#endif

// All patterns of the types up to 16 bits. For wider ones, drawn values and then every exponent.
TEST(Elementwise, OneInputOperationsOverAllInputs) {
  constexpr uint32_t kChunk = 4096;
  Random random(2);
  Pool pool(random);
  Simulator simulator({true});
  for (const Case& test : AllCases()) {
    if (!HasOneInput(test)) continue;
    const Format src(test.src);
    const int bits[] = {Format(test.dst).bits, src.bits, src.bits};
    const size_t bytes = kChunk * src.bits / 8;
    const uint32_t chunks = src.bits < 16 ? 1 : src.bits == 16 || test.ulps != 0 ? 16 : 4;
    for (uint32_t chunk = 0; chunk < chunks && !HasFailure(); chunk += kChunkStep) {
      Bytes source = src.bits > 16 && chunk < 3 ? pool.Take(test.src, bytes) : Bytes();
      for (uint64_t i = chunk * kChunk; source.size() < bytes; ++i) {
        src.Append(source, src.bits <= 16 ? i : i << (src.bits - 12) | random() >> (76 - src.bits));
      }
      for (const RoundMode mode : ModesOf(test)) {
        Check(simulator, test, {Form::Count(kChunk, bits), half(0.37).bits, mode},
              {Bytes(kChunk * bits[0] / 8), source, source});
      }
    }
  }
}

TEST(Elementwise, EveryRowAndPairOfTheTablesHasAReference) {
  const std::vector<Case> cases = AllCases();
  const auto covered = [&](Op op, DType dst, DType src) {
    return std::any_of(cases.begin(), cases.end(), [&](const Case& test) {
      return test.name == InfoOf(op).name && test.dst == dst && test.src == src;
    });
  };
  const Op ops[] = {
#define ASCSIM_OP(name, ...) Op::k##name,
#include "ascsim/isa/elementwise_operations.def"
#undef ASCSIM_OP
  };
  for (const Op op : ops) {
    for (int pair = 0; pair < kDTypeCount * kDTypeCount && InfoOf(op).shape == Shape::kLanewise;
         ++pair) {
      const auto dst = static_cast<DType>(pair / kDTypeCount);
      const auto src = static_cast<DType>(pair % kDTypeCount);
      EXPECT_EQ(kTarget.RoundModesOf(op, src, dst) != 0, covered(op, dst, src))
          << InfoOf(op).name << " from " << NameOf(src) << " to " << NameOf(dst);
    }
  }
}

template <typename T>
void CheckScalarConversions() {
  const Format format(kDTypeOf<T>);
  for (uint32_t bits = 0; bits < 0x10000; ++bits) {
    const Real value = format.Decode(bits);
    ASSERT_TRUE(Same(static_cast<float>(T::FromBits(bits)), value)) << bits;
    // The value, the tie with its neighbour, and the doubles on either side of that.
    const auto tie = static_cast<double>(value + std::copysign(format.Ulp(value), value) / 2);
    for (const double x :
         {static_cast<double>(value), tie, std::nextafter(tie, 0), std::nextafter(tie, 2 * tie)}) {
      ASSERT_TRUE(Same(format.Decode(T(x).bits), format.Round(x, false))) << x;
    }
  }
}

TEST(Float16, ScalarConversionsRoundOnceToNearestEven) {
  CheckScalarConversions<half>();
  CheckScalarConversions<bfloat16_t>();
  static_assert(half(2049).bits == 0x6800 && half(1e-300).bits == 0 && half(1e300).bits == 0x7C00);
  static_assert(static_cast<float>(half(1.5) * half(2) + 1) == 4 &&
                bfloat16_t(half(1)).bits == 0x3F80);
}

}  // namespace
}  // namespace ascsim::test::elementwise
