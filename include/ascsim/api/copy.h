// DataCopy: whole 32-byte blocks between two memories, or within UB.
#pragma once

#include <cstdint>

#include "ascsim/abi/core.h"
#include "ascsim/abi/narrow.h"
#include "ascsim/abi/short_calls.h"
#include "ascsim/api/builtins.h"
#include "ascsim/api/global_tensor.h"
#include "ascsim/api/local_tensor.h"
#include "ascsim/api/support.h"

namespace AscendC {

struct DataCopyParams {
  DataCopyParams() = default;
  constexpr DataCopyParams(ascsim::Passed count, ascsim::Passed len, ascsim::Passed srcStrideIn,
                           ascsim::Passed dstStrideIn, ascsim::Maker maker = ascsim::Maker()) {
    ASCSIM_GIVE(blockCount, count);
    ASCSIM_GIVE(blockLen, len);
    ASCSIM_GIVE(srcStride, srcStrideIn);
    ASCSIM_GIVE(dstStride, dstStrideIn);
  }

  uint16_t blockCount = 1;
  uint16_t blockLen = 0;
  union {
    uint16_t srcStride = 0;
    uint16_t srcGap;
  };
  union {
    uint16_t dstStride = 0;
    uint16_t dstGap;
  };
  ascsim::GivenValues ascsim_given;
};

enum class BlockMode : uint8_t {
  BLOCK_MODE_NORMAL,
  BLOCK_MODE_MATRIX,
  BLOCK_MODE_VECTOR,
  BLOCK_MODE_SMALL_CHANNEL,
  BLOCK_MODE_DEPTHWISE,
};
enum class DeqScale : uint8_t { DEQ_NONE, DEQ, VDEQ, DEQ8, VDEQ8, DEQ16, VDEQ16 };

// These act only on the cube unit's results; a copy between GM and UB ignores them.
struct DataCopyEnhancedParams {
  DataCopyEnhancedParams() = default;
  constexpr DataCopyEnhancedParams(BlockMode blockModeIn, DeqScale deqScaleIn, uint64_t deqValueIn,
                                   uint8_t sidStoreModeIn, bool isReluIn, pad_t padModeIn,
                                   uint64_t padValueIn)
      : blockMode(blockModeIn),
        deqScale(deqScaleIn),
        deqValue(deqValueIn),
        sidStoreMode(sidStoreModeIn),
        isRelu(isReluIn),
        padMode(padModeIn),
        padValue(padValueIn) {}

  BlockMode blockMode = BlockMode::BLOCK_MODE_NORMAL;
  DeqScale deqScale = DeqScale::DEQ_NONE;
  uint64_t deqValue = 0;
  uint8_t sidStoreMode = 0;
  bool isRelu = false;
  pad_t padMode = PAD_NONE;
  uint64_t padValue = 0;
  uint64_t deqTensorAddr = 0;
};

}  // namespace AscendC

namespace ascsim {

inline constexpr int64_t kMaxBursts = 4095;

// A copy's bursts, in bytes.
struct Bursts {
  uint32_t count;
  uint64_t bytes;
  uint64_t dst_stride;
  uint64_t src_stride;
  uint32_t dropped_bits = 0;  // As in RunForm, for one burst.
};

template <typename T>
constexpr Bursts BurstsOf(uint32_t count) {
  return {1, BytesFor<T>(count), 0, 0, kBlockBytes - 1};
}

inline Bursts BurstsOf(const AscendC::DataCopyParams& params, Site site, Memory to = Memory::kUb) {
  params.ascsim_given.Check(params.blockCount, site);
  CheckRange("blockCount", params.blockCount, 0, kMaxBursts, site);
  const uint64_t unit =
      to == Memory::kBias || to == Memory::kFixpipe ? InfoOf(to).alignment : kBlockBytes;
  const uint64_t bytes = params.blockLen * unit;
  return {params.blockCount, bytes, bytes + params.dstStride * unit,
          bytes + uint64_t{params.srcStride} * kBlockBytes};
}

template <typename T>
constexpr uint32_t AlignmentIn(Memory memory) {
  return memory == Memory::kGm ? kSizeOf<T> : InfoOf(memory).alignment;
}

// `to_gm` is only a hint.
template <typename T, bool to_gm = false>
[[gnu::always_inline]] inline void IssueCopy(const View& dst, const View& src, const Bursts& bursts,
                                             Site site, const char* caller = nullptr) {
  RequireSupport<Op::kDataCopy, T>();
  if (bursts.count == 1) {
    return CopyInline<to_gm, Op::kDataCopy, kDTypeOf<T>, kSizeOf<T>>(dst, src, bursts.bytes,
                                                                     bursts.dropped_bits, site);
  }
  Instruction copy = BeginCopy(Op::kDataCopy, dst, src, site);
  if (caller != nullptr) copy.caller = caller;
  copy.AddBursts(dst, kDTypeOf<T>, Use::kWrite, bursts.count, bursts.bytes, bursts.dst_stride,
                 AlignmentIn<T>(dst.memory));
  copy.AddBursts(src, kDTypeOf<T>, Use::kRead, bursts.count, bursts.bytes, bursts.src_stride,
                 AlignmentIn<T>(src.memory));
  Issue(copy);
}

}  // namespace ascsim

namespace AscendC {

// Without optimisation, inlining would swell the caller's frame, which counts against the stack.
#ifdef __OPTIMIZE__
#define ASCSIM_IN_CALLER [[gnu::always_inline]] inline
#else
#define ASCSIM_IN_CALLER
#endif

#define ASCSIM_DATA_COPY(Dst, Src, kToGm)                                                   \
  template <typename T>                                                                     \
  ASCSIM_IN_CALLER void DataCopy(const Dst<T>& dst, const Src<T>& src, uint32_t count,      \
                                 ascsim::Site site = {}) {                                  \
    ascsim::IssueCopy<T, kToGm>(dst.view(), src.view(), ascsim::BurstsOf<T>(count), site);  \
  }                                                                                         \
  template <typename T>                                                                     \
  void DataCopy(const Dst<T>& dst, const Src<T>& src, const DataCopyParams& params,         \
                ascsim::Site site = {}) {                                                   \
    ascsim::IssueCopy<T, kToGm>(dst.view(), src.view(),                                     \
                                ascsim::BurstsOf(params, site, dst.view().memory), site);   \
  }                                                                                         \
  template <typename T>                                                                     \
  void DataCopy(const Dst<T>& dst, const Src<T>& src, const DataCopyParams& params,         \
                const DataCopyEnhancedParams& /*enhancedParams*/, ascsim::Site site = {}) { \
    DataCopy(dst, src, params, site);                                                       \
  }

ASCSIM_DATA_COPY(LocalTensor, GlobalTensor, false)
ASCSIM_DATA_COPY(GlobalTensor, LocalTensor, true)
ASCSIM_DATA_COPY(LocalTensor, LocalTensor, false)
#undef ASCSIM_DATA_COPY
#undef ASCSIM_IN_CALLER

}  // namespace AscendC
