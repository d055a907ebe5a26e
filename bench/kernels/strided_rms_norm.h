// RMS norm as production kernels write it: many short rows at a time, with a repeat for each row.
#pragma once

#include "../../examples/layer_norm/kernel.h"

struct StridedRmsNormStep {
  static constexpr uint32_t kRows = 16;
  static constexpr uint32_t kColumns = 512;
  static constexpr uint32_t kLanes = 64;  // Of a repeat.
  static constexpr uint8_t kRowBlocks = kColumns / 8;

  __aicore__ inline void Compute(const AscendC::LocalTensor<float>& y,
                                 const AscendC::LocalTensor<float>& x, uint32_t count) const {
    using namespace AscendC;
    Mul(y, x, x, count);
    PipeBarrier<PIPE_V>();
    for (uint32_t at = kLanes; at < kColumns; at += kLanes) {
      Add(y, y[at], y, kLanes, kRows, {1, 1, 1, kRowBlocks, kRowBlocks, kRowBlocks});
      PipeBarrier<PIPE_V>();
    }
    WholeReduceSum(sums, y, kLanes, kRows, 1, 1, kRowBlocks);
    PipeBarrier<PIPE_V>();
    Muls(sums, sums, 1.0F / kColumns, kRows);
    PipeBarrier<PIPE_V>();
    Adds(sums, sums, epsilon, kRows);
    PipeBarrier<PIPE_V>();
    Sqrt(sums, sums, kRows);
    Duplicate(scales, 1.0F, kRows);
    PipeBarrier<PIPE_V>();
    Div(sums, scales, sums, kRows);
    PipeBarrier<PIPE_V>();
    Brcb(scales, sums, kRows / 8, {1, 8});
    PipeBarrier<PIPE_V>();
    for (uint32_t at = 0; at < kColumns; at += kLanes)
      Mul(y[at], x[at], scales, kLanes, kRows, {1, 1, 0, kRowBlocks, kRowBlocks, 1});
    PipeBarrier<PIPE_V>();
    for (uint32_t at = 0; at < kColumns; at += kLanes)
      Mul(y[at], y[at], gamma[at], kLanes, kRows, {1, 1, 1, kRowBlocks, kRowBlocks, 0});
  }

  AscendC::LocalTensor<float> gamma, sums, scales;
  float epsilon;
};

// `rows` is a multiple of 16.
__global__ __vector__ void strided_rms_norm(GM_ADDR x, GM_ADDR gamma, GM_ADDR y, uint64_t rows,
                                            float epsilon) {
  using Step = StridedRmsNormStep;
  AscendC::TPipe pipe;
  TilePipeline<float, float> tiles(pipe, x, y, rows * Step::kColumns, Step::kRows * Step::kColumns);
  ParameterQueue gammas;
  AscendC::TBuf<AscendC::TPosition::VECCALC> sums, scales;
  pipe.InitBuffer(sums, Step::kRows * sizeof(float));
  pipe.InitBuffer(scales, Step::kRows * 32);
  Step step{LoadParameter(pipe, gammas, gamma, Step::kColumns), sums.Get<float>(),
            scales.Get<float>(), epsilon};
  tiles.Run(step);
  gammas.FreeTensor(step.gamma);
}
