// The shape that a user may attach to a tensor.
#pragma once

#include <cstdint>

#include "ascsim/abi/data_format.h"

namespace AscendC {

inline constexpr int32_t K_MAX_DIM = 8;

struct ShapeInfo {
  ShapeInfo() = default;
  // Dimensions past K_MAX_DIM are not kept; SetShapeInfo reports them.
  ShapeInfo(uint8_t inputShapeDim, const uint32_t inputShape[], uint8_t inputOriginalShapeDim,
            const uint32_t inputOriginalShape[], DataFormat inputFormat)
      : shapeDim(inputShapeDim), originalShapeDim(inputOriginalShapeDim), dataFormat(inputFormat) {
    for (int i = 0; i < K_MAX_DIM; ++i) {
      if (i < shapeDim) shape[i] = inputShape[i];
      if (i < originalShapeDim) originalShape[i] = inputOriginalShape[i];
    }
  }
  ShapeInfo(uint8_t inputShapeDim, const uint32_t inputShape[],
            DataFormat inputFormat = DataFormat::ND)
      : ShapeInfo(inputShapeDim, inputShape, inputShapeDim, inputShape, inputFormat) {}

  uint8_t shapeDim = 0;
  uint8_t originalShapeDim = 0;
  uint32_t shape[K_MAX_DIM] = {};
  uint32_t originalShape[K_MAX_DIM] = {};
  DataFormat dataFormat = DataFormat::ND;
};

inline int GetShapeSize(const ShapeInfo& shapeInfo) {
  uint32_t size = 1;
  for (int i = 0; i < shapeInfo.shapeDim && i < K_MAX_DIM; ++i) size *= shapeInfo.shape[i];
  return static_cast<int>(size);
}

}  // namespace AscendC
