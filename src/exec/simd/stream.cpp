#include "exec/simd/stream.h"

#include <hwy/cache_control.h>

#include "exec/simd/arm_names.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "exec/simd/stream.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "exec/simd/elements-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ascsim::HWY_NAMESPACE {

void CopyOnTarget(uint8_t* dst, const uint8_t* src, uint64_t bytes, bool stream) {
  MapLanes<uint8_t, uint8_t>({dst, {src, src}, bytes, 0, DType::kUint8, 0, false, stream},
                             [](auto /*d*/, auto load) HWY_ATTR { return load(0); });
}

void RepeatBlocksOnTarget(uint8_t* dst, const uint8_t* blocks, uint64_t stride, uint32_t repeats) {
  for (; repeats != 0; --repeats, dst += kRepeatBytes, blocks += stride) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
    // A load can take its bytes from a store that is still under way only if that is as wide.
    const __m512i two = _mm512_maskz_broadcast_i64x4(
        0xFF, _mm256_loadu_si256(reinterpret_cast<const __m256i*>(blocks)));
#pragma GCC unroll 4
    for (uint32_t at = 0; at < kRepeatBytes; at += sizeof(two)) _mm512_storeu_si512(dst + at, two);
#else
    const hn::CappedTag<uint8_t, kBlockBytes> d;
    for (size_t part = 0; part < kBlockBytes; part += hn::Lanes(d)) {
      const auto bytes = hn::LoadU(d, blocks + part);
      for (size_t at = part; at < kRepeatBytes; at += kBlockBytes) hn::StoreU(bytes, d, dst + at);
    }
#endif
  }
}

}  // namespace ascsim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ascsim {

HWY_EXPORT(CopyOnTarget);
void CopyVectors(uint8_t* dst, const uint8_t* src, uint64_t bytes, bool stream) {
  HWY_DYNAMIC_DISPATCH(CopyOnTarget)(dst, src, bytes, stream);
}

HWY_EXPORT(RepeatBlocksOnTarget);
void RepeatBlocks(uint8_t* dst, const uint8_t* blocks, uint64_t stride, uint32_t repeats) {
  HWY_DYNAMIC_DISPATCH(RepeatBlocksOnTarget)(dst, blocks, stride, repeats);
}

void FinishStreaming() { hwy::FlushStream(); }

}  // namespace ascsim
#endif
