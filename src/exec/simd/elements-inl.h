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
#include "exec/simd/lookahead.h"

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
  static constexpr float kLargest = 65504;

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
  static constexpr float kLargest = 0x1.FEp127F;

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

// Fewer lanes than a vector has. The bytes beyond them may not exist.
template <typename T, class D>
HWY_INLINE auto LoadFirstLanes(D d, const uint8_t* from, size_t count) {
  using Stored = typename Element<T>::Stored;
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  const hn::Rebind<Stored, D> stored;
  return Element<T>::Widen(
      d, hn::MaskedLoad(hn::FirstN(stored, count), stored, reinterpret_cast<const Stored*>(from)));
#else
  HWY_ALIGN uint8_t buffer[HWY_MAX_BYTES] = {};
  std::memcpy(buffer, from, count * sizeof(Stored));
  return LoadLanes<T>(d, buffer);
#endif
}

template <typename T, class D, class V>
HWY_INLINE void StoreFirstLanes(D d, V lanes, uint8_t* to, size_t count) {
  using Stored = typename Element<T>::Stored;
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  const hn::Rebind<Stored, D> stored;
  hn::BlendedStore(Element<T>::Narrow(d, lanes), hn::FirstN(stored, count), stored,
                   reinterpret_cast<Stored*>(to));
#else
  HWY_ALIGN uint8_t buffer[HWY_MAX_BYTES];
  StoreLanes<T, false>(d, lanes, buffer);
  std::memcpy(to, buffer, count * sizeof(Stored));
#endif
}

// NaN becomes 0.
template <class D>
HWY_INLINE hn::Vec<D> ClampNumber(D d, hn::Vec<D> lanes, float low, float high) {
  const auto number = hn::IfThenZeroElse(hn::IsNaN(lanes), lanes);
  return hn::Min(hn::Max(number, hn::Set(d, low)), hn::Set(d, high));
}

// What saturation mode makes of a result. It concerns only the 16-bit floats.
template <typename T, class D>
HWY_INLINE hn::Vec<D> Saturate([[maybe_unused]] D d, hn::Vec<D> lanes, [[maybe_unused]] bool on) {
  if constexpr (kIsFloat16<T>) {
    if (HWY_UNLIKELY(on)) return ClampNumber(d, lanes, -Element<T>::kLargest, Element<T>::kLargest);
  }
  return lanes;
}

inline constexpr size_t kPrefetchBytes = 2048;
inline constexpr size_t kLongRunVectors = 16;

// Vectors in a turn of the main loop, chosen so that all turns take about as long.
inline constexpr size_t kLightWork = 4;
inline constexpr size_t kHeavyWork = 1;

// An index for MapLanes' `load` that gives the destination's old lanes.
struct OldResult {};

