// A plain queue-based Add, as a textbook would write it. Tiles go to the cores in runs.
#pragma once

#include "kernel_operator.h"

template <typename T>
__global__ __vector__ void plain_add(__gm__ T* x, __gm__ T* y, __gm__ T* z, uint64_t tiles,
                                     uint32_t tile) {
  using namespace AscendC;
  GlobalTensor<T> xGm, yGm, zGm;
  xGm.SetGlobalBuffer(x);
  yGm.SetGlobalBuffer(y);
  zGm.SetGlobalBuffer(z);
  TPipe pipe;
  TQue<TPosition::VECIN, 1> xQueue, yQueue;
  TQue<TPosition::VECOUT, 1> zQueue;
  pipe.InitBuffer(xQueue, 2, tile * sizeof(T));
  pipe.InitBuffer(yQueue, 2, tile * sizeof(T));
  pipe.InitBuffer(zQueue, 2, tile * sizeof(T));

  const uint64_t end = tiles * (GetBlockIdx() + 1) / GetBlockNum() * tile;
  for (uint64_t at = tiles * GetBlockIdx() / GetBlockNum() * tile; at < end; at += tile) {
    LocalTensor<T> xLocal = xQueue.AllocTensor<T>();
    LocalTensor<T> yLocal = yQueue.AllocTensor<T>();
    DataCopy(xLocal, xGm[at], tile);
    DataCopy(yLocal, yGm[at], tile);
    xQueue.EnQue(xLocal);
    yQueue.EnQue(yLocal);

    xLocal = xQueue.DeQue<T>();
    yLocal = yQueue.DeQue<T>();
    LocalTensor<T> zLocal = zQueue.AllocTensor<T>();
    Add(zLocal, xLocal, yLocal, tile);
    zQueue.EnQue(zLocal);
    xQueue.FreeTensor(xLocal);
    yQueue.FreeTensor(yLocal);

    zLocal = zQueue.DeQue<T>();
    DataCopy(zGm[at], zLocal, tile);
    zQueue.FreeTensor(zLocal);
  }
}
