#include "exec/simd/fold.h"

#include <cmath>

#include "exec/simd/arm_names.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "exec/simd/fold.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "exec/simd/elements-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ascsim::HWY_NAMESPACE {
namespace {

// Four vectors never hold more than a repeat.
using Floats = hn::CappedTag<float, 16>;
using Integers = hn::RebindToSigned<Floats>;
using Vector = hn::Vec<Floats>;

template <typename T, bool kSaturate>
struct Summing {
  HWY_INLINE Vector Enter(Vector lanes) const { return lanes; }
  HWY_INLINE Vector Leave(Vector lanes) const { return lanes; }
  HWY_INLINE Vector Combine(Vector a, Vector b) const {
    const Floats d;
    Vector sum = hn::Add(a, b);
    if constexpr (kSaturate) {
      const Vector largest = hn::Set(d, 65504.0F);
      sum = hn::Min(hn::Max(hn::IfThenZeroElse(hn::IsNaN(sum), sum), hn::Neg(largest)), largest);
    }
    return Element<T>::Widen(d, Element<T>::Narrow(d, sum));
  }
};

// Compares integers that are ordered as the floats are, since targets disagree about the maximum
// of NaNs and zeros. A minimum is the maximum with every sign flipped.
struct Comparing {
  int32_t flip;

  static HWY_INLINE hn::Vec<Integers> MirrorNegatives(hn::Vec<Integers> bits) {
    return hn::Xor(bits, hn::And(hn::ShiftRight<31>(bits), hn::Set(Integers(), INT32_MAX)));
  }
  HWY_INLINE Vector Enter(Vector lanes) const {
    const Integers di;
    const auto keys = MirrorNegatives(hn::Xor(hn::BitCast(di, lanes), hn::Set(di, flip)));
    return hn::BitCast(Floats(), hn::IfThenElse(hn::RebindMask(di, hn::IsNaN(lanes)),
                                                hn::Set(di, INT32_MAX), keys));
  }
  HWY_INLINE Vector Leave(Vector keys) const {
    const Integers di;
    return hn::BitCast(Floats(),
                       hn::Xor(MirrorNegatives(hn::BitCast(di, keys)), hn::Set(di, flip)));
  }
  HWY_INLINE Vector Combine(Vector a, Vector b) const {
    const Integers di;
    return hn::BitCast(Floats(), hn::Max(hn::BitCast(di, a), hn::BitCast(di, b)));
  }
};

template <class Rule>
HWY_INLINE Vector CombineNeighbours(Rule rule, Vector low, Vector high) {
#if HWY_TARGET == HWY_SCALAR
  return rule.Combine(low, high);
#else
  return rule.Combine(hn::ConcatEven(Floats(), high, low), hn::ConcatOdd(Floats(), high, low));
#endif
}

template <class Rule>
HWY_INLINE Vector CombineFours(Rule rule, Vector a, Vector b, Vector c, Vector e) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
  // Shuffles across 128 bits are slow, so one at the end puts the results in order.
  const auto within_quads = [rule](Vector low, Vector high) HWY_ATTR {
    constexpr int kEven = _MM_SHUFFLE(2, 0, 2, 0);
    constexpr int kOdd = _MM_SHUFFLE(3, 1, 3, 1);
#if HWY_TARGET == HWY_AVX2
    return rule.Combine(Vector{_mm256_shuffle_ps(low.raw, high.raw, kEven)},
                        Vector{_mm256_shuffle_ps(low.raw, high.raw, kOdd)});
#else
    return rule.Combine(Vector{_mm512_maskz_shuffle_ps(0xFFFF, low.raw, high.raw, kEven)},
                        Vector{_mm512_maskz_shuffle_ps(0xFFFF, low.raw, high.raw, kOdd)});
#endif
  };
  const Vector mixed = within_quads(within_quads(a, b), within_quads(c, e));
#if HWY_TARGET == HWY_AVX2
  return Vector{_mm256_permutevar8x32_ps(mixed.raw, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7))};
#else
  const __m512i order = _mm512_setr_epi32(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
  return Vector{_mm512_maskz_permutexvar_ps(0xFFFF, order, mixed.raw)};
#endif
#else
  return CombineNeighbours(rule, CombineNeighbours(rule, a, b), CombineNeighbours(rule, c, e));
#endif
}

// Reduces each kGroup consecutive values, in registers, to one of `count` results.
template <uint32_t kGroup, class Rule, class Load>
HWY_INLINE void FoldPass(Rule rule, Load load, size_t count, float* results,
                         Lookahead::Share share = {}) {
  const Floats d;
  const size_t width = hn::Lanes(d);
  for (size_t at = 0; at < count; at += width) {
    const size_t from = kGroup * at;
    const Vector a = load(from);
    const Vector b = load(from + width);
    if constexpr (kGroup == 4) {
      if (share.step != 0) share.Prefetch<2>();
      hn::StoreU(CombineFours(rule, a, b, load(from + 2 * width), load(from + 3 * width)), d,
                 results + at);
    } else {
      hn::StoreU(CombineNeighbours(rule, a, b), d, results + at);
    }
  }
}

