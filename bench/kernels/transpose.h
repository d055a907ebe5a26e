// Transposes a half matrix whose sides are multiples of 128, one square at a time.
#pragma once

#include "kernel_operator.h"

__global__ __vector__ void transpose(GM_ADDR x, GM_ADDR y, uint32_t rows, uint32_t columns) {
  using namespace AscendC;
  constexpr uint16_t kSquare = 128;
  constexpr uint16_t kBand = 16;  // The rows that TransDataTo5HD takes, and the halves in a block.
  constexpr uint16_t kBlocks = kSquare / kBand;
  GlobalTensor<half> input, output;
  input.SetGlobalBuffer((__gm__ half*)x);
  output.SetGlobalBuffer((__gm__ half*)y);
  TPipe pipe;
  TQue<TPosition::VECIN, 1> inputs;
  TQue<TPosition::VECOUT, 1> outputs;
  pipe.InitBuffer(inputs, 2, kSquare * kSquare * sizeof(half));
  pipe.InitBuffer(outputs, 2, kSquare * kSquare * sizeof(half));
  const auto gap = [](uint32_t length) { return static_cast<uint16_t>(length / kBand - kBlocks); };

  const uint64_t across = columns / kSquare;
  const uint64_t squares = rows / kSquare * across;
  const uint64_t end = squares * (GetBlockIdx() + 1) / GetBlockNum();
  for (uint64_t square = squares * GetBlockIdx() / GetBlockNum(); square < end; ++square) {
    const uint64_t row = square / across * kSquare;
    const uint64_t column = square % across * kSquare;
    LocalTensor<half> in = inputs.AllocTensor<half>();
    DataCopy(in, input[row * columns + column], {kSquare, kBlocks, gap(columns), 0});
    inputs.EnQue(in);

    in = inputs.DeQue<half>();
    LocalTensor<half> out = outputs.AllocTensor<half>();
    for (uint32_t band = 0; band < kSquare; band += kBand) {
      LocalTensor<half> to[kBand], from[kBand];
      for (uint32_t i = 0; i < kBand; ++i) {
        to[i] = out[i * kSquare + band];
        from[i] = in[(band + i) * kSquare];
      }
      TransDataTo5HD(to, from, TransDataTo5HDParams{false, false, kBlocks, kSquare, 1});
    }
    outputs.EnQue(out);
    inputs.FreeTensor(in);

    out = outputs.DeQue<half>();
    DataCopy(output[column * rows + row], out, {kSquare, kBlocks, 0, gap(rows)});
    outputs.FreeTensor(out);
  }
}
