// Layer norm of each row of a float matrix: (x - mean) / sqrt(variance + epsilon) * gamma + beta.
// A row is one tile, so it can have up to 4096 columns.
#pragma once

#include "../common/tile_pipeline.h"

struct LayerNormStep {
  __aicore__ inline void Compute(const AscendC::LocalTensor<float>& y,
                                 const AscendC::LocalTensor<float>& x, uint32_t columns) const {
    // The device compiler converts only signed integers to float.
    const float share = 1 / static_cast<float>(static_cast<int32_t>(columns));
    AscendC::ReduceSum(result, x, y, columns);
    AscendC::Adds(x, x, -result.GetValue(0) * share, columns);
    AscendC::Mul(y, x, x, columns);
    AscendC::ReduceSum(result, y, y, columns);
    AscendC::Muls<float>(y, x, 1 / sqrt(result.GetValue(0) * share + epsilon), columns);
    AscendC::FusedMulAdd(y, gamma, beta, columns);
  }

  AscendC::LocalTensor<float> gamma, beta, result;
  float epsilon;
};

using ParameterQueue = AscendC::TQue<AscendC::TPosition::VECIN, 1>;

__aicore__ inline AscendC::LocalTensor<float> LoadParameter(AscendC::TPipe& pipe,
                                                            ParameterQueue& queue, GM_ADDR from,
                                                            uint32_t columns) {
  const uint32_t bytes = columns * sizeof(float);
  AscendC::GlobalTensor<float> global;
  global.SetGlobalBuffer((__gm__ float*)from, columns);
  pipe.InitBuffer(queue, 1, bytes);
  const AscendC::LocalTensor<float> local = queue.AllocTensor<float>();
  AscendC::DataCopyPad(local, global, AscendC::DataCopyExtParams{1, bytes, 0, 0, 0},
                       AscendC::DataCopyPadExtParams<float>{false, 0, 0, 0});
  queue.EnQue(local);
  return queue.DeQue<float>();
}

__global__ __vector__ void layer_norm(GM_ADDR x, GM_ADDR gamma, GM_ADDR beta, GM_ADDR y,
                                      uint64_t rows, uint32_t columns, float epsilon) {
  AscendC::TPipe pipe;
  TilePipeline<float, float> tiles(pipe, x, y, rows * columns, columns);
  ParameterQueue gammas, betas;
  AscendC::TBuf<AscendC::TPosition::VECCALC> result;
  pipe.InitBuffer(result, sizeof(float));
  LayerNormStep step{LoadParameter(pipe, gammas, gamma, columns),
                     LoadParameter(pipe, betas, beta, columns), result.Get<float>(), epsilon};
  tiles.Run(step);
  gammas.FreeTensor(step.gamma);
  betas.FreeTensor(step.beta);
}
