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

// The functions for Exp take several vectors, and give each instruction for all of them in turn.
// The processor overlaps such neighbours, where one vector's long run would leave it waiting.
#define ASCSIM_EACH(i) _Pragma("GCC unroll 4") for (size_t i = 0; i < kCount; ++i)

// e^x = fraction * 2^n, with the fraction between the square roots of 1/2 and 2.
template <class V, size_t kCount>
struct SplitPowers {
  HWY_INLINE explicit SplitPowers(const V (&x)[kCount]) {
    const hn::DFromV<V> d;
    V r[kCount];
    ASCSIM_EACH(i) rounded[i] = hn::MulAdd(x[i], hn::Set(d, kLog2E), hn::Set(d, kRounder));
    ASCSIM_EACH(i) n[i] = hn::Sub(rounded[i], hn::Set(d, kRounder));
    // Not NegMulAdd, in which some compilers flip the sign of a NaN and generated code does not.
    ASCSIM_EACH(i) r[i] = hn::MulAdd(n[i], hn::Set(d, -kLn2High), x[i]);
    ASCSIM_EACH(i) r[i] = hn::MulAdd(n[i], hn::Set(d, -kLn2Low), r[i]);
    ASCSIM_EACH(i) fraction[i] = hn::Set(d, kExpSeries.back());
#pragma GCC unroll 8
    for (size_t term = kExpSeries.size() - 1; term != 0; --term) {
      ASCSIM_EACH(i) {
        fraction[i] = hn::MulAdd(fraction[i], r[i], hn::Set(d, kExpSeries[term - 1]));
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
        __asm__ volatile("" : "+v"(fraction[i].raw));  // Compilers would finish one vector first.
#endif
      }
    }
  }

  V rounded[kCount];  // n + kRounder.
  V n[kCount];
  V fraction[kCount];
};

// Within 2 ulp, for every input.
template <class V, size_t kCount>
HWY_INLINE void Exponentiate(V (&x)[kCount]) {
  const hn::DFromV<V> d;
#if !(HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3)
  // With no instruction that scales, it pays to know that every result is a normal number.
  auto normal = hn::Lt(hn::Abs(x[0]), hn::Set(d, kExpIsNormalWithin));
  ASCSIM_EACH(i) normal = hn::And(normal, hn::Lt(hn::Abs(x[i]), hn::Set(d, kExpIsNormalWithin)));
  if (HWY_LIKELY(hn::AllTrue(d, normal))) {
    const hn::RebindToUnsigned<decltype(d)> du;
    const SplitPowers powers(x);
    ASCSIM_EACH(i) {
      x[i] = hn::BitCast(d, hn::Add(hn::BitCast(du, powers.fraction[i]),
                                    hn::ShiftLeft<23>(hn::BitCast(du, powers.rounded[i]))));
    }
    return;
  }
#endif
  // Hosts are slow to underflow, and masked scores make these lanes common.
  hn::Mask<hn::DFromV<V>> counts[kCount];
  ASCSIM_EACH(i) {
    counts[i] = hn::Not(hn::Lt(x[i], hn::Set(d, kExpVanishes)));
    const V limit = hn::Set(d, kExpOverflows);
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_SSE4
    x[i] = hn::IfThenElseZero(counts[i], hn::Min(limit, x[i]));  // Gives x if that is NaN.
#else
    x[i] = hn::IfThenElse(hn::Gt(x[i], limit), limit, hn::IfThenElseZero(counts[i], x[i]));
#endif
  }
  const SplitPowers powers(x);
  ASCSIM_EACH(i)
  x[i] = hn::IfThenElseZero(counts[i], ScaleByPowerOfTwo(powers.fraction[i], powers.n[i]));
}
#undef ASCSIM_EACH

template <class V>
HWY_INLINE V Exponential(V x) {
  V one[1] = {x};
  Exponentiate(one);
  return one[0];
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
