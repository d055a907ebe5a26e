// The tiling structures of the high-level library, which is not supported yet. Valid C++11.
#pragma once

#include <cstdint>

namespace AscendC {
namespace tiling {

struct TCubeTiling {
  int32_t usedCoreNum, M, N, Ka, Kb, singleCoreM, singleCoreN, singleCoreK, baseM, baseN, baseK,
      depthA1, depthB1, stepM, stepN, stepKa, stepKb, isBias, transLength, iterateOrder;
};
struct SoftMaxTiling {
  uint32_t srcM, srcK, srcSize, outMaxM, outMaxK, outMaxSize, splitM, splitK, splitSize;
};

}  // namespace tiling
}  // namespace AscendC

using AscendC::tiling::SoftMaxTiling;
using AscendC::tiling::TCubeTiling;
