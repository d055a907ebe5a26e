// The copy-in, compute, copy-out loop that the everyday kernels share.
#pragma once

#include "kernel_operator.h"

// Cuts x and y into tiles of `tile` elements, of which the last may be shorter, and gives each core
// a run of them.
template <typename In, typename Out>
class TilePipeline {
 public:
  __aicore__ inline TilePipeline(AscendC::TPipe& pipe, GM_ADDR x, GM_ADDR y, uint64_t length,
                                 uint32_t tile)
      : length_(length), tile_(tile) {
    x_.SetGlobalBuffer((__gm__ In*)x, length);
    y_.SetGlobalBuffer((__gm__ Out*)y, length);
    pipe.InitBuffer(inputs_, 2, tile * sizeof(In));
    pipe.InitBuffer(outputs_, 2, tile * sizeof(Out));
  }

  // step.Compute(out, in, count) makes a tile of y, and may overwrite its input.
  template <typename Step>
  __aicore__ inline void Run(const Step& step) {
    const uint64_t tiles = (length_ + tile_ - 1) / tile_;
    const uint64_t begin = tiles * AscendC::GetBlockIdx() / AscendC::GetBlockNum() * tile_;
    const uint64_t end = tiles * (AscendC::GetBlockIdx() + 1) / AscendC::GetBlockNum() * tile_;
    for (uint64_t first = begin; first < end; first += tile_) {
      const uint32_t count = length_ - first < tile_ ? length_ - first : tile_;
      CopyIn(first, count * sizeof(In));
      AscendC::LocalTensor<In> in = inputs_.template DeQue<In>();
      const AscendC::LocalTensor<Out> out = outputs_.template AllocTensor<Out>();
      step.Compute(out, in, count);
      outputs_.EnQue(out);
      inputs_.FreeTensor(in);
      CopyOut(first, count * sizeof(Out));
    }
  }

 private:
  __aicore__ inline void CopyIn(uint64_t first, uint32_t bytes) {
    const AscendC::LocalTensor<In> in = inputs_.template AllocTensor<In>();
    AscendC::DataCopyPad(in, x_[first], AscendC::DataCopyExtParams{1, bytes, 0, 0, 0},
                         AscendC::DataCopyPadExtParams<In>{false, 0, 0, 0});
    inputs_.EnQue(in);
  }

  __aicore__ inline void CopyOut(uint64_t first, uint32_t bytes) {
    AscendC::LocalTensor<Out> out = outputs_.template DeQue<Out>();
    AscendC::DataCopyPad(y_[first], out, AscendC::DataCopyExtParams{1, bytes, 0, 0, 0});
    outputs_.FreeTensor(out);
  }

  uint64_t length_;
  uint32_t tile_;
  AscendC::GlobalTensor<In> x_;
  AscendC::GlobalTensor<Out> y_;
  AscendC::TQue<AscendC::TPosition::VECIN, 1> inputs_;
  AscendC::TQue<AscendC::TPosition::VECOUT, 1> outputs_;
};
