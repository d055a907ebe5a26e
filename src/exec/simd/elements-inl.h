// Loads and stores of each element type, and the loop that every lane kernel shares.
// Highway includes this once per target, hence the toggle in place of a guard.
#if defined(ASCSIM_ELEMENTS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef ASCSIM_ELEMENTS_INL_H
#undef ASCSIM_ELEMENTS_INL_H
#else
#define ASCSIM_ELEMENTS_INL_H
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <cstring>

#include "exec/simd/lane_kernels.h"

// Highway's own half conversion is right only where the hardware does it.
#undef ASCSIM_HARDWARE_HALF
#define ASCSIM_HARDWARE_HALF \
  ((HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2) || (HWY_ARCH_ARM_A64 && HWY_TARGET == HWY_NEON))

HWY_BEFORE_NAMESPACE();
namespace ascsim::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// How a type lies in memory (Stored) and is computed on (Lane). Arithmetic on the 16-bit floats in
// float rounds twice, which for + - * / and square roots gives the same as rounding once.
template <typename T>
struct Element {
  using Stored = T;
  using Lane = T;

  template <class D, class V>
  static HWY_INLINE V Widen(D /*d*/, V stored) {
    return stored;
  }
  template <class D, class V>
  static HWY_INLINE V Narrow(D /*d*/, V lanes) {
    return lanes;
  }
};

template <>
struct Element<half> {
  using Stored = uint16_t;
  using Lane = float;

  template <class D, class V>
  static HWY_INLINE hn::Vec<D> Widen(D d, V stored) {
#if ASCSIM_HARDWARE_HALF
    return hn::PromoteTo(d, hn::BitCast(hn::Rebind<hwy::float16_t, D>(), stored));
#else
    const hn::RebindToSigned<D> di;
    const auto bits = hn::PromoteTo(di, stored);
    const auto sign = hn::ShiftLeft<16>(hn::And(bits, hn::Set(di, 0x8000)));
    const auto magnitude = hn::ShiftLeft<13>(hn::And(bits, hn::Set(di, 0x7FFF)));
    const auto finite = hn::BitCast(di, hn::Mul(hn::BitCast(d, magnitude), hn::Set(d, 0x1p112F)));
    const auto special = hn::Or(magnitude, hn::Set(di, 0x7F800000));
    const auto is_finite = hn::Lt(magnitude, hn::Set(di, 0x7C00 << 13));
    return hn::BitCast(d, hn::Or(sign, hn::IfThenElse(is_finite, finite, special)));
#endif
  }

  template <class D>
  static HWY_INLINE auto Narrow(D d, hn::Vec<D> lanes) {
    const hn::Rebind<uint16_t, D> stored;
#if ASCSIM_HARDWARE_HALF
    static_cast<void>(d);
    return hn::BitCast(stored, hn::DemoteTo(hn::Rebind<hwy::float16_t, D>(), lanes));
#else
    const hn::RebindToSigned<D> di;
    const auto sign = hn::And(hn::ShiftRight<16>(hn::BitCast(di, lanes)), hn::Set(di, 0x8000));
    const auto bits = hn::BitCast(di, hn::Abs(lanes));
    // Adding 0.5 lines a subnormal result up with the end of the mantissa, and rounds it there.
    const auto subnormal = hn::Sub(hn::BitCast(di, hn::Add(hn::Abs(lanes), hn::Set(d, 0.5F))),
                                   hn::Set(di, 0x3F000000));
    const auto odd = hn::And(hn::ShiftRight<13>(bits), hn::Set(di, 1));
    const auto normal =
        hn::ShiftRight<13>(hn::Add(hn::Add(bits, hn::Set(di, 0xFFF - (112 << 23))), odd));
    const auto nan =
        hn::Or(hn::And(hn::ShiftRight<13>(bits), hn::Set(di, 0x3FF)), hn::Set(di, 0x7E00));
    auto result = hn::IfThenElse(hn::Lt(bits, hn::Set(di, 113 << 23)), subnormal,
                                 hn::Min(normal, hn::Set(di, 0x7C00)));
    result = hn::IfThenElse(hn::Gt(bits, hn::Set(di, 0x7F800000)), nan, result);
    return hn::DemoteTo(stored, hn::Or(sign, result));
#endif
  }
};

