// Copies of any length that touch no byte of GM beyond it, with or without DataCopyPad.
#pragma once

#include "custom_ops/add_tiling.h"
#include "custom_ops/kernel/chip_features.h"

namespace custom_ops {

#if ADD_HAS_COPY_PAD

template <typename T>
__aicore__ inline AscendC::DataCopyExtParams OneBurstOf(uint32_t count) {
  return {1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, 0};
}

template <typename T>
__aicore__ inline void Load(const AscendC::LocalTensor<T>& dst, const AscendC::GlobalTensor<T>& src,
                            uint32_t count) {
  AscendC::DataCopyPad(dst, src, OneBurstOf<T>(count), AscendC::DataCopyPadExtParams<T>{});
}

template <typename T>
__aicore__ inline void Store(const AscendC::GlobalTensor<T>& dst,
                             const AscendC::LocalTensor<T>& src, uint32_t count,
                             const AscendC::LocalTensor<T>& /*spare*/) {
  AscendC::DataCopyPad(dst, src, OneBurstOf<T>(count));
}

#else  // DataCopy moves whole blocks only, so the scalar unit helps with the rest.

template <typename T>
constexpr uint32_t kBlockElements = kBlockBytes / sizeof(T);

template <typename T>
__aicore__ inline void Load(const AscendC::LocalTensor<T>& dst, const AscendC::GlobalTensor<T>& src,
                            uint32_t count) {
  // Rounding up would read what another core may be writing, when z is also an input.
  const uint32_t whole = count - count % kBlockElements<T>;
  if (whole > 0) AscendC::DataCopy(dst, src, whole);
  if (whole == count) return;
  AscendC::PipeBarrier<PIPE_ALL>();
  for (uint32_t i = whole; i < count; ++i) dst.SetValue(i, src.GetValue(i));
  AscendC::PipeBarrier<PIPE_ALL>();
}

// Overwrites one block of `spare`.
template <typename T>
__aicore__ inline void Store(AscendC::GlobalTensor<T> dst, const AscendC::LocalTensor<T>& src,
                             uint32_t count, const AscendC::LocalTensor<T>& spare) {
  const uint32_t whole = count - count % kBlockElements<T>;
  if (whole > 0) AscendC::DataCopy(dst, src, whole);
  if (whole == count) return;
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
  AscendC::PipeBarrier<PIPE_ALL>();
  AscendC::DataCopy(dst[last_block], spare, kBlockElements<T>);
}

#endif

}  // namespace custom_ops
