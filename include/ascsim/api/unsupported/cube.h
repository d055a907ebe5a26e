// The calls of the cube unit that ascsim lacks. See refusal.h.
#pragma once

#include <cstdint>
#include <type_traits>

#include "ascsim/api/copy.h"
#include "ascsim/api/unsupported/refusal.h"

namespace AscendC {

// Kernels for several chips name this in functions that only the 950 calls.
struct LoadData2DParamsV2 {
  uint32_t mStartPosition = 0;
  uint32_t kStartPosition = 0;
  uint16_t mStep = 0;
  uint16_t kStep = 0;
  int32_t srcStride = 0;
  uint16_t dstStride = 0;
  bool ifTranspose = false;
  uint8_t sid = 0;
};

template <typename Dst, typename Src, typename Params,
          std::enable_if_t<std::is_same_v<Params, LoadData2DParamsV2>, int> = 0>
void LoadData(const Dst& /*dst*/, const Src& /*src*/, const Params& /*params*/) {
  ascsim::RefuseCubeUnit<Dst>();
}

// From L0C to UB, with a change of type, as on the chips whose cores have both.
template <typename T, typename U, std::enable_if_t<!std::is_same_v<T, U>, int> = 0>
void DataCopy(const LocalTensor<T>& /*dst*/, const LocalTensor<U>& /*src*/,
              const DataCopyParams& /*params*/, const DataCopyEnhancedParams& /*enhancedParams*/) {
  ascsim::RefuseCubeUnit<T>();
}

}  // namespace AscendC

// No kernel would define these names for itself.
#define BroadCastVecToMM ASCSIM_NOT_YET(BroadCastVecToMM)
#define CreateCubeResGroup ASCSIM_NOT_YET(CreateCubeResGroup)
#define CubeResGroupHandle ASCSIM_NOT_YET(CubeResGroupHandle)
#define DataCopyOutParams ASCSIM_NOT_YET(DataCopyOutParams)
#define FixpipeParamsM300 ASCSIM_NOT_YET(FixpipeParamsM300)
#define KfcWorkspace ASCSIM_NOT_YET(KfcWorkspace)
#define LoadData3DParamsV1 ASCSIM_NOT_YET(LoadData3DParamsV1)
#define LoadDataUnzip ASCSIM_NOT_YET(LoadDataUnzip)
#define LoadImageToLocal ASCSIM_NOT_YET(LoadImageToLocal)
#define LoadUnzipIndex ASCSIM_NOT_YET(LoadUnzipIndex)
#define MATMUL_USE_MODULE ASCSIM_NOT_YET(MATMUL_USE_MODULE)
#define SetAippFunctions ASCSIM_NOT_YET(SetAippFunctions)

// The namespaces of the library's 3D convolutions.
#define Conv3dApi ASCSIM_NOT_YET(Conv3dApi)
#define ConvBackpropApi ASCSIM_NOT_YET(ConvBackpropApi)
#define ConvCommonApi ASCSIM_NOT_YET(ConvCommonApi)
#define Conv3dTilingApi ASCSIM_NOT_YET(Conv3dTilingApi)
