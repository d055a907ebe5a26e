// Of every STEP-th element, keeps those above the limit, and zeroes them in the input.
#include "keep_above_key.h"
#include "kernel_operator.h"

template <typename T, int STEP>
__global__ __aicore__ void keep_above(GM_ADDR x, GM_ADDR limit, GM_ADDR step, GM_ADDR x_ref,
                                      GM_ADDR kept, GM_ADDR shape, GM_ADDR workspace,
                                      GM_ADDR tiling) {
  GET_TILING_DATA_MEMBER(KeepAboveTiling, count, count, tiling);
  // The type takes the low 8 bits, and STEP its place among 1, 2, 3 and 8.
  static_assert(TILING_KEY_VAR == C_DT_INT32 + 256 * (STEP - 1));
  const auto tensor = [](GM_ADDR address, auto element) {
    AscendC::GlobalTensor<decltype(element)> global;
    global.SetGlobalBuffer(reinterpret_cast<__gm__ decltype(element)*>(address));
    return global;
  };
  uint64_t found = 0;
  for (int64_t i = 0; i < count; i += STEP) {
    const T value = tensor(x, T()).GetValue(i);
    if (value <= tensor(limit, T()).GetValue(0)) continue;
    tensor(kept, T()).SetValue(found++, value);
    tensor(x_ref, T()).SetValue(i, 0);
  }
  tensor(shape, found).SetValue(0, 1);
  tensor(shape, found).SetValue(1, found);
}
