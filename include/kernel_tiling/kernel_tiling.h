// The tiling structures of the high-level library. Valid C++11.
#pragma once

#include <cstdint>

#include "ascsim/abi/library_tilings.h"

namespace AscendC {
namespace tiling {

struct TCubeTiling {
  int32_t usedCoreNum, M, N, Ka, Kb, singleCoreM, singleCoreN, singleCoreK, baseM, baseN, baseK,
      depthA1, depthB1, stepM, stepN, stepKa, stepKb, isBias, transLength, iterateOrder;
};

}  // namespace tiling
}  // namespace AscendC

using AscendC::tiling::TCubeTiling;
