// Which tiles a core takes, and where they lie in z, x and y. add_tiling.h explains the terms.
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

// The tiles of one core, in order.
class TileRun {
 public:
  // The pieces of all slices are dealt evenly. The first cores take any that are left over.
  __aicore__ inline TileRun(const AddTiling& tiling, uint64_t core) : tiling_(tiling) {
    const uint64_t share = tiling.slices * tiling.pieces / tiling.cores;
    const uint64_t left_over = tiling.slices * tiling.pieces % tiling.cores;
    next_index_ = core * share + Smaller(core, left_over);
    end_index_ = next_index_ + share + (core < left_over ? 1 : 0);
  }

  // After the last tile, an empty one.
  __aicore__ inline Tile Next() {
    if (step_ == end_step_) {
      if (next_index_ == end_index_) return {};
      BeginPiece(next_index_++);
    }
    auto steps = static_cast<uint32_t>(end_step_ - step_);
    // Nothing overlaps a core's last store, so its last piece ends with a short tile.
    if (next_index_ == end_index_ && steps >= tiling_.closing_steps + tiling_.fewest_steps) {
      steps = tiling_.closing_steps;
    }
    const uint64_t z_step = slice_ * tiling_.lengths[tiling_.split_axis] + step_;
    const Tile tile{{z_step * tiling_.step_elements, steps * tiling_.step_elements},
                    InputSpan(tiling_.x, steps),
                    InputSpan(tiling_.y, steps)};
    step_ += steps;
    return tile;
  }

 private:
  // Pieces are numbered along an axis that is broadcast, so that neighbours share an input's span.
  __aicore__ inline void BeginPiece(uint64_t index) {
    const uint32_t axis = tiling_.split_axis;
    const bool along_split_axis = tiling_.x.strides[axis] == 0 || tiling_.y.strides[axis] == 0;
    const uint64_t piece = along_split_axis ? index % tiling_.pieces : index / tiling_.slices;
    slice_ = along_split_axis ? index / tiling_.pieces : index % tiling_.slices;
    step_ = FirstStep(piece);
    end_step_ = FirstStep(piece + 1);
  }

  __aicore__ inline uint64_t FirstStep(uint64_t piece) const {
    const uint64_t length = tiling_.lengths[tiling_.split_axis];
    if (piece == tiling_.pieces) return length;
    return Smaller(piece * tiling_.piece_steps, length - tiling_.fewest_steps);
  }

  __aicore__ inline Span InputSpan(const InputTiling& input, uint32_t steps) const {
    const uint64_t step_stride = input.strides[tiling_.split_axis];
    uint64_t offset = step_ * step_stride;
    uint64_t slice = slice_;
    for (uint32_t axis = tiling_.split_axis; axis-- > 0; slice /= tiling_.lengths[axis]) {
      offset += slice % tiling_.lengths[axis] * input.strides[axis];
    }
    return {offset, (step_stride == 0 ? 1 : steps) * input.step_elements};
  }

  const AddTiling& tiling_;
  uint64_t next_index_;
  uint64_t end_index_;
  uint64_t slice_ = 0;
  uint64_t step_ = 0;
  uint64_t end_step_ = 0;
};

}  // namespace custom_ops
