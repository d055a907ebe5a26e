#pragma once

#include "kernel_operator.h"

using namespace AscendC;

template <typename T>
__aicore__ inline GlobalTensor<T> Global(GM_ADDR address, bool bypass_l2 = false) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(address));
  if (bypass_l2) tensor.SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE);
  return tensor;
}

template <typename T>
__aicore__ inline LocalTensor<T> Local(uint32_t address, uint32_t elements) {
  return {TPosition::VECCALC, address, elements};
}

template <typename T>
__aicore__ inline LocalTensor<T> Spare(TPipe& pipe, uint32_t elements) {
  TBuf<TPosition::VECCALC> buffer;
  pipe.InitBuffer(buffer, elements * sizeof(T));
  return buffer.Get<T>();
}

__aicore__ inline uint32_t Least(uint32_t a, uint32_t b) { return a < b ? a : b; }

enum class ReadOrder : uint32_t { kOwnBand, kAllBands, kAllBandsRotated };

struct ReadShape {
  uint32_t rows, columns, tile_rows, tile_columns;
  uint32_t slices, passes;  // Each slice of columns is read so many times before the next.
  ReadOrder order;          // Reading all bands also bypasses L2.
};

template <typename Get>
ReadShape ReadShapeOf(Get get) {
  return {get("rows", 12288),
          get("columns", 12288),
          get("height", 0),
          get("width", 0),
          get("slices", 1),
          get("passes", 1),
          static_cast<ReadOrder>(get("order", 0))};
}

// Calls visit(offset, width) for each tile that this core reads.
template <typename Visit>
__aicore__ inline void ForEachTile(const ReadShape& shape, Visit visit) {
  const uint32_t cores = GetBlockNum();
  const uint32_t band_rows = shape.rows / cores;
  const auto read = [&](uint32_t band, uint32_t left, uint32_t right) {
    for (uint32_t row = band * band_rows; row < (band + 1) * band_rows; row += shape.tile_rows) {
      for (uint32_t column = left; column < right; column += shape.tile_columns)
        visit(row * shape.columns + column, Least(shape.tile_columns, right - column));
    }
  };
  const uint32_t first_band = shape.order == ReadOrder::kAllBands ? 0 : GetBlockIdx();
  const uint32_t width = shape.columns / shape.slices;
  for (uint32_t round = 0; round < shape.slices * shape.passes; ++round) {
    const uint32_t left = round / shape.passes * width;
    for (uint32_t band = 0; band < (shape.order == ReadOrder::kOwnBand ? 1 : cores); ++band)
      read((first_band + band) % cores, left, left + width);
  }
}

// How a product of m x k by k x n is shared out. Each round does its part of m.
struct Shares {
  uint32_t m, n, k, rows, columns, rounds;
};

// Calls visit(top, left, columns) for a block's share in each round.
template <typename Visit>
__aicore__ inline void ForEachShare(const Shares& shares, uint32_t block, Visit visit) {
  const uint32_t down = shares.m / shares.rounds / shares.rows;
  const uint32_t left = block / down * shares.columns;
  for (uint32_t round = 0; round < shares.rounds; ++round)
    visit((round * down + block % down) * shares.rows, left,
          Least(shares.columns, shares.n - left));
}

// The flags of a load, compute and store loop over one or two sets of buffers.
class Stages {
 public:
  __aicore__ explicit Stages(int sets) : sets_(sets) {
    for (int set = 0; set < sets_; ++set) {
      SetFlag<HardEvent::V_MTE2>(set);
      SetFlag<HardEvent::MTE3_V>(set);
    }
  }
  __aicore__ ~Stages() {
    for (int set = 0; set < sets_; ++set) {
      WaitFlag<HardEvent::V_MTE2>(set);
      WaitFlag<HardEvent::MTE3_V>(set);
    }
  }

  // Gives the set of buffers to use.
  __aicore__ int BeginLoad() {
    WaitFlag<HardEvent::V_MTE2>(set_);
    return set_;
  }
  __aicore__ void BeginCompute() {
    SetFlag<HardEvent::MTE2_V>(set_);
    WaitFlag<HardEvent::MTE2_V>(set_);
    WaitFlag<HardEvent::MTE3_V>(set_);
  }
  __aicore__ void BeginStore() {
    SetFlag<HardEvent::V_MTE2>(set_);
    SetFlag<HardEvent::V_MTE3>(set_);
    WaitFlag<HardEvent::V_MTE3>(set_);
  }
  __aicore__ void End() {
    SetFlag<HardEvent::MTE3_V>(set_);
    set_ = (set_ + 1) % sets_;
  }

 private:
  int sets_;
  int set_ = 0;
};
