// Kernels that stream through GM: the add, pto, nd2nz and warm families.
#pragma once

#include "common.h"

struct AddShape {
  uint32_t rows, columns, tile, sets;
  bool scalar_loop, bypass_l2;
  uint32_t x[2], y[2], z[2];  // UB addresses.
};

template <typename T>
__global__ __vector__ void add_rows(GM_ADDR x_gm, GM_ADDR y_gm, GM_ADDR z_gm, AddShape shape) {
  const GlobalTensor<T> x = Global<T>(x_gm, shape.bypass_l2);
  const GlobalTensor<T> y = Global<T>(y_gm, shape.bypass_l2);
  const GlobalTensor<T> z = Global<T>(z_gm);
  const auto start_of = [&](uint32_t core) {
    const uint32_t cores = GetBlockNum();
    return (shape.rows / cores * core + Least(core, shape.rows % cores)) * shape.columns;
  };
  const uint32_t end = start_of(GetBlockIdx() + 1);
  Stages stages(shape.sets);
  for (uint32_t at = start_of(GetBlockIdx()); at < end; at += shape.tile) {
    const uint32_t count = Least(shape.tile, end - at);
    const int set = stages.BeginLoad();
    const LocalTensor<T> x_tile = Local<T>(shape.x[set], count);
    const LocalTensor<T> y_tile = Local<T>(shape.y[set], count);
    const LocalTensor<T> z_tile = Local<T>(shape.z[set], count);
    DataCopy(x_tile, x[at], count);
    DataCopy(y_tile, y[at], count);
    stages.BeginCompute();
    if (shape.scalar_loop) {
      for (uint32_t i = 0; i < count; ++i) {
        z_tile.SetValue(
            i, static_cast<float>(x_tile.GetValue(i)) + static_cast<float>(y_tile.GetValue(i)));
      }
    } else {
      Add(z_tile, x_tile, y_tile, count);
    }
    stages.BeginStore();
    DataCopy(z[at], z_tile, count);
    stages.End();
  }
}

// Flushes L2 between timed launches, as a benchmark harness does.
__global__ __vector__ void fill(GM_ADDR gm, uint32_t elements) {
  constexpr uint32_t kTile = 8192;
  const LocalTensor<float> zeros = Local<float>(0, kTile);
  Duplicate(zeros, 0.0F, kTile);
  PipeBarrier<PIPE_ALL>();
  for (uint32_t at = GetBlockIdx() * kTile; at < elements; at += GetBlockNum() * kTile)
    DataCopy(Global<float>(gm)[at], zeros, kTile);
}

// Regroups a square matrix into strips of 16 columns. Strips lie `pitch` blocks apart in UB.
__global__ __vector__ void nd_to_nz(GM_ADDR in_gm, GM_ADDR out_gm, uint32_t side, uint16_t pitch) {
  constexpr uint32_t kHeight = 144, kWidth = 128, kStrip = 16, kGridRows = 6, kGridColumns = 8;
  constexpr uint32_t kTileBytes = kHeight * kWidth * sizeof(half);
  const uint32_t band = ((side + kHeight - 1) / kHeight + kGridRows - 1) / kGridRows * kHeight;
  const uint32_t top = GetBlockIdx() / kGridColumns * band;
  const uint32_t left = GetBlockIdx() % kGridColumns * (side / kGridColumns);
  Stages stages(2);
  for (uint32_t row = top; row < Least(top + band, side); row += kHeight) {
    const uint16_t rows = Least(kHeight, side - row);
    for (uint32_t column = left; column < left + side / kGridColumns; column += kWidth) {
      const int set = stages.BeginLoad();
      const auto in = Local<half>(set * kTileBytes, kHeight * kWidth);
      const auto out = Local<half>(2 * kTileBytes + set * pitch * 256, pitch * kWidth);
      DataCopy(in, Global<half>(in_gm)[row * side + column],
               DataCopyParams(rows, kWidth / kStrip, (side - kWidth) / kStrip, 0));
      stages.BeginCompute();
      Copy(out, in, kWidth, rows, {pitch, 1, 1, 8});
      stages.BeginStore();
      DataCopy(Global<half>(out_gm)[column * side + row * kStrip], out,
               DataCopyParams(kWidth / kStrip, rows, pitch - rows, side - rows));
      stages.End();
    }
  }
}

// `tiling` holds the number of elements, the tile's length and the tiles per core.
__global__ __vector__ void relu_queues(GM_ADDR x_gm, GM_ADDR y_gm, GM_ADDR tiling) {
  const uint32_t elements = Global<uint32_t>(tiling).GetValue(0);
  const uint32_t tile = Global<uint32_t>(tiling).GetValue(1);
  const uint32_t share = Global<uint32_t>(tiling).GetValue(2) * tile;
  TPipe pipe;
  TQue<TPosition::VECIN, 1> inputs;
  TQue<TPosition::VECOUT, 1> outputs;
  pipe.InitBuffer(inputs, 2, tile * sizeof(half));
  pipe.InitBuffer(outputs, 2, tile * sizeof(half));
  const uint32_t begin = GetBlockIdx() * share;
  for (uint32_t at = begin; at < Least(begin + share, elements); at += tile) {
    const DataCopyExtParams whole(1, tile * sizeof(half), 0, 0, 0);
    LocalTensor<half> x = inputs.AllocTensor<half>();
    DataCopyPad(x, Global<half>(x_gm)[at], whole, {});
    inputs.EnQue(x);
    x = inputs.DeQue<half>();
    LocalTensor<half> y = outputs.AllocTensor<half>();
    Relu(y, x, tile);
    outputs.EnQue(y);
    inputs.FreeTensor(x);
    y = outputs.DeQue<half>();
    DataCopyPad(Global<half>(y_gm)[at], y, whole);
    outputs.FreeTensor(y);
  }
}