template <>
struct Element<bfloat16_t> {
  using Stored = uint16_t;
  using Lane = float;

  template <class D, class V>
  static HWY_INLINE hn::Vec<D> Widen(D d, V stored) {
    return hn::BitCast(d, hn::ShiftLeft<16>(hn::PromoteTo(hn::RebindToSigned<D>(), stored)));
  }

  // Highway's own demotion truncates.
  template <class D>
  static HWY_INLINE auto Narrow(D /*d*/, hn::Vec<D> lanes) {
    const hn::RebindToUnsigned<D> du;
    const hn::RebindToSigned<D> di;
    const auto bits = hn::BitCast(du, lanes);
    const auto odd = hn::And(hn::ShiftRight<16>(bits), hn::Set(du, 1));
    const auto rounded = hn::Add(hn::Add(bits, hn::Set(du, 0x7FFF)), odd);
    const auto result = hn::IfThenElse(hn::RebindMask(du, hn::IsNaN(lanes)),
                                       hn::Or(bits, hn::Set(du, 0x400000)), rounded);
    return hn::DemoteTo(hn::Rebind<uint16_t, D>(), hn::BitCast(di, hn::ShiftRight<16>(result)));
  }
};

template <typename T, class D>
HWY_INLINE auto LoadLanes(D d, const uint8_t* from) {
  using Stored = typename Element<T>::Stored;
  const hn::Rebind<Stored, D> stored;
  return Element<T>::Widen(d, hn::LoadU(stored, reinterpret_cast<const Stored*>(from)));
}

template <typename T, bool kStream, class D, class V>
HWY_INLINE void StoreLanes(D d, V lanes, uint8_t* to) {
  using Stored = typename Element<T>::Stored;
  const hn::Rebind<Stored, D> stored;
  if constexpr (kStream && hn::MaxLanes(stored) * sizeof(Stored) >= 16) {
    hn::Stream(Element<T>::Narrow(d, lanes), stored, reinterpret_cast<Stored*>(to));
  } else {
    hn::StoreU(Element<T>::Narrow(d, lanes), stored, reinterpret_cast<Stored*>(to));
  }
}

template <typename T, class D>
HWY_INLINE auto BroadcastScalar(D d, uint64_t bits) {
  T value;
  std::memcpy(&value, &bits, sizeof(T));
  return hn::Set(d, static_cast<hn::TFromD<D>>(value));
}

// Stores compute(d, load) to every lane, where load(i) gives the lanes of source i.
template <typename Dst, typename Src, class Compute>
HWY_INLINE void MapLanes(const LaneArguments& arguments, Compute compute) {
  using Lane = typename Element<Src>::Lane;
  const hn::ScalableTag<Lane> d;
  const size_t lanes = hn::Lanes(d);
  uint8_t* const dst = arguments.dst;
  const uint8_t* const src[2] = {arguments.src[0], arguments.src[1]};
  const size_t count = arguments.count;

  // Fewer lanes than a vector go through a buffer, since the bytes beyond them may not exist.
  const auto partial = [&](size_t first, size_t some) HWY_ATTR {
    HWY_ALIGN uint8_t buffer[HWY_MAX_BYTES] = {};
    const auto result = compute(d, [&](int i) HWY_ATTR {
      std::memcpy(buffer, src[i] + first * sizeof(Src), some * sizeof(Src));
      return LoadLanes<Src>(d, buffer);
    });
    StoreLanes<Dst, false>(d, result, buffer);
    std::memcpy(dst + first * sizeof(Dst), buffer, some * sizeof(Dst));
  };

  size_t at = 0;
  const auto load = [&](int i) HWY_ATTR { return LoadLanes<Src>(d, src[i] + at * sizeof(Src)); };
  const auto address = reinterpret_cast<uintptr_t>(dst);
  if (arguments.stream && address % sizeof(Dst) == 0) {
    at = std::min(count, -address % (lanes * sizeof(Dst)) / sizeof(Dst));
    if (at != 0) partial(0, at);
    for (; at + lanes <= count; at += lanes)
      StoreLanes<Dst, true>(d, compute(d, load), dst + at * sizeof(Dst));
  }
  for (; at + lanes <= count; at += lanes)
    StoreLanes<Dst, false>(d, compute(d, load), dst + at * sizeof(Dst));
  if (at != count) partial(at, count - at);
}

}  // namespace ascsim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
