#include "exec/simd/ranks.h"

#include "exec/simd/arm_names.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "exec/simd/ranks.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ascsim::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Integers = hn::CappedTag<int32_t, 16>;
using Vector = hn::Vec<Integers>;

// RankOf, for a vector.
template <typename Bits>
HWY_INLINE Vector LoadRanks(const uint8_t* scores) {
  using Signed = std::make_signed_t<Bits>;
  const Integers d;
  const auto stored =
      hn::LoadU(hn::Rebind<Signed, Integers>(), reinterpret_cast<const Signed*>(scores));
  Vector bits;
  if constexpr (sizeof(Bits) == 2) {
    bits = hn::PromoteTo(d, stored);
  } else {
    bits = stored;
  }
  const Vector size = hn::And(bits, hn::Set(d, hwy::LimitsMax<Signed>()));
  const Vector sign = hn::BroadcastSignBit(bits);
  return hn::IfThenElse(hn::Gt(size, hn::Set(d, kInfinityBits<Bits>)), hn::Set(d, INT32_MAX),
                        hn::Sub(hn::Xor(size, sign), sign));
}

// Adds 1 where `rank` is above the bar.
HWY_INLINE Vector CountIfAbove(Vector counts, int32_t rank, Vector bars) {
  const Integers d;
  const auto above = hn::Gt(hn::Set(d, rank), bars);
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  return hn::IfThenElse(above, hn::Add(counts, hn::Set(d, 1)), counts);  // One masked addition.
#else
  return hn::Sub(counts, hn::VecFromMask(d, above));
#endif
}

// A score's place is the number of scores that are ahead of it. Counting them has no branch to
// mispredict. An earlier score is also ahead if it is equal, so its bar is lower by 1.
template <typename Bits, int kGroup>
void PlaceAs(const uint8_t* scores, size_t count, int32_t* places) {
  const Integers d;
  constexpr int kLanes = hn::MaxLanes(d);
  HWY_ALIGN int32_t ranks[kGroup];
  for (; count != 0; count -= kGroup, scores += kGroup * sizeof(Bits), places += kGroup) {
    for (int first = 0; first < kGroup; first += kLanes)
      hn::Store(LoadRanks<Bits>(scores + first * sizeof(Bits)), d, ranks + first);
    for (int first = 0; first < kGroup; first += kLanes) {
      const Vector own = hn::Load(d, ranks + first);
      const Vector lower = hn::Sub(own, hn::Set(d, 1));
      Vector ahead = hn::Zero(d);
      for (int others = 0; others < kGroup; others += kLanes) {
        if (others == first) continue;
        const Vector bars = others < first ? lower : own;
#pragma GCC unroll 16
        for (int i = 0; i < kLanes; ++i) ahead = CountIfAbove(ahead, ranks[others + i], bars);
      }
      Vector beside = hn::Zero(d);
#pragma GCC unroll 16
      for (int i = 0; i < kLanes; ++i) {
        const Vector bars = hn::IfThenElse(hn::FirstN(d, i + 1), own, lower);
        beside = CountIfAbove(beside, ranks[first + i], bars);
      }
      hn::StoreU(hn::Add(ahead, beside), d, places + first);
    }
  }
}

}  // namespace

void PlaceOnTarget(DType type, const uint8_t* scores, size_t count, uint32_t group,
                   int32_t* places) {
  if (type == DType::kHalf) {
    (group == 16 ? PlaceAs<uint16_t, 16> : PlaceAs<uint16_t, 32>)(scores, count, places);
  } else {
    (group == 16 ? PlaceAs<uint32_t, 16> : PlaceAs<uint32_t, 32>)(scores, count, places);
  }
}

}  // namespace ascsim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ascsim {

HWY_EXPORT(PlaceOnTarget);
void PlaceInGroups(DType type, const uint8_t* scores, size_t count, uint32_t group,
                   int32_t* places) {
  HWY_DYNAMIC_DISPATCH(PlaceOnTarget)(type, scores, count, group, places);
}

}  // namespace ascsim
#endif
