// Fixpipe with the parameters of earlier toolkits, which count bursts: columns of fractals. The
// reference no longer has them, so their meaning is taken from kernels that spell a store both
// ways.
#pragma once

#include <cstdint>

#include "ascsim/api/cube/fixpipe.h"

namespace AscendC {

struct QuantParams {
  constexpr QuantParams(QuantMode_t mode = NoQuant, uint64_t scale = 0)
      : quantPre(mode), deqScalar(scale) {}

  QuantMode_t quantPre;
  uint64_t deqScalar;
};

struct Nz2NdParams {
  constexpr Nz2NdParams(bool enabled = false, uint16_t matrices = 1, uint16_t srcStride = 0,
                        uint16_t dstStride = 0, uint16_t columns = 0)
      : nz2ndEn(enabled),
        ndNum(matrices),
        srcNdStride(srcStride),
        dstNdStride(dstStride),
        originalNSize(columns) {}

  bool nz2ndEn;
  uint16_t ndNum;
  uint16_t srcNdStride;
  uint16_t dstNdStride;
  uint16_t originalNSize;
};

template <typename Src = int32_t>
struct FixpipeParams {
  constexpr FixpipeParams(uint16_t bursts = 0, uint16_t blocks = 0, uint16_t srcGap = 0,
                          uint32_t dstGap = 0)
      : cburstNum(bursts), burstLen(blocks), srcStride(srcGap), dstStride(dstGap) {}

  uint16_t cburstNum;
  uint16_t burstLen;   // In 32-byte blocks of the source.
  uint16_t srcStride;  // The rows between two bursts.
  uint32_t dstStride;  // For ND, the elements of a row. For NZ, the blocks between two bursts.
  QuantParams quantParams;
  bool reluEn = false;
  Nz2NdParams nz2ndParams;
  uint8_t unitFlag = 0;
};

}  // namespace AscendC

namespace ascsim {

template <typename Dst, typename Src>
void StoreBursts(const View& dst, const View& src, const View* scales,
                 const AscendC::FixpipeParams<Src>& older, Site site) {
  constexpr uint32_t kColumns = 16;
  RequireCube<Op::kFixpipe, Src>();
  const AscendC::Nz2NdParams& nd = older.nz2ndParams;
  const auto rows = static_cast<uint16_t>(older.burstLen * kBlockBytes / (kColumns * sizeof(Src)));
  const auto burst_blocks = static_cast<uint32_t>(rows * kColumns * sizeof(Dst) / kBlockBytes);
  const AscendC::FixpipeParamsV220 params(
      nd.nz2ndEn ? nd.originalNSize : older.cburstNum * kColumns, rows, older.srcStride + rows,
      older.dstStride + (nd.nz2ndEn ? 0 : burst_blocks), older.reluEn, older.quantParams.quantPre,
      older.quantParams.deqScalar, nd.ndNum, nd.srcNdStride, nd.dstNdStride, older.unitFlag);
  StoreProduct({dst, kDTypeOf<Dst>}, {src, kDTypeOf<Src>}, scales, params, nd.nz2ndEn, site);
}

}  // namespace ascsim

namespace AscendC {

template <template <typename> class Tensor, typename T, typename U>
void Fixpipe(const Tensor<T>& dst, const LocalTensor<U>& src, const FixpipeParams<U>& params,
             ascsim::Site site = {}) {
  ascsim::StoreBursts<T>(dst.view(), src.view(), nullptr, params, site);
}
template <template <typename> class Tensor, typename T, typename U>
void Fixpipe(const Tensor<T>& dst, const LocalTensor<U>& src,
             const LocalTensor<uint64_t>& cbufWorkspace, const FixpipeParams<U>& params,
             ascsim::Site site = {}) {
  ascsim::StoreBursts<T>(dst.view(), src.view(), &cbufWorkspace.view(), params, site);
}

// The register that SetFixpipeNz2ndFlag fills, 16 bits to a field.
inline void SetNdParaImpl(uint64_t config) {
  SetFixpipeNz2ndFlag(config & 0xFFFF, config >> 16 & 0xFFFF, config >> 32 & 0xFFFF);
}

}  // namespace AscendC
