// Cube kernels from the basic calls: the l1copy, unit and mmad families.
#pragma once

#include "common.h"

__aicore__ inline void CopyToL1(uint32_t address, const GlobalTensor<half>& matrix, uint32_t rows,
                                uint32_t columns, uint32_t pitch) {
  Nd2NzParams copy;
  copy.ndNum = 1;
  copy.nValue = rows;
  copy.dValue = columns;
  copy.srcDValue = pitch;
  copy.dstNzC0Stride = rows;
  copy.dstNzNStride = 1;
  DataCopy(LocalTensor<half>(TPosition::A1, address, rows * DivCeil(columns, 16) * 16), matrix,
           copy);
}

__global__ __cube__ void read_into_l1(GM_ADDR gm, ReadShape shape) {
  const GlobalTensor<half> matrix = Global<half>(gm, shape.order != ReadOrder::kOwnBand);
  ForEachTile(shape, [&](uint32_t offset, uint32_t width) {
    CopyToL1(0, matrix[offset], shape.tile_rows, width, shape.columns);
  });
}

// A base tile, and the steps along K that one load into L1 brings.
constexpr uint32_t kBaseM = 128, kBaseN = 256, kBaseK = 64, kStepsOfA = 8, kStepsOfB = 4;

__aicore__ inline LocalTensor<half> InL0(TPosition position, uint32_t half_index) {
  return {position, half_index * 32768, 16384};
}

__aicore__ inline void Multiply(uint32_t side, uint32_t columns, bool first, bool last) {
  MmadParams params;
  params.m = kBaseM;
  params.n = columns;
  params.k = kBaseK;
  params.cmatrixInitVal = first;
  params.unitFlag = last ? 3 : 2;
  Mmad(LocalTensor<float>(TPosition::CO1, 0, kBaseM * kBaseN), InL0(TPosition::A2, side),
       InL0(TPosition::B2, side), params);
}

template <typename T>
__aicore__ inline void StoreSums(const GlobalTensor<T>& to, uint32_t columns, uint32_t pitch) {
  FixpipeParamsV220 params;
  params.nSize = columns;
  params.mSize = params.srcStride = kBaseM;
  params.dstStride = pitch;
  params.quantPre = sizeof(T) == sizeof(half) ? F322F16 : NoQuant;
  params.unitFlag = 3;
  Fixpipe(to, LocalTensor<float>(TPosition::CO1, 0, kBaseM * kBaseN), params);
}

// Nothing feeds these products, so that only the cube's own time shows.
__global__ __cube__ void multiply_in_place(GM_ADDR c, uint32_t columns) {
  for (uint32_t step = 0; step < 8; ++step) Multiply(0, columns, step == 0, step == 7);
  StoreSums(Global<float>(c), columns, columns);
}

// The two halves of L1 that hold one factor. Both factors are stored with K along their rows.
template <uint32_t kRows, uint32_t kSteps, uint32_t kIndex>
class Prefetcher {
 public:
  __aicore__ explicit Prefetcher(uint32_t k) : k_(k) {
    for (uint32_t side = 0; side < 2; ++side) SetFlag<HardEvent::MTE1_MTE2>(2 * kIndex + side);
  }
  __aicore__ ~Prefetcher() {
    for (uint32_t side = 0; side < 2; ++side) WaitFlag<HardEvent::MTE1_MTE2>(2 * kIndex + side);
  }

  // Loads the block that holds this step along K, if there is one.
  __aicore__ void Load(const GlobalTensor<half>& rows, uint32_t step) const {
    if (step * kBaseK >= k_) return;
    WaitFlag<HardEvent::MTE1_MTE2>(FlagOf(step));
    CopyToL1(FlagOf(step) * kBlockBytes, rows[step * kBaseK], kRows, kSteps * kBaseK, k_);
    SetFlag<HardEvent::MTE2_MTE1>(FlagOf(step));
  }
  __aicore__ LocalTensor<half> Take(uint32_t step) const {
    if (step % kSteps == 0) WaitFlag<HardEvent::MTE2_MTE1>(FlagOf(step));
    return {TPosition::A1, FlagOf(step) * kBlockBytes + step % kSteps * kTileBytes, kRows * kBaseK};
  }
  __aicore__ void Release(uint32_t step) const {
    if ((step + 1) % kSteps == 0) SetFlag<HardEvent::MTE1_MTE2>(FlagOf(step));
  }
  // Fills the second half at the start, and later each half as soon as it has been read.
  __aicore__ void Refill(const GlobalTensor<half>& rows, uint32_t step) const {
    if (step == 0) Load(rows, kSteps);
    if ((step + 1) % kSteps == 0) Load(rows, step + 1 + kSteps);
  }

 private:
  static constexpr uint32_t kTileBytes = kRows * kBaseK * sizeof(half);
  static constexpr uint32_t kBlockBytes = kSteps * kTileBytes;

  __aicore__ static uint32_t FlagOf(uint32_t step) { return 2 * kIndex + step / kSteps % 2; }

  uint32_t k_;
};

class TileMultiplier {
 public:
  __aicore__ explicit TileMultiplier(uint32_t k) : a_(k), b_(k), steps_(k / kBaseK) {
    for (uint32_t side = 0; side < 2; ++side) SetFlag<HardEvent::M_MTE1>(side);
  }
  __aicore__ ~TileMultiplier() {
    for (uint32_t side = 0; side < 2; ++side) WaitFlag<HardEvent::M_MTE1>(side);
  }

