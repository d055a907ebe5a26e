// The cube unit's inner loops. All SIMD targets give the same bits.
#pragma once

#include <cstddef>
#include <cstdint>

#include "ascsim/isa/types.h"

namespace ascsim {

// Fractals of 16 lines, which are rows of A or columns of B. Each line has 32 bytes along K.
struct Factor {
  const uint8_t* data;
  size_t line_stride;  // In bytes, from a fractal to the next 16 lines,
  size_t k_stride;     // and to the next 32 bytes.
};

struct TileProduct {
  float*
      sums;  // Strips of 16 columns, padded to 16 rows. For int8_t, these and the bias are int32_t.
  Factor a;
  Factor b;
  DType type;      // int8_t, half, bfloat16_t or float.
  size_t rows;     // 1, or a multiple of 16.
  size_t columns;  // A multiple of 16.
  size_t k;
  bool accumulates;
  const float* bias;  // Or null.
};

// Adds the products in rising k, each with a fused multiply-add in float, so the bits do not depend
// on how K is split. Every NaN comes out as the same one. Integer sums are exact, and saturate.
void MultiplyTiles(const TileProduct& product);

// Rows lie 32 bytes apart on both sides. Takes the first 16 elements, or 8 of 4 bytes, from as many
// rows as fill one row of the result.
void TransposeRows(uint8_t* dst, const uint8_t* src, size_t element_bytes);

// In each repeat, 16 blocks of 32 bytes are the rows of a matrix, whose transpose fills 16 others.
struct ScatteredRows {
  const uintptr_t* dst;
  const uintptr_t* src;
  size_t dst_stride;  // From one repeat to the next.
  size_t src_stride;
  size_t repeats;
  size_t element_bytes;  // 2 or 4.
};
void TransposeBlocks(const ScatteredRows& rows);

// To half or bfloat16_t, with ties to even. `count` is a multiple of 16.
void NarrowInPlace(float* values, size_t count, DType type, bool saturate);

}  // namespace ascsim
