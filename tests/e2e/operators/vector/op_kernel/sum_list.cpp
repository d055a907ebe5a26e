// Each block puts one tensor of the list in the workspace, and block 0 adds them up.
#include "kernel_operator_list_tensor_intf.h"
#include "sum_list_tiling.h"

using namespace AscendC;

extern "C" __global__ __aicore__ void sum_list(GM_ADDR list, GM_ADDR sum, GM_ADDR workspace,
                                               GM_ADDR tiling) {
  KERNEL_TASK_TYPE(0, KERNEL_TYPE_MIX_AIC_1_1);
  REGISTER_TILING_DEFAULT(SumListTiling);
  GET_TILING_DATA(plan, tiling);
  static_assert(ROUNDS == 1, "op_kernel/CMakeLists.txt defines this");
  // No vector core starts unless its cube core has run.
  if ASCEND_IS_AIC {
    return CrossCoreSetFlag<2, PIPE_FIX>(0);
  }
  CrossCoreWaitFlag(0);
  TPipe pipe;
  TBuf<> buffer;
  pipe.InitBuffer(buffer, 2 * plan.count * sizeof(float));
  const LocalTensor<float> total = buffer.Get<float>();
  const LocalTensor<float> part = total[plan.count];
  GlobalTensor<float> mine, shared, result;
  mine.SetGlobalBuffer(ListTensorDesc(list).GetDataPtr<float>(GetBlockIdx()));
  shared.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(workspace));
  result.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(sum));

  DataCopy(total, mine, plan.count);
  PipeBarrier<PIPE_ALL>();
  DataCopy(shared[GetBlockIdx() * plan.count], total, plan.count);
  SyncAll();
  if (GetBlockIdx() != 0) return;
  for (int64_t block = 1; block < GetBlockNum(); ++block) {
    DataCopy(part, shared[block * plan.count], plan.count);
    PipeBarrier<PIPE_ALL>();
    Add(total, total, part, plan.count);
    PipeBarrier<PIPE_ALL>();
  }
  Muls(total, total, plan.scale, plan.count);
  PipeBarrier<PIPE_ALL>();
  DataCopy(result, total, plan.count);
}

// Projects keep a wrapper like this from their direct-launch days. The vendor's build ignores it,
// so it need not compile.
void LaunchSumList(uint32_t blocks, void* stream, uint8_t* list, uint8_t* sum, uint8_t* workspace,
                   uint8_t* tiling) {
  sum_list<<<blocks, nullptr, stream>>>(list, sum, workspace, tiling);
  aclrtSynchronizeStream(stream);
}
