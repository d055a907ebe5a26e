// What the cube unit's instructions carry as their `detail`. Sizes and strides are in bytes.
#pragma once

#include <cstdint>

#include "machine/cube_state.h"

namespace ascsim {

// Row-major matrices are cut into strips that are 32 bytes wide.
struct NzCopy {
  uint32_t matrices;
  uint32_t rows;
  uint64_t row_bytes;
  uint64_t src_row_stride;
  uint64_t src_matrix_stride;
  uint64_t dst_row_stride;
  uint64_t dst_strip_stride;
  uint64_t dst_matrix_stride;
};

// Each repeat moves one fractal, or transposes the square that some consecutive ones make.
struct FractalLoad {
  uint32_t repeats;
  bool transposes;
  int64_t src_stride;
  uint64_t dst_stride;
  uint64_t dst_fractal_stride;  // Within a square.
};

constexpr uint32_t FractalsPerSquare(DType type) {
  const uint32_t width = FractalWidth(type);
  return width < kFractalRows ? kFractalRows / width : width / kFractalRows;
}

// An image unfolds into a matrix with a row for each place of the filter. A window of it is loaded.
struct ImageLoad {
  // The image's width or height.
  struct Axis {
    int64_t size;
    int64_t padding;  // Before it.
    int64_t filter;
    int64_t step;
    int64_t dilation;
    int64_t places;
  };
  // The matrix's rows or columns, in elements. Repeats lie side by side in the result.
  struct Range {
    uint64_t first;
    uint64_t count;
    uint64_t repeats = 1;
    uint64_t repeat_stride = 0;
  };
  Axis x;
  Axis y;
  uint64_t channels;
  Range rows;
  Range columns;
  bool transposes;
  Address l1;         // Where addresses wrap to,
  uint64_t boundary;  // from this offset on. 0 for never.
};

// Operands: the result, A, B, and the bias if the sums start from it. An operand 0 that is read
// holds what they start from.
struct Product {
  uint32_t m;
  uint32_t n;
  uint32_t k;
  bool a_is_vector;  // Its one row is k consecutive values.
};

// Operands: the destination, the product, and a scale for each column if there are any. The
// instruction's scalar is the scale otherwise.
struct ProductStore {
  uint32_t matrices;
  uint32_t rows;
  uint32_t columns;
  uint64_t src_strip_stride;
  uint64_t src_matrix_stride;
  uint32_t dst_strip_columns;  // Row-major output is one strip.
  uint64_t dst_row_stride;     // 0 for rows that are as wide as their strip.
  uint64_t dst_strip_stride;
  uint64_t dst_matrix_stride;
  bool scaled;
  bool relu;
};

}  // namespace ascsim
