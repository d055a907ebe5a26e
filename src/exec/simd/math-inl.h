// Exp and Ln on float lanes. Highway's own mishandle overflow, zero, negatives and NaN.
#if defined(ASCSIM_MATH_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef ASCSIM_MATH_INL_H
#undef ASCSIM_MATH_INL_H
#else
#define ASCSIM_MATH_INL_H
#endif

#include <hwy/highway.h>

#include <limits>

#include "exec/simd/exponential.h"

HWY_BEFORE_NAMESPACE();
namespace ascsim::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// The coefficients start with the constant term.
template <class V, typename... Rest>
HWY_INLINE V Polynomial([[maybe_unused]] V x, float first, Rest... rest) {
  const auto constant = hn::Set(hn::DFromV<V>(), first);
  if constexpr (sizeof...(rest) == 0) {
    return constant;
  } else {
    return hn::MulAdd(Polynomial(x, rest...), x, constant);
  }
}

// x * 2^n for a whole n, rounded once even if the result is subnormal.
template <class V>
HWY_INLINE V ScaleByPowerOfTwo(V x, V n) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  return V{_mm512_maskz_scalef_ps(0xFFFF, x.raw, n.raw)};
#else
  const hn::DFromV<V> d;
  const hn::RebindToUnsigned<decltype(d)> du;
  const auto sum = hn::BitCast(du, hn::Add(n, hn::Set(d, kTwoBiases)));
  const auto first = hn::ShiftRight<1>(sum);
  return hn::Mul(hn::Mul(x, hn::BitCast(d, hn::ShiftLeft<23>(first))),
                 hn::BitCast(d, hn::ShiftLeft<23>(hn::Sub(sum, first))));
#endif
}

// e^x = fraction * 2^n, with the fraction between the square roots of 1/2 and 2.
template <class V>
struct SplitPower {
  HWY_INLINE explicit SplitPower(V x) {
    const hn::DFromV<V> d;
    rounded = hn::MulAdd(x, hn::Set(d, kLog2E), hn::Set(d, kRounder));
    n = hn::Sub(rounded, hn::Set(d, kRounder));
    // Not NegMulAdd, in which some compilers flip the sign of a NaN and generated code does not.
    const auto r = hn::MulAdd(n, hn::Set(d, -kLn2Low), hn::MulAdd(n, hn::Set(d, -kLn2High), x));
    fraction = hn::Set(d, kExpSeries.back());
#pragma GCC unroll 8
    for (size_t term = kExpSeries.size() - 1; term != 0; --term)
      fraction = hn::MulAdd(fraction, r, hn::Set(d, kExpSeries[term - 1]));
  }

  V rounded;  // n + kRounder.
  V n;
  V fraction;
};

// Within 2 ulp, for every input.
template <class V>
HWY_INLINE V Exponential(V x) {
  const hn::DFromV<V> d;
#if !(HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3)
  // With no instruction that scales, it pays to know that every result is a normal number.
  if (HWY_LIKELY(hn::AllTrue(d, hn::Lt(hn::Abs(x), hn::Set(d, kExpIsNormalWithin))))) {
    const hn::RebindToUnsigned<decltype(d)> du;
    const SplitPower<V> power(x);
    return hn::BitCast(d, hn::Add(hn::BitCast(du, power.fraction),
                                  hn::ShiftLeft<23>(hn::BitCast(du, power.rounded))));
  }
#endif
  // Hosts are slow to underflow, and masked scores make these lanes common.
  const auto counts = hn::Not(hn::Lt(x, hn::Set(d, kExpVanishes)));
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_SSE4
  x = hn::IfThenElseZero(counts, hn::Min(hn::Set(d, kExpOverflows), x));  // Gives x if that is NaN.
#else
  x = hn::IfThenElse(hn::Gt(x, hn::Set(d, kExpOverflows)), hn::Set(d, kExpOverflows),
                     hn::IfThenElseZero(counts, x));
#endif
  const SplitPower<V> power(x);
  return hn::IfThenElseZero(counts, ScaleByPowerOfTwo(power.fraction, power.n));
}

// Within 2 ulp, for every input.
template <class V>
HWY_INLINE V Logarithm(V x) {
  using Limits = std::numeric_limits<float>;
  const hn::DFromV<V> d;
  const hn::RebindToSigned<decltype(d)> di;
  const auto subnormal = hn::Lt(x, hn::Set(d, Limits::min()));
  const auto normal = hn::Abs(hn::IfThenElse(subnormal, hn::Mul(x, hn::Set(d, 0x1p24F)), x));
  // x = 2^n * (1 + f), with 1 + f between the square roots of 1/2 and 2.
  const auto root_of_half = hn::Set(di, 0x3F3504F3);
  const auto bits = hn::Sub(hn::BitCast(di, normal), root_of_half);
  const auto n = hn::Sub(hn::ConvertTo(d, hn::ShiftRight<23>(bits)),
                         hn::IfThenElseZero(subnormal, hn::Set(d, 24.0F)));
  const auto f =
      hn::Sub(hn::BitCast(d, hn::Add(hn::And(bits, hn::Set(di, 0x7FFFFF)), root_of_half)),
              hn::Set(d, 1.0F));
  // ln(1 + f) = 2 atanh(s), and 2s = f - sf.
  const auto s = hn::Div(f, hn::Add(f, hn::Set(d, 2.0F)));
  const auto z = hn::Mul(s, s);
  const auto rest = hn::NegMulAdd(z, Polynomial(z, 2.0F / 3, 2.0F / 5, 2.0F / 7, 2.0F / 9), f);
  const auto small = hn::NegMulAdd(s, rest, hn::Mul(n, hn::Set(d, kLn2Low)));
  auto result = hn::MulAdd(n, hn::Set(d, kLn2High), hn::Add(f, small));
  result = hn::IfThenElse(hn::Lt(x, hn::Set(d, Limits::infinity())), result, x);
  result = hn::IfThenElse(hn::Eq(x, hn::Zero(d)), hn::Set(d, -Limits::infinity()), result);
  return hn::IfThenElse(hn::Lt(x, hn::Zero(d)), hn::Set(d, Limits::quiet_NaN()), result);
}

}  // namespace ascsim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