template <typename T, class Rule>
void FoldWith(Rule rule, uint32_t group, const uint8_t* lanes, size_t repeats, float* results) {
  const Floats d;
  const size_t width = hn::Lanes(d);
  const auto load_lanes = [=](size_t at) HWY_ATTR {
    return rule.Enter(LoadLanes<T>(d, lanes + at * sizeof(T)));
  };
  const auto load_results = [=](size_t at) HWY_ATTR { return hn::LoadU(d, results + at); };
  size_t count = repeats * (kRepeatBytes / sizeof(T));
  if (group == 2) {
    FoldPass<2>(rule, load_lanes, count /= 2, results);
  } else {
    count /= 4;
    FoldPass<4>(rule, load_lanes, count, results, lookahead.Claim(2 * count / width, 0));
    // A later pass's last vector runs past the values that count.
    for (size_t i = 0; i < 3; ++i) hn::StoreU(hn::Zero(d), d, results + count + i * width);
    for (group /= 4; group >= 4; group /= 4) FoldPass<4>(rule, load_results, count /= 4, results);
    if (group == 2) FoldPass<2>(rule, load_results, count /= 2, results);
  }
  for (size_t at = 0; std::is_same_v<Rule, Comparing> && at < count; at += width) {
    hn::StoreU(rule.Leave(load_results(at)), d, results + at);
  }
}

// Read as integers, the extremes of floats are the signed maximum or minimum, or the unsigned
// maximum. So are NaNs of either sign.
template <typename T, typename Signed>
float Extreme(bool maximum, const uint8_t* lanes, size_t repeats) {
  using Unsigned = std::make_unsigned_t<Signed>;
  const hn::CappedTag<Signed, kRepeatBytes / 4 / sizeof(Signed)> d;
  const hn::RebindToUnsigned<decltype(d)> du;
  const size_t width = hn::Lanes(d);
  const auto* from = reinterpret_cast<const Signed*>(lanes);
  const size_t turns = repeats * kRepeatBytes / sizeof(Signed) / (4 * width);
  Lookahead::Share share = lookahead.Claim(2 * turns, reinterpret_cast<uintptr_t>(lanes));
  auto highest = hn::LoadU(d, from);
  auto lowest = highest;
  auto highest_unsigned = hn::BitCast(du, highest);
  for (size_t turn = 0; turn < turns; ++turn, from += 4 * width) {
    share.Prefetch<2>();
    const auto a = hn::LoadU(d, from);
    const auto b = hn::LoadU(d, from + width);
    const auto c = hn::LoadU(d, from + 2 * width);
    const auto e = hn::LoadU(d, from + 3 * width);
    highest = hn::Max(highest, hn::Max(hn::Max(a, b), hn::Max(c, e)));
    lowest = hn::Min(lowest, hn::Min(hn::Min(a, b), hn::Min(c, e)));
    highest_unsigned =
        hn::Max(highest_unsigned, hn::Max(hn::Max(hn::BitCast(du, a), hn::BitCast(du, b)),
                                          hn::Max(hn::BitCast(du, c), hn::BitCast(du, e))));
  }
  const Signed high = hn::GetLane(hn::MaxOfLanes(d, highest));
  const Signed low = hn::GetLane(hn::MinOfLanes(d, lowest));
  const auto most_negative = static_cast<Signed>(hn::GetLane(hn::MaxOfLanes(du, highest_unsigned)));
  const auto value = [](Signed bits) -> float {
    return __builtin_bit_cast(T, static_cast<Unsigned>(bits));
  };
  if (std::isnan(value(high)) || std::isnan(value(most_negative))) return NAN;
  if (maximum) return value(high >= 0 ? high : low);
  return value(most_negative < 0 ? most_negative : low);
}

}  // namespace

float ExtremeOnTarget(AscendC::ReduceType kind, DType type, const uint8_t* lanes, size_t repeats) {
  return (type == DType::kHalf
              ? Extreme<half, int16_t>
              : Extreme<float, int32_t>)(kind == AscendC::ReduceType::MAX, lanes, repeats);
}

void FoldOnTarget(const Fold& fold, const uint8_t* lanes, size_t repeats, float* results) {
  const bool halves = fold.type == DType::kHalf;
  if (fold.kind != AscendC::ReduceType::SUM) {
    const Comparing rule{fold.kind == AscendC::ReduceType::MIN ? INT32_MIN : 0};
    halves ? FoldWith<half>(rule, fold.group, lanes, repeats, results)
           : FoldWith<float>(rule, fold.group, lanes, repeats, results);
  } else if (!halves) {
    FoldWith<float>(Summing<float, false>(), fold.group, lanes, repeats, results);
  } else if (fold.saturate) {
    FoldWith<half>(Summing<half, true>(), fold.group, lanes, repeats, results);
  } else {
    FoldWith<half>(Summing<half, false>(), fold.group, lanes, repeats, results);
  }
}

}  // namespace ascsim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ascsim {

HWY_EXPORT(ExtremeOnTarget);
float ExtremeOfRepeats(AscendC::ReduceType kind, DType type, const uint8_t* lanes, size_t repeats) {
  return HWY_DYNAMIC_DISPATCH(ExtremeOnTarget)(kind, type, lanes, repeats);
}

HWY_EXPORT(FoldOnTarget);
void FoldRepeats(const Fold& fold, const uint8_t* lanes, size_t repeats, float* results) {
  HWY_DYNAMIC_DISPATCH(FoldOnTarget)(fold, lanes, repeats, results);
}

}  // namespace ascsim
#endif
