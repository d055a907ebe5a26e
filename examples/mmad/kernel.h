// C = A x B from the cube's basic calls. A is m x k and B is k x n, both half and row-major, and C
// is float. Each core takes tiles of C in turn, and sums each over K in steps:
//
//   GM --DataCopy--> L1 --LoadData--> L0A and L0B --Mmad--> L0C --Fixpipe--> GM
#pragma once

#include "kernel_operator.h"

using namespace AscendC;

class TiledProduct {
 public:
  static constexpr uint32_t kTile = 128;  // The side of a tile of C, and the step along K.

  __aicore__ TiledProduct(GM_ADDR a, GM_ADDR b, GM_ADDR c, uint32_t n, uint32_t k) : n_(n), k_(k) {
    a_.SetGlobalBuffer(reinterpret_cast<__gm__ half*>(a));
    b_.SetGlobalBuffer(reinterpret_cast<__gm__ half*>(b));
    c_.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(c));
    pipe_.InitBuffer(l1_, 4, kTile * kTile * sizeof(half));
    pipe_.InitBuffer(l0a_, 2, kTile * kTile * sizeof(half));
    pipe_.InitBuffer(l0b_, 2, kTile * kTile * sizeof(half));
    pipe_.InitBuffer(l0c_, 2, kTile * kTile * sizeof(float));
  }

  // The tile of C that starts at `row` and `column`.
  __aicore__ void Compute(uint32_t row, uint32_t rows, uint32_t column, uint32_t columns) {
    LocalTensor<float> sums = l0c_.AllocTensor<float>();
    for (uint32_t done = 0; done < k_; done += kTile) {
      const uint32_t depth = min(kTile, k_ - done);
      LocalTensor<half> a = Load(l0a_, a_[row * k_ + done], rows, depth, k_, false);
      LocalTensor<half> b = Load(l0b_, b_[done * n_ + column], depth, columns, n_, true);
      MmadParams params;
      params.m = max(rows, 2U);  // With m = 1, Mmad would expect A in another layout.
      params.n = columns;
      params.k = depth;
      params.cmatrixInitVal = done == 0;  // Later steps add to the sums.
      Mmad(sums, a, b, params);
      PipeBarrier<PIPE_M>();  // The hardware does not order small products.
      l0a_.FreeTensor(a);
      l0b_.FreeTensor(b);
    }
    l0c_.EnQue(sums);
    sums = l0c_.DeQue<float>();
    FixpipeParamsV220 params;
    params.nSize = columns;
    params.mSize = rows;
    params.srcStride = Fractals(rows) * 16;
    params.dstStride = n_;
    Fixpipe(c_[row * n_ + column], sums, params);
    l0c_.FreeTensor(sums);
  }

 private:
  // The cube works on fractals, which for half are squares of 16 x 16.
  __aicore__ static uint32_t Fractals(uint32_t elements) { return (elements + 15) / 16; }

  template <typename Queue>
  __aicore__ LocalTensor<half> Load(Queue& l0, const GlobalTensor<half>& matrix, uint32_t rows,
                                    uint32_t columns, uint32_t pitch, bool transpose) {
    // In L1, strips of 16 columns follow each other.
    LocalTensor<half> strips = l1_.AllocTensor<half>();
    Nd2NzParams copy;
    copy.ndNum = 1;
    copy.nValue = rows;
    copy.dValue = columns;
    copy.srcDValue = pitch;
    copy.dstNzC0Stride = Fractals(rows) * 16;
    copy.dstNzNStride = 1;
    DataCopy(strips, matrix, copy);
    l1_.EnQue(strips);
    strips = l1_.DeQue<half>();

    // In L0, rows of fractals do. B's fractals are transposed, to make their K values adjacent.
    LocalTensor<half> fractals = l0.template AllocTensor<half>();
    LoadData2DParams load;
    load.repeatTimes = Fractals(columns);
    load.srcStride = Fractals(rows);
    load.ifTranspose = transpose;
    for (uint32_t i = 0; i < Fractals(rows); ++i)
      LoadData(fractals[i * Fractals(columns) * 256], strips[i * 256], load);
    l1_.FreeTensor(strips);
    l0.EnQue(fractals);
    return l0.template DeQue<half>();
  }

  TPipe pipe_;
  TQue<TPosition::A1, 1> l1_;
  TQue<TPosition::A2, 1> l0a_;
  TQue<TPosition::B2, 1> l0b_;
  TQue<TPosition::CO1, 1> l0c_;
  GlobalTensor<half> a_;
  GlobalTensor<half> b_;
  GlobalTensor<float> c_;
  uint32_t n_;
  uint32_t k_;
};

// n and k are at most 65535, which is the most that a copy's stride holds.
__global__ __cube__ void product(GM_ADDR a, GM_ADDR b, GM_ADDR c, uint32_t m, uint32_t n,
                                 uint32_t k) {
  constexpr uint32_t kTile = TiledProduct::kTile;
  TiledProduct tiles(a, b, c, n, k);
  const uint32_t across = DivCeil(n, kTile);
  for (uint32_t tile = GetBlockIdx(); tile < DivCeil(m, kTile) * across; tile += GetBlockNum()) {
    const uint32_t row = tile / across * kTile;
    const uint32_t column = tile % across * kTile;
    tiles.Compute(row, min(kTile, m - row), column, min(kTile, n - column));
  }
}
