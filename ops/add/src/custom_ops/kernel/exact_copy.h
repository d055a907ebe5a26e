// Copies of any length that touch no byte of GM beyond it, with or without DataCopyPad.
#pragma once

#include "custom_ops/add_tiling.h"
#include "custom_ops/kernel/chip_features.h"

namespace custom_ops {

template <typename T>
constexpr uint32_t kBlockElements = kBlockBytes / sizeof(T);

template <typename T>
__aicore__ inline void Load(const AscendC::LocalTensor<T>& dst, const AscendC::GlobalTensor<T>& src,
                            uint32_t count) {
  const uint32_t whole = count - count % kBlockElements<T>;
  if (whole == count) {
    AscendC::DataCopy(dst, src, count);
    return;
  }
#if ADD_HAS_COPY_PAD
  const AscendC::DataCopyExtParams bytes{1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, 0};
  AscendC::DataCopyPad(dst, src, bytes, AscendC::DataCopyPadExtParams<T>{});
#else
  // Rounding up would read what another core may be writing, when z is also an input.
  if (whole > 0) AscendC::DataCopy(dst, src, whole);
  AscendC::PipeBarrier<PIPE_ALL>();
  for (uint32_t i = whole; i < count; ++i) dst.SetValue(i, src.GetValue(i));
  AscendC::PipeBarrier<PIPE_ALL>();
#endif
}

// Overwrites `spare`, which is one block long.
template <typename T>
__aicore__ inline void Store(AscendC::GlobalTensor<T> dst, const AscendC::LocalTensor<T>& src,
                             uint32_t count, [[maybe_unused]] AscendC::LocalTensor<T> spare) {
  const uint32_t whole = count - count % kBlockElements<T>;
  if (whole == count) {
    AscendC::DataCopy(dst, src, count);
    return;
  }
#if ADD_HAS_COPY_PAD
  const AscendC::DataCopyExtParams bytes{1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, 0};
  AscendC::DataCopyPad(dst, src, bytes);
#else
  AscendC::PipeBarrier<PIPE_ALL>();
  if (whole == 0) {
    // Scalar stores go back to GM by whole cache lines, so they are safe only on a lone core. The
    // tiling makes a tile this short only if it is all of z.
    for (uint32_t i = 0; i < count; ++i) dst.SetValue(i, src.GetValue(i));
    return;
  }
  // GM needs no alignment, so one more block can end exactly where the tile does.
  const uint32_t last_block = count - kBlockElements<T>;
  for (uint32_t i = 0; i < kBlockElements<T>; ++i) spare.SetValue(i, src.GetValue(last_block + i));
  AscendC::DataCopy(dst, src, whole);
  AscendC::PipeBarrier<PIPE_ALL>();
  AscendC::DataCopy(dst[last_block], spare, kBlockElements<T>);
#endif
}

}  // namespace custom_ops
