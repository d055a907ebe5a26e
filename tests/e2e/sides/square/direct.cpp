#include "op_kernel/square.h"

extern "C" __global__ __aicore__ void direct(GM_ADDR x, GM_ADDR y, GM_ADDR workspace,
                                             TCubeTiling tiling) {
  AscendC::SetSysWorkspace(workspace);
  Square(x, y, tiling);
}
