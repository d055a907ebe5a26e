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

}  // namespace ascsim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ascsim {

HWY_EXPORT(CopyOnTarget);
void CopyVectors(uint8_t* dst, const uint8_t* src, uint64_t bytes, bool stream) {
  HWY_DYNAMIC_DISPATCH(CopyOnTarget)(dst, src, bytes, stream);
}

void FinishStreaming() { hwy::FlushStream(); }

}  // namespace ascsim
#endif
