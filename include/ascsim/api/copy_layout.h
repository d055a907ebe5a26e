// DataCopy of a slice, and between the ND and NZ layouts.
#pragma once

#include <cstdint>

#include "ascsim/abi/layouts.h"
#include "ascsim/api/copy.h"

namespace ascsim {

template <typename Params>
void CheckMatrices(const Params& params, Site site) {
  const Reach within_one = params.nValue > 1 ? Reach::kRows : Reach::kAlways;
  params.ascsim_given.Check(params.ndNum > 1 ? Reach::kRepeats : within_one, site);
}

}  // namespace ascsim

namespace AscendC {

#define ASCSIM_SLICE_COPY(Dst, Src)                                                              \
  template <typename T>                                                                          \
  void DataCopy(const Dst<T>& dst, const Src<T>& src, const SliceInfo dstSliceInfo[],            \
                const SliceInfo srcSliceInfo[], uint32_t dimValue = 1, ascsim::Site site = {}) { \
    ascsim::RequireSupport<ascsim::Op::kDataCopySlice, T>();                                     \
    ascsim::CopySlice({dst.view(), dstSliceInfo, dst.GetShapeInfo()},                            \
                      {src.view(), srcSliceInfo, src.GetShapeInfo()}, ascsim::kDTypeOf<T>,       \
                      dimValue, site);                                                           \
  }

ASCSIM_SLICE_COPY(LocalTensor, GlobalTensor)
ASCSIM_SLICE_COPY(GlobalTensor, LocalTensor)
#undef ASCSIM_SLICE_COPY

template <typename T>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Nd2NzParams& intriParams,
              ascsim::Site site = {}) {
  ascsim::RequireSupport<ascsim::Op::kDataCopyNd2Nz, T>();
  ascsim::CheckMatrices(intriParams, site);
  // For int4b_t, the parameters count bytes.
  constexpr ascsim::DType type =
      ascsim::kDTypeOf<T> == ascsim::DType::kInt4 ? ascsim::DType::kInt8 : ascsim::kDTypeOf<T>;
  ascsim::CopyNdToNz(dst.view(), src.view(), type, intriParams, site);
}

template <typename T>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src,
              const Nz2NdParamsFull& intriParams, ascsim::Site site = {}) {
  ascsim::RequireSupport<ascsim::Op::kDataCopyNz2Nd, T>();
  ascsim::CheckMatrices(intriParams, site);
  ascsim::CopyNzToNd(dst.view(), src.view(), ascsim::kDTypeOf<T>, intriParams, site);
}

}  // namespace AscendC
