// RMS norm of each row of a half or bfloat16 matrix: x / sqrt(mean(x^2) + epsilon) * gamma.
// A row is one tile, so it can have up to 8192 columns.
#pragma once

#include "../common/tile_pipeline.h"

template <typename T>
struct RmsNormStep {
  __aicore__ inline void Compute(const AscendC::LocalTensor<T>& y, const AscendC::LocalTensor<T>& x,
                                 uint32_t columns) const {
    const AscendC::MeanParams one_row{1, (columns + 7) / 8 * 8, columns};
    AscendC::Cast(wide, x, AscendC::RoundMode::CAST_NONE, columns);
    AscendC::Mul(wide, wide, wide, columns);
    AscendC::Mean(mean, wide, scratch, one_row);
    const float scale = 1 / sqrt(mean.GetValue(0) + epsilon);
    AscendC::Cast(wide, x, AscendC::RoundMode::CAST_NONE, columns);
    AscendC::Muls(wide, wide, scale, columns);
    AscendC::Mul(wide, wide, gamma, columns);
    AscendC::Cast(y, wide, AscendC::RoundMode::CAST_RINT, columns);
  }

  AscendC::LocalTensor<float> wide, gamma, mean;
  AscendC::LocalTensor<uint8_t> scratch;
  float epsilon;
};

// Loads gamma and widens it, once for all rows.
template <typename T>
__aicore__ inline void LoadGamma(AscendC::TPipe& pipe, const AscendC::LocalTensor<float>& to,
                                 GM_ADDR from, uint32_t columns) {
  const uint32_t bytes = columns * sizeof(T);
  AscendC::GlobalTensor<T> global;
  global.SetGlobalBuffer((__gm__ T*)from, columns);
  AscendC::TQue<AscendC::TPosition::VECIN, 1> queue;
  pipe.InitBuffer(queue, 1, bytes);
  AscendC::LocalTensor<T> local = queue.template AllocTensor<T>();
  AscendC::DataCopyPad(local, global, AscendC::DataCopyExtParams{1, bytes, 0, 0, 0},
                       AscendC::DataCopyPadExtParams<T>{false, 0, 0, 0});
  queue.EnQue(local);
  local = queue.template DeQue<T>();
  AscendC::Cast(to, local, AscendC::RoundMode::CAST_NONE, columns);
  queue.FreeTensor(local);
}

template <typename T>
__global__ __vector__ void rms_norm(GM_ADDR x, GM_ADDR gamma, GM_ADDR y, uint64_t rows,
                                    uint32_t columns, uint32_t scratch_bytes, float epsilon) {
  AscendC::TPipe pipe;
  TilePipeline<T, T> tiles(pipe, x, y, rows * columns, columns);
  AscendC::TBuf<AscendC::TPosition::VECCALC> wide, weights, mean, scratch;
  pipe.InitBuffer(wide, columns * sizeof(float));
  pipe.InitBuffer(weights, columns * sizeof(float));
  pipe.InitBuffer(mean, sizeof(float));
  pipe.InitBuffer(scratch, scratch_bytes);
  LoadGamma<T>(pipe, weights.Get<float>(), gamma, columns);
  tiles.Run(RmsNormStep<T>{wide.Get<float>(), weights.Get<float>(), mean.Get<float>(),
                           scratch.Get<uint8_t>(), epsilon});
}
