// Quantises half to int8: x * scale, rounded to the nearest even and saturated.
#pragma once

#include "../common/tile_pipeline.h"

struct QuantizeStep {
  __aicore__ inline void Compute(const AscendC::LocalTensor<int8_t>& y,
                                 const AscendC::LocalTensor<half>& x, uint32_t count) const {
    AscendC::Muls(x, x, scale, count);
    AscendC::Cast(y, x, AscendC::RoundMode::CAST_RINT, count);
  }

  half scale;
};

__global__ __vector__ void quantize(GM_ADDR x, GM_ADDR y, uint64_t length, float scale) {
  constexpr uint32_t kTile = 8192;
  AscendC::TPipe pipe;
  TilePipeline<half, int8_t> tiles(pipe, x, y, length, kTile);
  QuantizeStep step{static_cast<half>(scale)};
  tiles.Run(step);
}
