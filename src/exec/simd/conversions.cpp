// The kernels whose lanes change width: casts, and between lanes and bits.
#include "ascsim/isa/modes.h"
#include "exec/simd/arm_names.h"
#include "exec/simd/lane_kernels.h"
#include "exec/vector/scalar_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "exec/simd/conversions.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "exec/simd/elements-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ascsim::HWY_NAMESPACE {

template <class D, class V>
HWY_INLINE hn::Vec<D> LowBits([[maybe_unused]] D d, V words) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  // One instruction, where Highway takes several.
  if constexpr (sizeof(hn::TFromD<D>) == 1)
    return hn::Vec<D>{_mm512_maskz_cvtepi32_epi8(0xFFFF, words.raw)};
#endif
  return hn::TruncateTo(d, words);
}

// An integer type that is computed on as float. Storing saturates. It rounds to nearest for
// the types below 32 bits, and the others must be given whole numbers.
template <typename Integer>
struct AsFloat {};

template <typename Integer>
struct Element<AsFloat<Integer>> {
  using Stored = Integer;
  using Lane = float;

  template <class D, class V>
  static HWY_INLINE hn::Vec<D> Widen(D d, V stored) {
    if constexpr (sizeof(Integer) == 4) {
      return hn::ConvertTo(d, stored);
    } else {
      return hn::ConvertTo(d, hn::PromoteTo(hn::RebindToSigned<D>(), stored));
    }
  }
  template <class D>
  static HWY_INLINE auto Narrow(D d, hn::Vec<D> lanes) {
    using Limits = std::numeric_limits<Integer>;
    if constexpr (sizeof(Integer) == 4) {
      const hn::RebindToSigned<D> di;
      const auto too_large = hn::RebindMask(di, hn::Ge(lanes, hn::Set(d, 0x1p31F)));
      return hn::IfThenElse(too_large, hn::Set(di, Limits::max()),
                            hn::ConvertTo(di, ClampNumber(d, lanes, -0x1p31F, 0x1.FFFFFEp30F)));
    } else {
      // Adding 1.5 * 2^23 rounds to nearest, and leaves the integer in the low bits.
      const auto sum =
          hn::Add(ClampNumber(d, lanes, Limits::min(), Limits::max()), hn::Set(d, 0x1.8p23F));
      const hn::Rebind<std::make_unsigned_t<Integer>, D> low_bits;
      return hn::BitCast(hn::Rebind<Integer, D>(),
                         LowBits(low_bits, hn::BitCast(hn::RebindToUnsigned<D>(), sum)));
    }
  }
};

namespace {

using AscendC::RoundMode;

template <typename T>
using Floating = std::conditional_t<std::is_integral_v<T>, AsFloat<T>, T>;

// To a whole number that keeps the sign, even of a zero. Highway promises that only in hardware.
template <class D>
HWY_INLINE hn::Vec<D> RoundToWhole(D d, hn::Vec<D> x, RoundMode mode) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_SSE4
  const auto nearest = hn::Round(x);
#else
  const auto rounder = hn::Set(d, 0x1p23F);
  const auto nearest =
      hn::IfThenElse(hn::Lt(hn::Abs(x), rounder),
                     hn::CopySign(hn::Sub(hn::Add(hn::Abs(x), rounder), rounder), x), x);
#endif
  if (HWY_LIKELY(mode <= RoundMode::CAST_RINT)) return nearest;
  const auto one = hn::Set(d, 1.0F);
  const auto size = hn::Abs(x);
  const auto down =
      hn::Sub(hn::Abs(nearest), hn::IfThenElseZero(hn::Gt(hn::Abs(nearest), size), one));
  auto away = hn::Gt(size, down);
  if (mode == RoundMode::CAST_ROUND) {
    away = hn::Ge(hn::Sub(size, down), hn::Set(d, 0.5F));
  } else if (mode == RoundMode::CAST_FLOOR) {
    away = hn::And(away, hn::Lt(x, hn::Zero(d)));
  } else if (mode == RoundMode::CAST_CEIL) {
    away = hn::And(away, hn::Gt(x, hn::Zero(d)));
  } else if (mode == RoundMode::CAST_ODD) {
    const hn::RebindToSigned<D> di;
    const auto whole = hn::ConvertTo(di, hn::IfThenElseZero(away, down));
    away = hn::AndNot(hn::RebindMask(d, hn::TestBit(whole, hn::Set(di, 1))), away);
  } else {
    return hn::CopySign(down, x);
  }
  return hn::CopySign(hn::Add(down, hn::IfThenElseZero(away, one)), x);
}

