// Copies of any length that touch no byte of GM beyond it, with or without DataCopyPad.
#pragma once

#include "custom_ops/kernel/basics.h"

namespace custom_ops {

// Stretches of GM of one length, evenly spaced. In UB each begins on a block. All in bytes.
struct Bursts {
  int64_t gm_offset;
  int64_t gm_stride;
  uint32_t ub_stride;
  uint32_t bytes;
  uint32_t count;

  __aicore__ inline uint64_t GmOffset(uint32_t burst) const {
    return gm_offset + burst * gm_stride;
  }
};

#if ADD_HAS_COPY_PAD

// For all of the bursts if one instruction can skip the gaps between them, and else for one.
__aicore__ inline AscendC::DataCopyExtParams CopyParams(const Bursts& bursts, bool loads) {
  const int64_t gm_gap = bursts.gm_stride - bursts.bytes;
  if (bursts.count == 1 || gm_gap < 0 || gm_gap > UINT32_MAX) return {1, bursts.bytes, 0, 0, 0};
  const uint32_t gap_bytes = static_cast<uint32_t>(gm_gap);
  const uint32_t gap_blocks = (bursts.ub_stride - bursts.bytes) / kBlockBytes;
  return {static_cast<uint16_t>(bursts.count), bursts.bytes, loads ? gap_bytes : gap_blocks,
          loads ? gap_blocks : gap_bytes, 0};
}

__aicore__ inline void Load(const Bytes& dst, const GlobalBytes& src, const Bursts& bursts) {
  const AscendC::DataCopyExtParams params = CopyParams(bursts, true);
  const AscendC::DataCopyPadExtParams<uint8_t> no_padding{false, 0, 0, 0};
  for (uint32_t i = 0; i < bursts.count; i += params.blockCount) {
    AscendC::DataCopyPad(dst[i * bursts.ub_stride], src[bursts.GmOffset(i)], params, no_padding);
  }
}

__aicore__ inline void Store(const GlobalBytes& dst, const Bytes& src, const Bursts& bursts,
                             const Bytes& /*spare*/) {
  const AscendC::DataCopyExtParams params = CopyParams(bursts, false);
  for (uint32_t i = 0; i < bursts.count; i += params.blockCount) {
    AscendC::DataCopyPad(dst[bursts.GmOffset(i)], src[i * bursts.ub_stride], params);
  }
}

#else  // DataCopy moves whole blocks only, so the scalar unit helps with the rest.

__aicore__ inline void Load(const Bytes& dst, const GlobalBytes& src, const Bursts& bursts) {
  // Rounding up would read what another core may be writing, when z is also an input.
  const uint32_t whole = bursts.bytes - bursts.bytes % kBlockBytes;
  for (uint32_t i = 0; whole > 0 && i < bursts.count; ++i) {
    AscendC::DataCopy(dst[i * bursts.ub_stride], src[bursts.GmOffset(i)], whole);
  }
  if (whole == bursts.bytes) return;
  AscendC::PipeBarrier<PIPE_ALL>();
  for (uint32_t i = 0; i < bursts.count; ++i) {
    for (uint32_t byte = whole; byte < bursts.bytes; ++byte) {
      dst.SetValue(i * bursts.ub_stride + byte, src.GetValue(bursts.GmOffset(i) + byte));
    }
  }
  AscendC::PipeBarrier<PIPE_ALL>();
}

// Overwrites one block of `spare`.
__aicore__ inline void StoreBurst(GlobalBytes dst, const Bytes& src, uint32_t bytes,
                                  const Bytes& spare) {
  const uint32_t whole = bytes - bytes % kBlockBytes;
  if (whole > 0) AscendC::DataCopy(dst, src, whole);
  if (whole == bytes) return;
  AscendC::PipeBarrier<PIPE_ALL>();
  if (whole == 0) {
    // Scalar stores go back to GM by whole cache lines, so they are safe only on a lone core. The
    // tiling makes a burst this short only if it is all of z.
    for (uint32_t i = 0; i < bytes; ++i) dst.SetValue(i, src.GetValue(i));
    return;
  }
  // GM needs no alignment, so one more block can end exactly where the burst does.
  const uint32_t last_block = bytes - kBlockBytes;
  for (uint32_t i = 0; i < kBlockBytes; ++i) spare.SetValue(i, src.GetValue(last_block + i));
  AscendC::PipeBarrier<PIPE_ALL>();
  AscendC::DataCopy(dst[last_block], spare, kBlockBytes);
}

__aicore__ inline void Store(const GlobalBytes& dst, const Bytes& src, const Bursts& bursts,
                             const Bytes& spare) {
  for (uint32_t i = 0; i < bursts.count; ++i) {
    StoreBurst(dst[bursts.GmOffset(i)], src[i * bursts.ub_stride], bursts.bytes, spare);
  }
}

#endif

}  // namespace custom_ops
