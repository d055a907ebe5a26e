// Where a tile lies in z, x and y. add_tiling.h explains the terms.
#pragma once

#include "custom_ops/add_tiling.h"
#include "kernel_operator.h"

namespace custom_ops {

// Consecutive elements of an array in GM.
struct Span {
  uint64_t offset;
  uint32_t count;
};

struct Tile {
  Span z;
  Span x;
  Span y;
};

template <typename T>
__aicore__ inline T Smaller(T a, T b) {
  return a < b ? a : b;
}

__aicore__ inline uint64_t FirstStep(const AddTiling& tiling, uint64_t piece) {
  const uint64_t length = tiling.lengths[tiling.split_axis];
  if (piece == tiling.pieces) return length;
  return Smaller(piece * tiling.piece_steps, length - tiling.fewest_steps);
}

__aicore__ inline Span InputSpan(const AddTiling& tiling, const InputTiling& input, uint64_t slice,
                                 uint64_t first_step, uint32_t steps) {
  const uint64_t step_stride = input.strides[tiling.split_axis];
  uint64_t offset = first_step * step_stride;
  for (uint32_t axis = tiling.split_axis; axis-- > 0; slice /= tiling.lengths[axis]) {
    offset += slice % tiling.lengths[axis] * input.strides[axis];
  }
  return {offset, (step_stride == 0 ? 1 : steps) * input.step_elements};
}

__aicore__ inline Tile LocateTile(const AddTiling& tiling, uint64_t index) {
  // Tiles are numbered along an axis that is broadcast, so that neighbours share an input's span.
  const uint32_t axis = tiling.split_axis;
  const bool along_split_axis = tiling.x.strides[axis] == 0 || tiling.y.strides[axis] == 0;
  const uint64_t piece = along_split_axis ? index % tiling.pieces : index / tiling.slices;
  const uint64_t slice = along_split_axis ? index / tiling.pieces : index % tiling.slices;

  const uint64_t first = FirstStep(tiling, piece);
  const auto steps = static_cast<uint32_t>(FirstStep(tiling, piece + 1) - first);
  const uint64_t offset = (slice * tiling.lengths[axis] + first) * tiling.step_elements;
  return {{offset, steps * tiling.step_elements},
          InputSpan(tiling, tiling.x, slice, first, steps),
          InputSpan(tiling, tiling.y, slice, first, steps)};
}

}  // namespace custom_ops
