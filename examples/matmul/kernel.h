// y = LeakyRelu(A x B + bias), in half. The cube cores multiply, and the vector cores finish each
// tile of the product as it arrives.
#pragma once

#include "lib/matmul_intf.h"

using namespace AscendC;

using Input = MatmulType<TPosition::GM, CubeFormat::ND, half>;
using Bias = MatmulType<TPosition::GM, CubeFormat::ND, float>;
using Sums = MatmulType<TPosition::VECIN, CubeFormat::ND, float>;

constexpr float kSlope = 0.125F;

// N must be a multiple of 16, so that every row of a tile is whole 32-byte blocks.
__global__ __mix__(1, 2) void leaky_product(GM_ADDR a, GM_ADDR b, GM_ADDR bias, GM_ADDR y,
                                            __kfc_workspace__ GM_ADDR workspace,
                                            TCubeTiling tiling) {
  TPipe pipe;
  Matmul<Input, Input, Sums, Bias> mm;
  REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), mm, &tiling);
  // From here on, only vector cores run. Each takes one share of the product.
  const int32_t core = GetBlockIdx();
  if (core >= tiling.usedCoreNum) return;
  const int32_t shares_down = DivCeil(tiling.M, tiling.singleCoreM);
  const int32_t first_row = core % shares_down * tiling.singleCoreM;
  const int32_t first_column = core / shares_down * tiling.singleCoreN;
  const int32_t rows = min(tiling.singleCoreM, tiling.M - first_row);
  const int32_t columns = min(tiling.singleCoreN, tiling.N - first_column);

  GlobalTensor<half> left, right, out;
  GlobalTensor<float> offsets;
  left.SetGlobalBuffer(reinterpret_cast<__gm__ half*>(a) + first_row * tiling.Ka);
  right.SetGlobalBuffer(reinterpret_cast<__gm__ half*>(b) + first_column);
  offsets.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(bias) + first_column);
  out.SetGlobalBuffer(reinterpret_cast<__gm__ half*>(y) + first_row * tiling.N + first_column);
  TQue<TPosition::VECIN, 1> arrived;
  TQue<TPosition::VECOUT, 1> finished;
  pipe.InitBuffer(arrived, 1, tiling.baseM * tiling.baseN * sizeof(float));
  pipe.InitBuffer(finished, 1, tiling.baseM * tiling.baseN * sizeof(half));

  mm.SetTail(rows, columns);
  mm.SetTensorA(left);
  mm.SetTensorB(right);
  mm.SetBias(offsets);
  const int32_t tiles_down = DivCeil(rows, tiling.baseM);
  for (int32_t tile = 0; mm.Iterate(); ++tile) {
    const int32_t row = tile % tiles_down * tiling.baseM;
    const int32_t column = tile / tiles_down * tiling.baseN;
    const uint16_t height = min(tiling.baseM, rows - row);
    const uint16_t width = min(tiling.baseN, columns - column);
    LocalTensor<float> sums = arrived.AllocTensor<float>();
    mm.GetTensorC(sums, 0, true);
    arrived.EnQue(sums);

    sums = arrived.DeQue<float>();
    LocalTensor<half> results = finished.AllocTensor<half>();
    LeakyRelu(sums, sums, kSlope, height * width);
    Cast(results, sums, RoundMode::CAST_RINT, height * width);
    arrived.FreeTensor(sums);
    finished.EnQue(results);

    results = finished.DeQue<half>();
    const uint16_t blocks = width / 16;
    const uint16_t gap = tiling.N / 16 - blocks;
    DataCopy(out[row * tiling.N + column], results, {height, blocks, 0, gap});
    finished.FreeTensor(results);
  }
  mm.End();
}
