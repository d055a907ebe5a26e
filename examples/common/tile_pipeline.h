// The copy-in, compute, copy-out loop that the everyday kernels share.
#pragma once

#include "kernel_operator.h"

// Cuts x and y into tiles of `tile` elements, of which the last may be shorter, and gives each core
// a run of them. step.Compute(out, in, count) makes a tile of y, and may overwrite its input.
template <typename In, typename Out, typename Step>
__aicore__ inline void RunTiles(AscendC::TPipe& pipe, GM_ADDR x, GM_ADDR y, uint64_t length,
                                uint32_t tile, Step& step) {
  AscendC::GlobalTensor<In> xGm;
  AscendC::GlobalTensor<Out> yGm;
  xGm.SetGlobalBuffer((__gm__ In*)x, length);
  yGm.SetGlobalBuffer((__gm__ Out*)y, length);
  AscendC::TQue<AscendC::TPosition::VECIN, 1> inputs;
  AscendC::TQue<AscendC::TPosition::VECOUT, 1> outputs;
  pipe.InitBuffer(inputs, 2, tile * sizeof(In));
  pipe.InitBuffer(outputs, 2, tile * sizeof(Out));

  const uint64_t tiles = (length + tile - 1) / tile;
  const uint64_t end = tiles * (AscendC::GetBlockIdx() + 1) / AscendC::GetBlockNum();
  for (uint64_t i = tiles * AscendC::GetBlockIdx() / AscendC::GetBlockNum(); i < end; ++i) {
    const uint64_t first = i * tile;
    const uint32_t count = length - first < tile ? length - first : tile;
    const uint32_t in_bytes = count * sizeof(In);
    const uint32_t out_bytes = count * sizeof(Out);

    AscendC::LocalTensor<In> in = inputs.template AllocTensor<In>();
    AscendC::DataCopyPad(in, xGm[first], AscendC::DataCopyExtParams{1, in_bytes, 0, 0, 0},
                         AscendC::DataCopyPadExtParams<In>{false, 0, 0, 0});
    inputs.EnQue(in);

    in = inputs.template DeQue<In>();
    AscendC::LocalTensor<Out> out = outputs.template AllocTensor<Out>();
    step.Compute(out, in, count);
    outputs.EnQue(out);
    inputs.FreeTensor(in);

    out = outputs.template DeQue<Out>();
    AscendC::DataCopyPad(yGm[first], out, AscendC::DataCopyExtParams{1, out_bytes, 0, 0, 0});
    outputs.FreeTensor(out);
  }
}
