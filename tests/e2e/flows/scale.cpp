// y = x * factor, and the kernel's architecture in the first word of the user's workspace.
#include "scale.h"

#include "kernel_operator.h"

extern "C" __global__ __aicore__ void scale(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, Scale tiling) {
  using namespace AscendC;
  const int32_t length{tiling.per_block};  // The device compiler lets this narrow.
  GlobalTensor<float> in;
  GlobalTensor<float> out;
  in.SetGlobalBuffer((__gm__ float*)x + GetBlockIdx() * length);
  out.SetGlobalBuffer((__gm__ float*)y + GetBlockIdx() * length);
  LocalTensor<float> local(TPosition::VECCALC, 0, length);
  DataCopy(local, in, length);
#ifndef RACE
  PipeBarrier<PIPE_ALL>();
#endif
  Muls(local, local, tiling.factor, length);
  PipeBarrier<PIPE_ALL>();
  DataCopy(out, local, length);
  if (GetBlockIdx() == 0) *(__gm__ int32_t*)workspace = __NPU_ARCH__;
}

#ifndef ASCENDC_CPU_DEBUG
extern "C" void scale_do(uint32_t blocks, void* stream, uint8_t* x, uint8_t* y, uint8_t* workspace,
                         const Scale* tiling) {
  scale<<<blocks, nullptr, stream>>>(x, y, workspace, *tiling);
}
#endif
