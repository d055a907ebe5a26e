#include "square.h"

extern "C" __global__ __aicore__ void square(GM_ADDR x, GM_ADDR y, GM_ADDR /*workspace*/,
                                             GM_ADDR tiling) {
  GET_TILING_DATA(plan, tiling);
  Square(x, y, plan.cube);
}
