// Softmax of each row of a float matrix. A row is one tile, so it can have up to 8192 columns.
#pragma once

#include "../common/tile_pipeline.h"

struct SoftmaxStep {
  __aicore__ inline void Compute(const AscendC::LocalTensor<float>& y,
                                 const AscendC::LocalTensor<float>& x, uint32_t columns) const {
    // Subtracting the maximum keeps Exp from overflowing. Until then, y is free to be scratch.
    AscendC::ReduceMax(result, x, y, columns);
    AscendC::Adds(x, x, -result.GetValue(0), columns);
    AscendC::Exp(x, x, columns);
    AscendC::ReduceSum(result, x, y, columns);
    AscendC::Muls(y, x, 1 / result.GetValue(0), columns);
  }

  AscendC::LocalTensor<float> result;
};

__global__ __vector__ void softmax(GM_ADDR x, GM_ADDR y, uint64_t rows, uint32_t columns) {
  AscendC::TPipe pipe;
  TilePipeline<float, float> tiles(pipe, x, y, rows * columns, columns);
  AscendC::TBuf<AscendC::TPosition::VECCALC> result;
  pipe.InitBuffer(result, sizeof(float));
  SoftmaxStep step{result.Get<float>()};
  tiles.Run(step);
}
