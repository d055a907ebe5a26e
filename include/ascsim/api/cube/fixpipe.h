// Fixpipe: a product leaves L0C, and changes its type and layout on the way.
#pragma once

#include <cstdint>

#include "ascsim/api/cube/support.h"
#include "ascsim/api/global_tensor.h"
#include "ascsim/api/local_tensor.h"

namespace AscendC {

enum class CO2Layout : uint8_t { NZ, ROW_MAJOR };
struct FixpipeConfig {
  CO2Layout format;
  bool isToUB = false;
};
inline constexpr FixpipeConfig CFG_NZ{CO2Layout::NZ};
inline constexpr FixpipeConfig CFG_ROW_MAJOR{CO2Layout::ROW_MAJOR};

#define ASCSIM_FIXPIPE(Dst)                                                                        \
  template <typename T, typename U, const FixpipeConfig& config = CFG_ROW_MAJOR>                   \
  void Fixpipe(const Dst<T>& dst, const LocalTensor<U>& src, const FixpipeParamsV220& params,      \
               ascsim::Site site = {}) {                                                           \
    ascsim::RequireCube<ascsim::Op::kFixpipe, U>();                                                \
    ascsim::StoreProduct({dst.view(), ascsim::kDTypeOf<T>}, {src.view(), ascsim::kDTypeOf<U>},     \
                         nullptr, params, config.format == CO2Layout::ROW_MAJOR, site);            \
  }                                                                                                \
  template <typename T, typename U, const FixpipeConfig& config = CFG_ROW_MAJOR,                   \
            typename S = uint64_t>                                                                 \
  void Fixpipe(const Dst<T>& dst, const LocalTensor<U>& src, const LocalTensor<S>& cbufWorkspace,  \
               const FixpipeParamsV220& params, ascsim::Site site = {}) {                          \
    ascsim::RequireCube<ascsim::Op::kFixpipe, U>();                                                \
    static_assert(ascsim::kDTypeOf<S> == ascsim::DType::kUint64, "scales are uint64_t");           \
    ascsim::StoreProduct({dst.view(), ascsim::kDTypeOf<T>}, {src.view(), ascsim::kDTypeOf<U>},     \
                         &cbufWorkspace.view(), params, config.format == CO2Layout::ROW_MAJOR,     \
                         site);                                                                    \
  }                                                                                                \
  template <typename T, typename U>                                                                \
  void DataCopy(const Dst<T>& dst, const LocalTensor<U>& src, const DataCopyCO12DstParams& params, \
                ascsim::Site site = {}) {                                                          \
    ascsim::RequireCube<ascsim::Op::kFixpipe, U>();                                                \
    ascsim::CopyProduct({dst.view(), ascsim::kDTypeOf<T>}, {src.view(), ascsim::kDTypeOf<U>},      \
                        params, site);                                                             \
  }
ASCSIM_FIXPIPE(GlobalTensor)
ASCSIM_FIXPIPE(LocalTensor)
#undef ASCSIM_FIXPIPE

inline void SetFixpipeNz2ndFlag(uint16_t ndNum, uint16_t srcNdStride, uint16_t dstNdStride) {
  ascsim::CubeRegisters& registers = ascsim::CubeSettings();
  registers.matrices = ndNum;
  registers.src_matrix_stride = srcNdStride;
  registers.dst_matrix_stride = dstNdStride;
}
inline void SetFixpipePreQuantFlag(uint64_t config) { ascsim::CubeSettings().scale = config; }

template <typename T, bool setRelu = false>
void SetFixPipeConfig(const LocalTensor<T>& preData, bool isUnitFlag = false) {
  if (!setRelu) ascsim::CubeSettings().scales = preData.view();
  if (isUnitFlag) ascsim::ClearUnitFlags();
}
template <typename T>
void SetFixPipeConfig(const LocalTensor<T>& /*reluPre*/, const LocalTensor<T>& quantPre,
                      bool isUnitFlag = false) {
  SetFixPipeConfig(quantPre, isUnitFlag);
}

}  // namespace AscendC