// Any lanes at all. It is apart from MapLanes so that a short call need not set up all this.
template <typename Dst, typename Src, size_t kUnrolled, class Compute>
HWY_NOINLINE void MapAnyLanes(const LaneArguments& arguments, Compute compute) {
  constexpr size_t kDstBytes = sizeof(typename Element<Dst>::Stored);
  constexpr size_t kSrcBytes = sizeof(typename Element<Src>::Stored);
  const hn::ScalableTag<typename Element<Src>::Lane> d;
  const size_t lanes = hn::Lanes(d);
  const size_t count = arguments.count;
  const bool saturate = arguments.saturate;
  uint8_t* dst = arguments.dst;
  const uint8_t* src[2] = {arguments.src[0], arguments.src[1]};
  const auto address = reinterpret_cast<uintptr_t>(dst);
  const bool can_align = address % kDstBytes == 0 && arguments.rows == 1;
  const bool stream = arguments.stream && can_align && !saturate;
  const bool prefetch = kPrefetchingHelpsStreams;
  const bool long_run = count >= kLongRunVectors * lanes;

  size_t at = 0;
  // Streaming needs aligned stores, and others are twice as fast if they stay in a cache line.
  size_t some = stream || (can_align && long_run)
                    ? std::min(count, -address % (lanes * kDstBytes) / kDstBytes)
                    : 0;
  const auto load_all = [&](auto i) HWY_ATTR {
    if constexpr (std::is_same_v<decltype(i), OldResult>) {
      return LoadLanes<Dst>(d, dst + at * kDstBytes);
    } else {
      return LoadLanes<Src>(d, src[i] + at * kSrcBytes);
    }
  };
  const auto load_some = [&](auto i) HWY_ATTR {
    if constexpr (std::is_same_v<decltype(i), OldResult>) {
      return LoadFirstLanes<Dst>(d, dst + at * kDstBytes, some);
    } else {
      return LoadFirstLanes<Src>(d, src[i] + at * kSrcBytes, some);
    }
  };

  // One loop for heads, tails and rows, so that each kernel has few copies of `compute`.
  for (uint32_t rows = arguments.rows;;) {
    if (some != 0) {
      const auto result = Saturate<Dst>(d, compute(d, load_some), saturate);
      StoreFirstLanes<Dst>(d, result, dst + at * kDstBytes, some);
      at += some;
    }
    if (at == count) {
      if (--rows == 0) return;
      at = 0;
      dst += arguments.row_strides[0];
      src[0] += arguments.row_strides[1];
      src[1] += arguments.row_strides[2];
    }
    const size_t end = count - (count - at) % lanes;
    if (HWY_UNLIKELY(stream)) {
      // Memory takes a while over each store, and can be reading the next tile meanwhile.
      Lookahead::Share share =
          lookahead.Claim(2 * (end - at) / lanes, reinterpret_cast<uintptr_t>(&arguments));
      for (; at != end; at += lanes, share.Prefetch<2>()) {
        // Reaches into the next tile, which the hardware's own prefetcher would not.
        if (prefetch) {
          for (const uint8_t* from : src)
            __builtin_prefetch(from + at * kSrcBytes + kPrefetchBytes, 0, 2);
        }
        StoreLanes<Dst, true>(d, compute(d, load_all), dst + at * kDstBytes);
      }
    }
    for (; HWY_UNLIKELY(saturate) && at != end; at += lanes)
      StoreLanes<Dst, false>(d, Saturate<Dst>(d, compute(d, load_all), true), dst + at * kDstBytes);
#if ASCSIM_HARDWARE_HALF  // The targets that matter for speed.
    if (long_run && at != end) {
      const size_t turns = (end - at) / (kUnrolled * lanes);
      constexpr int kPrefetches = (kUnrolled + 1) / 2;
      Lookahead::Share share = lookahead.Claim(turns * kPrefetches, address);
      for (const size_t stop = at + turns * kUnrolled * lanes; at != stop;
           share.Prefetch<kPrefetches>()) {
#pragma GCC unroll 4
        for (size_t i = 0; i < kUnrolled; ++i, at += lanes)
          StoreLanes<Dst, false>(d, compute(d, load_all), dst + at * kDstBytes);
      }
    }
#endif
    for (; at != end; at += lanes)
      StoreLanes<Dst, false>(d, compute(d, load_all), dst + at * kDstBytes);
    some = count - at;
  }
}

// Stores compute(d, load) to every lane, where load(i) gives the lanes of source i.
template <typename Dst, typename Src, size_t kUnrolled = kLightWork, class Compute>
HWY_INLINE void MapLanes(const LaneArguments& arguments, Compute compute) {
#if ASCSIM_HARDWARE_HALF
  const hn::ScalableTag<typename Element<Src>::Lane> d;
  const size_t lanes = hn::Lanes(d);
  const size_t count = arguments.count;
  if (count % lanes == 0 && count - 1 < kLongRunVectors * lanes - 1 && !arguments.saturate &&
      !arguments.stream) {
    uint8_t* dst = arguments.dst;
    const uint8_t* src[2] = {arguments.src[0], arguments.src[1]};
    Lookahead::Share share{};
    for (uint32_t row = 1;; ++row) {
      size_t at = 0;
      do {
        uint8_t* const to = dst + at * sizeof(typename Element<Dst>::Stored);
        const auto load = [&](auto i) HWY_ATTR {
          if constexpr (std::is_same_v<decltype(i), OldResult>) {
            return LoadLanes<Dst>(d, to);
          } else {
            return LoadLanes<Src>(d, src[i] + at * sizeof(typename Element<Src>::Stored));
          }
        };
        StoreLanes<Dst, false>(d, compute(d, load), to);
      } while ((at += lanes) != count);
      if (row >= arguments.rows) break;
      if (row == 1) share = lookahead.Claim(2 * arguments.rows, reinterpret_cast<uintptr_t>(dst));
      share.Prefetch<2>();
      dst += arguments.row_strides[0];
      src[0] += arguments.row_strides[1];
      src[1] += arguments.row_strides[2];
    }
    return;
  }
#endif
  MapAnyLanes<Dst, Src, kUnrolled>(arguments, compute);
}

}  // namespace ascsim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