// To a value that half holds, or that overflows it.
template <class D>
HWY_INLINE hn::Vec<D> RoundToHalf(D d, hn::Vec<D> x, RoundMode mode) {
  const hn::RebindToSigned<D> di;
  // The value of half's last mantissa bit at x, and its reciprocal.
  const auto exponent =
      hn::Max(hn::And(hn::BitCast(di, x), hn::Set(di, 0xFF << 23)), hn::Set(di, 113 << 23));
  const auto unit = hn::Sub(exponent, hn::Set(di, 10 << 23));
  const auto per_unit = hn::BitCast(d, hn::Sub(hn::Set(di, 254 << 23), unit));
  const auto rounded = hn::Mul(RoundToWhole(d, hn::Mul(x, per_unit), mode), hn::BitCast(d, unit));
  if (mode == RoundMode::CAST_ROUND) return rounded;
  // A finite value overflows only in the direction of the rounding.
  const auto largest = hn::Set(d, Element<half>::kLargest);
  auto stays = hn::And(hn::Gt(hn::Abs(x), largest),
                       hn::Le(hn::Abs(x), hn::Set(d, std::numeric_limits<float>::max())));
  if (mode == RoundMode::CAST_FLOOR) stays = hn::And(stays, hn::Gt(x, hn::Zero(d)));
  if (mode == RoundMode::CAST_CEIL) stays = hn::And(stays, hn::Lt(x, hn::Zero(d)));
  return hn::IfThenElse(stays, hn::CopySign(largest, x), rounded);
}

// bfloat16_t is the upper half of a float, so rounding is a carry out of the lower.
template <class D>
HWY_INLINE hn::Vec<D> RoundToBfloat16(D d, hn::Vec<D> x, RoundMode mode) {
  const hn::RebindToUnsigned<D> du;
  auto nudge = hn::Set(du, mode == RoundMode::CAST_ROUND ? 0x8000 : 0);
  if (mode == RoundMode::CAST_FLOOR || mode == RoundMode::CAST_CEIL) {
    const auto away = hn::Lt(mode == RoundMode::CAST_FLOOR ? x : hn::Neg(x), hn::Zero(d));
    nudge = hn::IfThenElseZero(hn::RebindMask(du, away), hn::Set(du, 0xFFFF));
  }
  const auto rounded = hn::And(hn::Add(hn::BitCast(du, x), nudge), hn::Set(du, 0xFFFF0000));
  return hn::IfThenElse(hn::IsNaN(x), x, hn::BitCast(d, rounded));
}

// Rounds to nearest, where it rounds at all.
template <typename Dst, typename Src>
void Convert(const LaneArguments& arguments) {
  constexpr size_t kWork = sizeof(typename Element<Dst>::Stored) == 1 ? kHeavyWork : kLightWork;
  MapLanes<Dst, Floating<Src>, kWork>(arguments,
                                      [](auto /*d*/, auto load) HWY_ATTR { return load(0); });
}

template <typename Dst, typename Src>
void CastToFloat16(const LaneArguments& arguments) {
  const auto mode = static_cast<RoundMode>(arguments.mode);
  if (mode <= RoundMode::CAST_RINT) return Convert<Dst, Src>(arguments);
  MapLanes<Dst, Floating<Src>, kHeavyWork>(arguments, [=](auto d, auto load) HWY_ATTR {
    if constexpr (std::is_same_v<Dst, half>) {
      return RoundToHalf(d, load(0), mode);
    } else {
      return RoundToBfloat16(d, load(0), mode);
    }
  });
}

template <typename Dst, typename Src>
void CastToWhole(const LaneArguments& arguments) {
  if constexpr (std::is_integral_v<Dst>) {
    if (!arguments.saturate_casts) return CastToInteger(kDTypeOf<Dst>, arguments);
  }
  const auto mode = static_cast<RoundMode>(arguments.mode);
  if constexpr (sizeof(Dst) < 4) {
    if (mode <= RoundMode::CAST_RINT) return Convert<AsFloat<Dst>, Src>(arguments);
  }
  MapLanes<Floating<Dst>, Src, kHeavyWork>(arguments, [=](auto d, auto load) HWY_ATTR {
    const auto whole = RoundToWhole(d, load(0), mode);
    // The chip's float to float cast turns -0 into +0.
    return std::is_integral_v<Dst> ? whole : hn::Add(whole, hn::Zero(d));
  });
}

void CastInt32ToFloat(const LaneArguments& arguments) {
  const bool nearest = static_cast<RoundMode>(arguments.mode) <= RoundMode::CAST_RINT;
  nearest ? Convert<float, int32_t>(arguments) : CastIntegerToFloat(arguments);
}

template <class D, class M>
HWY_INLINE uint64_t BitsOfMask(D d, M mask) {
  uint64_t bits = 0;
  hn::StoreMaskBits(d, mask, reinterpret_cast<uint8_t*>(&bits));
  return bits;
}

