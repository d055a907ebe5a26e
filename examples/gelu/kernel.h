// GELU of floats, in its tanh form, which equals x / (1 + exp(-2 sqrt(2 / pi) (x + 0.044715 x^3))).
#pragma once

#include "../common/tile_pipeline.h"

struct GeluStep {
  __aicore__ inline void Compute(const AscendC::LocalTensor<float>& y,
                                 const AscendC::LocalTensor<float>& x, uint32_t count) const {
    constexpr float kLinear = -1.5957691F;
    AscendC::Mul(y, x, x, count);
    AscendC::Muls(y, y, kLinear * 0.044715F, count);
    AscendC::Adds(y, y, kLinear, count);
    AscendC::Mul(y, y, x, count);
    AscendC::Exp(y, y, count);
    AscendC::Adds(y, y, 1.0F, count);
    AscendC::Div(y, x, y, count);
  }
};

__global__ __vector__ void gelu(GM_ADDR x, GM_ADDR y, uint64_t length) {
  constexpr uint32_t kTile = 4096;
  AscendC::TPipe pipe;
  TilePipeline<float, float> tiles(pipe, x, y, length, kTile);
  tiles.Run(GeluStep());
}
