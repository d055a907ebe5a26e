#include "exec/simd/stream.h"

#include <hwy/cache_control.h>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "exec/simd/stream.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "exec/simd/elements-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ascsim::HWY_NAMESPACE {

void StreamBytes(uint8_t* dst, const uint8_t* src, uint64_t bytes) {
  MapLanes<uint8_t, uint8_t>({dst, {src, src}, bytes, 0, DType::kUint8, 0, false, true},
                             [](auto /*d*/, auto load) HWY_ATTR { return load(0); });
}

}  // namespace ascsim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ascsim {

HWY_EXPORT(StreamBytes);
void StreamCopy(uint8_t* dst, const uint8_t* src, uint64_t bytes) {
  HWY_DYNAMIC_DISPATCH(StreamBytes)(dst, src, bytes);
}

void FinishStreaming() { hwy::FlushStream(); }

}  // namespace ascsim
#endif
