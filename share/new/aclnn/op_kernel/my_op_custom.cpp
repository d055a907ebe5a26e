// The blocks take the tensor's tiles in turn.
#include "kernel_operator.h"
#include "my_op_custom_tiling.h"

extern "C" __global__ __aicore__ void my_op_custom(GM_ADDR x, GM_ADDR y, GM_ADDR /*workspace*/,
                                                   GM_ADDR tiling) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  REGISTER_TILING_DEFAULT(MyOpCustomTilingData);
  GET_TILING_DATA_WITH_STRUCT(MyOpCustomTilingData, plan, tiling);

  AscendC::GlobalTensor<float> source, destination;
  source.SetGlobalBuffer((__gm__ float*)x, plan.length);
  destination.SetGlobalBuffer((__gm__ float*)y, plan.length);
  AscendC::TPipe pipe;
  AscendC::TQue<AscendC::TPosition::VECIN, 1> inputs;
  AscendC::TQue<AscendC::TPosition::VECOUT, 1> outputs;
  pipe.InitBuffer(inputs, 2, plan.tile_length * sizeof(float));
  pipe.InitBuffer(outputs, 2, plan.tile_length * sizeof(float));

  const uint64_t step = AscendC::GetBlockNum() * plan.tile_length;
  for (uint64_t at = AscendC::GetBlockIdx() * plan.tile_length; at < plan.length; at += step) {
    const uint32_t count =
        plan.length - at < plan.tile_length ? plan.length - at : plan.tile_length;
    const AscendC::DataCopyExtParams bytes{1, static_cast<uint32_t>(count * sizeof(float)), 0, 0,
                                           0};
    AscendC::LocalTensor<float> input = inputs.AllocTensor<float>();
    AscendC::DataCopyPad(input, source[at], bytes, {false, 0, 0, 0});
    inputs.EnQue(input);

    input = inputs.DeQue<float>();
    AscendC::LocalTensor<float> output = outputs.AllocTensor<float>();
    // The operator's arithmetic. Keep `Reference` in caller/main.cpp in step with it.
    AscendC::Muls(output, input, plan.scale, count);
    outputs.EnQue(output);
    inputs.FreeTensor(input);

    output = outputs.DeQue<float>();
    AscendC::DataCopyPad(destination[at], output, bytes);
    outputs.FreeTensor(output);
  }
}
