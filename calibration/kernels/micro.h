// Kernels that exercise one unit: the copy, bank, reduce and empty families.
#pragma once

#include "common.h"

enum class ReadOrder : uint32_t { kOwnBand, kAllBands, kAllBandsRotated };

struct ReadShape {
  uint32_t rows, columns, tile_rows, tile_columns;
  uint32_t slices, passes;  // Each slice of columns is read so many times before the next.
  ReadOrder order;          // Reading all bands also bypasses L2.
};

// Every load lands in one buffer, unordered: only the time matters.
__global__ __vector__ void read_matrix(GM_ADDR gm, ReadShape shape) {
  const bool shared = shape.order != ReadOrder::kOwnBand;
  const GlobalTensor<half> matrix = Global<half>(gm, shared);
  const LocalTensor<half> tile = Local<half>(0, shape.tile_rows * shape.tile_columns);
  const uint32_t cores = GetBlockNum();
  const uint32_t band_rows = shape.rows / cores;
  const auto read = [&](uint32_t band, uint32_t left, uint32_t right) {
    for (uint32_t row = band * band_rows; row < (band + 1) * band_rows; row += shape.tile_rows) {
      for (uint32_t column = left; column < right; column += shape.tile_columns) {
        const uint32_t width = Least(shape.tile_columns, right - column);
        DataCopyPad(tile, matrix[row * shape.columns + column],
                    DataCopyExtParams(shape.tile_rows, width * sizeof(half),
                                      (shape.columns - width) * sizeof(half), 0, 0),
                    {});
      }
    }
  };
  const uint32_t first_band = shape.order == ReadOrder::kAllBands ? 0 : GetBlockIdx();
  const uint32_t width = shape.columns / shape.slices;
  for (uint32_t round = 0; round < shape.slices * shape.passes; ++round) {
    const uint32_t left = round / shape.passes * width;
    for (uint32_t band = 0; band < (shared ? cores : 1); ++band)
      read((first_band + band) % cores, left, left + width);
  }
}

__global__ __vector__ void add_in_banks(uint32_t src0, uint32_t src1, uint32_t dst,
                                        uint8_t src0_block_stride, uint8_t src0_repeat_stride) {
  constexpr uint32_t kElements = 4096;
  PipeBarrier<PIPE_ALL>();
  for (int i = 0; i < 1000; ++i) {
    Add(Local<float>(dst, kElements), Local<float>(src0, kElements), Local<float>(src1, kElements),
        64, 64, {1, src0_block_stride, 1, 8, src0_repeat_stride, 8});
  }
  PipeBarrier<PIPE_ALL>();
}

// Sums 256 values: `by_block` sums of each block, then sums of each repeat until one is left.
__global__ __vector__ void sum_in_steps(uint32_t by_block) {
  constexpr uint32_t kElements = 256;
  SetMaskCount();
  for (int i = 0; i < 100; ++i) {
    for (uint32_t step = 0, left = kElements; left > 1; ++step) {
      const auto from = Local<float>(step * 1024, kElements);
      const auto to = Local<float>((step + 1) * 1024, kElements);
      SetVectorMask<float, MaskMode::COUNTER>(0, left);
      if (step < by_block) {
        BlockReduceSum<float, false>(to, from, 1, MASK_PLACEHOLDER, 1, 1, 8);
        left = (left + 7) / 8;
      } else {
        WholeReduceSum<float, false>(to, from, MASK_PLACEHOLDER, 1, 1, 1, 8);
        left = (left + 63) / 64;
      }
      PipeBarrier<PIPE_V>();
    }
  }
  SetMaskNorm();
}

__global__ __vector__ void do_nothing() {}
