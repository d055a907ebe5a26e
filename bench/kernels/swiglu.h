// SwiGLU in half, computed in float. A row of x is `columns` gates followed by as many values, and
// the row of y is gate * sigmoid(gate) * value.
#pragma once

#include "kernel_operator.h"

__global__ __vector__ void swiglu(GM_ADDR x, GM_ADDR y, uint64_t rows, uint32_t columns) {
  using namespace AscendC;
  GlobalTensor<half> input, output;
  input.SetGlobalBuffer((__gm__ half*)x);
  output.SetGlobalBuffer((__gm__ half*)y);
  TPipe pipe;
  TQue<TPosition::VECIN, 1> inputs;
  TQue<TPosition::VECOUT, 1> outputs;
  TBuf<TPosition::VECCALC> work;
  pipe.InitBuffer(inputs, 2, 2 * columns * sizeof(half));
  pipe.InitBuffer(outputs, 2, columns * sizeof(half));
  pipe.InitBuffer(work, 2 * columns * sizeof(float));
  const LocalTensor<float> gate = work.Get<float>();
  const LocalTensor<float> other = gate[columns];

  const uint64_t end = rows * (GetBlockIdx() + 1) / GetBlockNum();
  for (uint64_t row = rows * GetBlockIdx() / GetBlockNum(); row < end; ++row) {
    LocalTensor<half> in = inputs.AllocTensor<half>();
    DataCopy(in, input[row * 2 * columns], 2 * columns);
    inputs.EnQue(in);

    in = inputs.DeQue<half>();
    LocalTensor<half> out = outputs.AllocTensor<half>();
    Cast(gate, in, RoundMode::CAST_NONE, columns);
    Muls(other, gate, -1.0F, columns);
    Exp(other, other, columns);
    Adds(other, other, 1.0F, columns);
    Div(gate, gate, other, columns);
    Cast(other, in[columns], RoundMode::CAST_NONE, columns);
    Mul(gate, gate, other, columns);
    Cast(out, gate, RoundMode::CAST_RINT, columns);
    outputs.EnQue(out);
    inputs.FreeTensor(in);

    out = outputs.DeQue<half>();
    DataCopy(output[row * columns], out, columns);
    outputs.FreeTensor(out);
  }
}
