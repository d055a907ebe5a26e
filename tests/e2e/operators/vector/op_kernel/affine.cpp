#include "kernel_operator.h"

using namespace AscendC;

static_assert(FORMAT_X == FORMAT_ND);
#if ORIG_DTYPE_X == DT_FLOAT16
static_assert(sizeof(DTYPE_Y) == 2);
#else
static_assert(sizeof(DTYPE_Y) == 4);
#endif

// No template, so each type's copy of this class has the same name and different code.
class Tile {
 public:
  __attribute__((noinline)) __aicore__ Tile(TPipe& pipe, GM_ADDR source, uint32_t count) {
    GlobalTensor<DTYPE_X> global;
    global.SetGlobalBuffer(reinterpret_cast<__gm__ DTYPE_X*>(source) + GetBlockIdx() * count);
    pipe.InitBuffer(buffer_, count * sizeof(DTYPE_X));
    data = buffer_.Get<DTYPE_X>();
    DataCopy(data, global, count);  // loads a tile
    PipeBarrier<PIPE_ALL>();
  }

  LocalTensor<DTYPE_X> data;

 private:
  TBuf<> buffer_;
};

extern "C" __global__ __aicore__ void affine(GM_ADDR x, GM_ADDR bias, GM_ADDR y, GM_ADDR workspace,
                                             GM_ADDR tiling) {
  GET_TILING_DATA(plan, tiling);
  GET_TILING_DATA_PTR_WITH_STRUCT(AffineTiling, stored, tiling);
  COPY_TILING_WITH_STRUCT(Split, &stored->split, split);
  COPY_TILING_WITH_ARRAY(int64_t, 3, &stored->shifts, shifts);
  const uint32_t count = split->tile;
  TPipe pipe;
  Tile tile(pipe, x, count);
  Muls(tile.data, tile.data, static_cast<DTYPE_X>(plan.scale), count);
  if (TILING_KEY_IS(1)) {
    ascendc_assert(bias == nullptr, "an absent input is null");
  } else if (TILING_KEY_IS(2)) {
    Add(tile.data, tile.data, Tile(pipe, bias, count).data, count);
  }
  for (uint32_t i = 0; i < plan.shiftCount; ++i) {
    Adds(tile.data, tile.data, static_cast<DTYPE_X>(static_cast<float>((*shifts)[i])), count);
  }
  if (plan.negate) Muls(tile.data, tile.data, static_cast<DTYPE_X>(-1.0F), count);
  PipeBarrier<PIPE_ALL>();
  GlobalTensor<DTYPE_Y> result;
  result.SetGlobalBuffer(reinterpret_cast<__gm__ DTYPE_Y*>(y) + GetBlockIdx() * count);
  DataCopy(result, tile.data, count);
}