  __aicore__ void Run(const GlobalTensor<half>& a, const GlobalTensor<half>& b) const {
    a_.Load(a, 0);
    b_.Load(b, 0);
    for (uint32_t step = 0; step < steps_; ++step) {
      const uint32_t side = step % 2;
      WaitFlag<HardEvent::M_MTE1>(side);
      FillL0(side, a_.Take(step), b_.Take(step));
      a_.Release(step);
      b_.Release(step);
      SetFlag<HardEvent::MTE1_M>(side);
      WaitFlag<HardEvent::MTE1_M>(side);
      Multiply(side, kBaseN, step == 0, step + 1 == steps_);
      SetFlag<HardEvent::M_MTE1>(side);
      b_.Refill(b, step);
      a_.Refill(a, step);
    }
  }

 private:
  __aicore__ static void FillL0(uint32_t side, const LocalTensor<half>& a,
                                const LocalTensor<half>& b) {
    LoadData3DParamsV2<half> image;
    image.l1H = 1;
    image.l1W = image.mExtension = kBaseM;
    image.channelSize = image.kExtension = kBaseK;
    LoadData(InL0(TPosition::A2, side), a, image);
    LoadData2DParams strip;
    strip.repeatTimes = kBaseN / 16;
    strip.srcStride = 1;
    for (uint32_t at = 0; at < kBaseN * kBaseK; at += kBaseN * 16)
      LoadData(InL0(TPosition::B2, side)[at], b[at], strip);
  }

  Prefetcher<kBaseM, kStepsOfA, 0> a_;
  Prefetcher<kBaseN, kStepsOfB, 1> b_;
  uint32_t steps_;
};

template <typename Visit>
__aicore__ inline void ForEachBaseTile(const Shares& shares, uint32_t block, Visit visit) {
  ForEachShare(shares, block, [&](uint32_t top, uint32_t left, uint32_t columns) {
    for (uint32_t column = left; column < left + columns; column += kBaseN) {
      for (uint32_t row = top; row < top + shares.rows; row += kBaseM) visit(row, column);
    }
  });
}

__global__ __cube__ void multiply_by_hand(GM_ADDR a, GM_ADDR b, GM_ADDR c, Shares shares) {
  const TileMultiplier multiplier(shares.k);
  ForEachBaseTile(shares, GetBlockIdx(), [&](uint32_t row, uint32_t column) {
    multiplier.Run(Global<half>(a)[row * shares.k], Global<half>(b)[column * shares.k]);
    StoreSums(Global<half>(c)[row * shares.n + column], kBaseN, shares.n);
  });
}

// x / (1 + exp(-1.596 (x + 0.0447 x^3))) on half of a base tile, in place in GM.
__aicore__ inline void ApplyGelu(const GlobalTensor<float>& rows, uint32_t pitch) {
  constexpr uint32_t kCount = kBaseM / 2 * kBaseN, kRowBytes = kBaseN * sizeof(float);
  const LocalTensor<float> x = Local<float>(0, kCount);
  const LocalTensor<float> y = Local<float>(kCount * sizeof(float), kCount);
  const uint32_t gap = pitch * sizeof(float) - kRowBytes;
  DataCopyPad(x, rows, DataCopyExtParams(kBaseM / 2, kRowBytes, gap, 0, 0), {});
  SetFlag<HardEvent::MTE2_V>(0);
  WaitFlag<HardEvent::MTE2_V>(0);
  Mul(y, x, x, kCount);
  PipeBarrier<PIPE_V>();
  Mul(y, y, x, kCount);
  PipeBarrier<PIPE_V>();
  Muls(y, y, 0.0447F, kCount);
  PipeBarrier<PIPE_V>();
  Add(y, y, x, kCount);
  PipeBarrier<PIPE_V>();
  Muls(y, y, -1.596F, kCount);
  PipeBarrier<PIPE_V>();
  Exp(y, y, kCount);
  PipeBarrier<PIPE_V>();
  Adds(y, y, 1.0F, kCount);
  PipeBarrier<PIPE_V>();
  Div(y, x, y, kCount);
  SetFlag<HardEvent::V_MTE3>(0);
  WaitFlag<HardEvent::V_MTE3>(0);
  DataCopyPad(rows, y, DataCopyExtParams(kBaseM / 2, kRowBytes, 0, gap, 0));
}

__global__ __mix__(1, 2) void multiply_and_gelu(GM_ADDR a, GM_ADDR b, GM_ADDR c, Shares shares) {
  constexpr uint16_t kTileIsStored = 8;
  if ASCEND_IS_AIC {
    const TileMultiplier multiplier(shares.k);
    ForEachBaseTile(shares, GetBlockIdx(), [&](uint32_t row, uint32_t column) {
      multiplier.Run(Global<half>(a)[row * shares.k], Global<half>(b)[column * shares.k]);
      StoreSums(Global<float>(c)[row * shares.n + column], kBaseN, shares.n);
      CrossCoreSetFlag<2, PIPE_FIX>(kTileIsStored);
    });
  } else {
    ForEachBaseTile(shares, GetBlockIdx() / 2, [&](uint32_t row, uint32_t column) {
      CrossCoreWaitFlag(kTileIsStored);
      ApplyGelu(Global<float>(c)[(row + GetSubBlockIdx() * kBaseM / 2) * shares.n + column],
                shares.n);
    });
  }
}
