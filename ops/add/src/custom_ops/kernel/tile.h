// Which tiles a core takes, and where they lie in z, x and y. add_tiling.h explains the terms.
#pragma once

#include "custom_ops/kernel/basics.h"

namespace custom_ops {

// What a tile covers of one array.
struct Part {
  int64_t offset;  // Of its first element, in elements.
  uint32_t steps;
  uint32_t rows;
};

struct Tile {
  Part z;
  Part x;
  Part y;
};

// The elements that it takes up in UB, with the padding of its rows.
__aicore__ inline uint32_t CountOf(const AddTiling& tiling, const Part& part) {
  return tiling.pitch > 0 ? part.rows * tiling.pitch : part.steps * tiling.step_elements;
}

__aicore__ inline uint32_t ExtentOf(const AddTiling& tiling, const Part& part, uint32_t axis) {
  if (axis == tiling.split_axis) return part.steps;
  return axis == tiling.row_axis ? part.rows : tiling.extents[axis];
}

// The tiles of one core, in order.
class TileRun {
 public:
  // Tiles are dealt evenly. The first cores take any that are left over.
  __aicore__ inline TileRun(const AddTiling& tiling, uint64_t core) : tiling_(tiling) {
    const uint64_t share = tiling.tiles / tiling.cores;
    const uint64_t left_over = tiling.tiles % tiling.cores;
    next_index_ = core * share + Smaller(core, left_over);
    end_index_ = next_index_ + share + (core < left_over ? 1 : 0);
  }

  // After the last tile, one with no rows.
  __aicore__ inline Tile Next() {
    if (steps_left_ == 0) {
      if (next_index_ == end_index_) return {};
      Begin(next_index_++);
    }
    uint32_t steps = steps_left_;
    // Nothing overlaps a core's last store, so its last piece ends with a short tile.
    if (next_index_ == end_index_ && steps >= tiling_.closing_steps + tiling_.fewest_steps) {
      steps = tiling_.closing_steps;
    }
    const Tile tile{PartOf(tiling_.z_strides, steps), PartOf(tiling_.x.strides, steps),
                    PartOf(tiling_.y.strides, steps)};
    position_[tiling_.split_axis] += steps;
    steps_left_ -= steps;
    return tile;
  }

 private:
  __aicore__ inline void Begin(uint64_t index) {
    MoveTo(tiling_.first_axis, index % tiling_.pieces[tiling_.first_axis]);
    index /= tiling_.pieces[tiling_.first_axis];
    for (uint32_t axis = tiling_.split_axis + 1; axis-- > 0;) {
      if (axis == tiling_.first_axis) continue;
      MoveTo(axis, index % tiling_.pieces[axis]);
      index /= tiling_.pieces[axis];
    }
  }

  __aicore__ inline void MoveTo(uint32_t axis, uint64_t piece) {
    position_[axis] = StartOf(axis, piece);
    const auto extent = static_cast<uint32_t>(StartOf(axis, piece + 1) - position_[axis]);
    if (axis == tiling_.split_axis) steps_left_ = extent;
    if (axis == tiling_.row_axis) rows_ = extent;
  }

  __aicore__ inline uint64_t StartOf(uint32_t axis, uint64_t piece) const {
    const uint64_t length = tiling_.lengths[axis];
    if (piece == tiling_.pieces[axis]) return length;
    const uint32_t fewest = axis == tiling_.split_axis ? tiling_.fewest_steps : 1;
    return Smaller(piece * tiling_.extents[axis], length - fewest);
  }

  // Along an axis that it is broadcast on, an input's part is always that of the largest tile. So
  // all tiles that need the same elements have equal parts.
  __aicore__ inline Part PartOf(const int64_t* strides, uint32_t steps) const {
    Part part{0, steps, rows_};
    for (uint32_t axis = 0; axis <= tiling_.split_axis; ++axis) {
      part.offset += static_cast<int64_t>(position_[axis]) * strides[axis];
      if (strides[axis] != 0) continue;
      if (axis == tiling_.split_axis) part.steps = tiling_.extents[axis];
      if (axis == tiling_.row_axis) part.rows = tiling_.extents[axis];
    }
    return part;
  }

  const AddTiling& tiling_;
  uint64_t next_index_;
  uint64_t end_index_;
  uint64_t position_[kMaxRank] = {};  // Of the next tile's first element.
  uint32_t steps_left_ = 0;
  uint32_t rows_ = 1;
};

}  // namespace custom_ops
