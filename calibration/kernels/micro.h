// Kernels that exercise one unit: the copy, bank, reduce and empty families.
#pragma once

#include "common.h"

// Every load lands in one buffer, unordered: only the time matters.
__global__ __vector__ void read_matrix(GM_ADDR gm, ReadShape shape) {
  const GlobalTensor<half> matrix = Global<half>(gm, shape.order != ReadOrder::kOwnBand);
  const LocalTensor<half> tile = Local<half>(0, shape.tile_rows * shape.tile_columns);
  ForEachTile(shape, [&](uint32_t offset, uint32_t width) {
    DataCopyPad(tile, matrix[offset],
                DataCopyExtParams(shape.tile_rows, width * sizeof(half),
                                  (shape.columns - width) * sizeof(half), 0, 0),
                {});
  });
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
