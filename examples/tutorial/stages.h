// The three stages of Add. Step 3 explains them, and the later steps build on them.
#pragma once

#include "kernel_operator.h"

using namespace AscendC;

class AddStages {
 public:
  __aicore__ inline AddStages(GM_ADDR x, GM_ADDR y, GM_ADDR z, uint32_t tile_length,
                              uint8_t buffers = 1) {
    x_global.SetGlobalBuffer((__gm__ float*)x);
    y_global.SetGlobalBuffer((__gm__ float*)y);
    z_global.SetGlobalBuffer((__gm__ float*)z);
    pipe.InitBuffer(x_queue, buffers, tile_length * sizeof(float));
    pipe.InitBuffer(y_queue, buffers, tile_length * sizeof(float));
    pipe.InitBuffer(z_queue, buffers, tile_length * sizeof(float));
  }

  __aicore__ inline void CopyIn(uint64_t offset, uint32_t count) {
    LocalTensor<float> x = x_queue.AllocTensor<float>();
    DataCopy(x, x_global[offset], count);
    x_queue.EnQue(x);
    LocalTensor<float> y = y_queue.AllocTensor<float>();
    DataCopy(y, y_global[offset], count);
    y_queue.EnQue(y);
  }

  __aicore__ inline void Compute(uint32_t count) {
    LocalTensor<float> x = x_queue.DeQue<float>();
    LocalTensor<float> y = y_queue.DeQue<float>();
    LocalTensor<float> z = z_queue.AllocTensor<float>();
    Add(z, x, y, count);
    x_queue.FreeTensor(x);
    y_queue.FreeTensor(y);
    z_queue.EnQue(z);
  }

  __aicore__ inline void CopyOut(uint64_t offset, uint32_t count) {
    LocalTensor<float> z = z_queue.DeQue<float>();
    DataCopy(z_global[offset], z, count);
    z_queue.FreeTensor(z);
  }

 protected:
  TPipe pipe;
  TQue<TPosition::VECIN, 1> x_queue, y_queue;
  TQue<TPosition::VECOUT, 1> z_queue;
  GlobalTensor<float> x_global, y_global, z_global;
};
