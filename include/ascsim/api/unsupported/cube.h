// The calls of the cube unit that ascsim lacks. See refusal.h.
#pragma once

#include <cstdint>
#include <type_traits>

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

}  // namespace AscendC

// No kernel would define these names for itself.
#define BroadCastVecToMM ASCSIM_STOP_CUBE
#define CreateCubeResGroup ASCSIM_STOP_CUBE
#define CubeResGroupHandle ASCSIM_STOP_CUBE
#define FixpipeParams ASCSIM_STOP_CUBE
#define FixpipeParamsM300 ASCSIM_STOP_CUBE
#define KfcWorkspace ASCSIM_STOP_CUBE
#define LoadData3DParamsV1 ASCSIM_STOP_CUBE
#define LoadDataUnzip ASCSIM_STOP_CUBE
#define LoadImageToLocal ASCSIM_STOP_CUBE
#define LoadUnzipIndex ASCSIM_STOP_CUBE
#define SetAippFunctions ASCSIM_STOP_CUBE
