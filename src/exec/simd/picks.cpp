#include "exec/simd/picks.h"

#include "ascsim/isa/instruction.h"
#include "exec/simd/arm_names.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "exec/simd/picks.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ascsim::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <typename T>
uint64_t KeepAs(T* const dst, const PatternedRows rows) {
  constexpr size_t kPerBlock = kBlockBytes / sizeof(T);
  const hn::CappedTag<T, kPerBlock> d;
  const size_t lanes = hn::Lanes(d);
  T* to = dst;
  for (uint64_t row = 0; row < rows.rows; ++row) {
    for (uint64_t first = 0, end = rows.ElementsOf(row); first < end; first += 64) {
      uintptr_t block = rows.data + row * rows.row_stride + first / kPerBlock * rows.block_stride;
      for (uint64_t bits = rows.BitsFrom(row, first); bits != 0; block += rows.block_stride) {
        for (size_t lane = 0; lane < kPerBlock; lane += lanes, bits >>= lanes) {
          const uint64_t some = bits & ((uint64_t{1} << lanes) - 1);
          const auto kept = hn::LoadMaskBits(d, reinterpret_cast<const uint8_t*>(&some));
          // Compressing straight into memory is very slow on some processors.
          hn::StoreU(hn::Compress(hn::LoadU(d, reinterpret_cast<const T*>(block) + lane), kept), d,
                     to);
          to += hwy::PopCount(some);
        }
      }
    }
  }
  return to - dst;
}

}  // namespace

OffsetBounds BoundsOnTarget(const uint32_t* offsets, size_t count) {
  const hn::CappedTag<uint32_t, 16> d;
  const size_t lanes = hn::Lanes(d);
  auto lowest = hn::Set(d, offsets[0]);
  auto highest = lowest;
  auto any_bits = lowest;
  size_t at = 0;
  for (; at + lanes <= count; at += lanes) {
    const auto some = hn::LoadU(d, offsets + at);
    lowest = hn::Min(lowest, some);
    highest = hn::Max(highest, some);
    any_bits = hn::Or(any_bits, some);
  }
  OffsetBounds bounds{hn::GetLane(hn::MinOfLanes(d, lowest)),
                      hn::GetLane(hn::MaxOfLanes(d, highest)), 0};
  uint32_t bits[16] = {};
  hn::StoreU(any_bits, d, bits);
  for (const uint32_t some : bits) bounds.any_bits |= some;
  for (; at < count; ++at) {
    bounds = {std::min(bounds.lowest, offsets[at]), std::max(bounds.highest, offsets[at]),
              bounds.any_bits | offsets[at]};
  }
  return bounds;
}

void AddFlagsOnTarget(uint64_t* words, const uint8_t* flags, size_t word_count) {
  const hn::CappedTag<uint8_t, 64> d;
  for (size_t word = 0; word < word_count; ++word, flags += 64) {
    uint64_t bits = words[word];
    for (size_t lane = 0; lane < 64; lane += hn::Lanes(d)) {
      uint64_t some = 0;
      hn::StoreMaskBits(d, hn::Ne(hn::LoadU(d, flags + lane), hn::Zero(d)),
                        reinterpret_cast<uint8_t*>(&some));
      bits |= some << lane;
    }
    words[word] = bits;
  }
}

uint64_t KeepOnTarget(uint8_t* dst, const PatternedRows& rows) {
  return rows.element_bytes == 2 ? KeepAs(reinterpret_cast<uint16_t*>(dst), rows)
                                 : KeepAs(reinterpret_cast<uint32_t*>(dst), rows);
}

}  // namespace ascsim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ascsim {
namespace {

// The processors' own gathers and scatters are no faster than this, and on some much slower.
template <size_t kUnit, bool kGathers>
void MoveUnits(uint8_t* dst, const uint8_t* src, const uint32_t* offsets, size_t count) {
#pragma GCC unroll 8
  for (size_t i = 0; i < count; ++i) {
    std::memcpy(dst + (kGathers ? i * kUnit : offsets[i]),
                src + (kGathers ? offsets[i] : i * kUnit), kUnit);
  }
}

template <bool kGathers>
auto MoverOf(uint32_t unit) {
  if (unit == 1) return MoveUnits<1, kGathers>;
  if (unit == 2) return MoveUnits<2, kGathers>;
  return unit == 4 ? MoveUnits<4, kGathers> : MoveUnits<kBlockBytes, kGathers>;
}

}  // namespace

HWY_EXPORT(BoundsOnTarget);
OffsetBounds BoundsOf(const uint32_t* offsets, size_t count) {
  return HWY_DYNAMIC_DISPATCH(BoundsOnTarget)(offsets, count);
}

void RaiseFlags(uint8_t* flags, const uint32_t* offsets, size_t count, uint32_t lowest, int shift) {
#pragma GCC unroll 8
  for (size_t i = 0; i < count; ++i) flags[(offsets[i] - lowest) >> shift] = 1;
}

HWY_EXPORT(AddFlagsOnTarget);
void AddFlagsToWords(uint64_t* words, const uint8_t* flags, size_t word_count) {
  HWY_DYNAMIC_DISPATCH(AddFlagsOnTarget)(words, flags, word_count);
}

void GatherUnits(uint8_t* dst, const uint8_t* base, const uint32_t* offsets, size_t count,
                 uint32_t unit) {
  MoverOf<true>(unit)(dst, base, offsets, count);
}

void ScatterUnits(uint8_t* base, const uint8_t* src, const uint32_t* offsets, size_t count,
                  uint32_t unit) {
  MoverOf<false>(unit)(base, src, offsets, count);
}

HWY_EXPORT(KeepOnTarget);
uint64_t KeepElements(uint8_t* dst, const PatternedRows& rows) {
  return HWY_DYNAMIC_DISPATCH(KeepOnTarget)(dst, rows);
}

}  // namespace ascsim
#endif