template <typename T, bool kWithScalar>
void CompareLanes(const LaneArguments& arguments) {
  const hn::CappedTag<typename Element<T>::Lane, kComparedLanes> d;
  const auto scalar = BroadcastScalar<T>(d, arguments.scalar);
  const Outcomes wanted = OutcomesOf(static_cast<AscendC::CMPMODE>(arguments.mode));
  const size_t lanes = hn::Lanes(d);
  const auto less = hn::FirstN(d, wanted.less ? lanes : 0);
  const auto equal = hn::FirstN(d, wanted.equal ? lanes : 0);
  const auto greater = hn::FirstN(d, wanted.greater ? lanes : 0);
  for (size_t first = 0; first < arguments.count; first += kComparedLanes) {
    uint64_t word = 0;
    for (size_t lane = 0; lane < kComparedLanes; lane += lanes) {
      const size_t offset = (first + lane) * sizeof(T);
      const auto a = LoadLanes<T>(d, arguments.src[0] + offset);
      const auto b = kWithScalar ? scalar : LoadLanes<T>(d, arguments.src[1] + offset);
      const auto unequal = hn::Or(hn::And(hn::Lt(a, b), less), hn::And(hn::Gt(a, b), greater));
      word |= BitsOfMask(d, hn::Or(unequal, hn::And(hn::Eq(a, b), equal))) << lane;
    }
    std::memcpy(arguments.dst + first / 8, &word, sizeof(word));
  }
}

// The second source is the scalar if it is null.
template <typename Bits>
void SelectLanes(const LaneArguments& arguments) {
  const hn::CappedTag<Bits, 64> d;
  const size_t lanes = hn::Lanes(d);
  const auto scalar = BroadcastScalar<Bits>(d, arguments.scalar);
  const uint8_t* const second = arguments.src[1];
  size_t at = 0;
  for (; at + lanes <= arguments.count; at += lanes) {
    uint64_t word = 0;
    std::memcpy(&word, arguments.bits + at / 8, (lanes + 7) / 8);
    word >>= at % 8;
    const size_t offset = at * sizeof(Bits);
    const auto chosen =
        hn::IfThenElse(hn::LoadMaskBits(d, reinterpret_cast<const uint8_t*>(&word)),
                       LoadLanes<Bits>(d, arguments.src[0] + offset),
                       second == nullptr ? scalar : LoadLanes<Bits>(d, second + offset));
    StoreLanes<Bits, false>(d, chosen, arguments.dst + offset);
  }
  for (; at < arguments.count; ++at) {
    const size_t offset = at * sizeof(Bits);
    const void* from = &arguments.scalar;
    if (second != nullptr) from = second + offset;
    if ((arguments.bits[at / 8] >> at % 8 & 1) != 0) from = arguments.src[0] + offset;
    std::memmove(arguments.dst + offset, from, sizeof(Bits));
  }
}

template <typename T>
void RegisterComparisons(LaneKernelTable& table) {
  table.At(Op::kCompare, kDTypeOf<T>) = CompareLanes<T, false>;
  table.At(Op::kCompares, kDTypeOf<T>) = CompareLanes<T, true>;
}

}  // namespace

void RegisterConversionKernels(LaneKernelTable* table) {
#define ASCSIM_CAST(Kernel, Dst, Src) table->Cast(kDTypeOf<Dst>, kDTypeOf<Src>) = Kernel<Dst, Src>
  ASCSIM_CAST(Convert, half, int8_t);
  ASCSIM_CAST(Convert, half, uint8_t);
  ASCSIM_CAST(Convert, float, int16_t);
  ASCSIM_CAST(Convert, float, half);
  ASCSIM_CAST(Convert, float, bfloat16_t);
  ASCSIM_CAST(CastToFloat16, half, int16_t);
  ASCSIM_CAST(CastToFloat16, half, float);
  ASCSIM_CAST(CastToFloat16, bfloat16_t, float);
  ASCSIM_CAST(CastToWhole, int8_t, half);
  ASCSIM_CAST(CastToWhole, uint8_t, half);
  ASCSIM_CAST(CastToWhole, int16_t, half);
  ASCSIM_CAST(CastToWhole, int32_t, half);
  ASCSIM_CAST(CastToWhole, int32_t, bfloat16_t);
  ASCSIM_CAST(CastToWhole, int16_t, float);
  ASCSIM_CAST(CastToWhole, int32_t, float);
  ASCSIM_CAST(CastToWhole, float, float);
#undef ASCSIM_CAST
  table->Cast(DType::kFloat, DType::kInt32) = CastInt32ToFloat;

  RegisterComparisons<half>(*table);
  RegisterComparisons<float>(*table);
  RegisterComparisons<int32_t>(*table);
  table->At(Op::kCompares, DType::kInt16) = CompareLanes<int16_t, true>;
  table->At(Op::kCompares, DType::kUint16) = CompareLanes<uint16_t, true>;
  table->At(Op::kCompares, DType::kUint32) = CompareLanes<uint32_t, true>;
  table->At(Op::kSelect, DType::kHalf) = SelectLanes<uint16_t>;
  table->At(Op::kSelect, DType::kFloat) = SelectLanes<uint32_t>;
}

}  // namespace ascsim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ascsim {

HWY_EXPORT(RegisterConversionKernels);
void RegisterConversions(LaneKernelTable& table) {
  HWY_DYNAMIC_DISPATCH(RegisterConversionKernels)(&table);
}

}  // namespace ascsim
#endif
