// Turns a tile's part of an array into bursts, whatever the array's strides.
#pragma once

#include "custom_ops/kernel/exact_copy.h"
#include "custom_ops/kernel/tile.h"

namespace custom_ops {

__aicore__ inline void StoreTile(const AddTiling& tiling, const Part& part, const GlobalBytes& z,
                                 const Bytes& values, const Bytes& spare) {
  const uint32_t size = tiling.element_bytes;
  const int64_t row_stride = tiling.row_axis == kNoAxis ? 0 : tiling.z_strides[tiling.row_axis];
  const Bursts rows{part.offset * size, row_stride * size, tiling.pitch * size,
                    part.steps * tiling.step_elements * size, part.rows};
  Store(z, values, rows, spare);
}

// Where an input's part lies in its buffer, in elements.
//
// An axis with a negative stride in UB is loaded from its far end. In a short tile that end is
// nearer, so the load begins further into the buffer, and the first element stays where it is in
// the largest tile. A load must begin on a block, which moves everything on by `shift`.
struct Placement {
  uint32_t begin;
  uint32_t end;
  uint32_t shift;
};

__aicore__ inline uint32_t Magnitude(int32_t stride) { return stride < 0 ? -stride : stride; }

__aicore__ inline Placement Place(const AddTiling& tiling, const InputTiling& input,
                                  const Part& part) {
  uint32_t skipped = 0;
  uint32_t span = 1;
  for (uint32_t i = 0; i < input.load_axes; ++i) {
    const uint32_t axis = input.load_order[i];
    const uint32_t extent = ExtentOf(tiling, part, axis);
    const uint32_t stride = Magnitude(input.ub_strides[axis]);
    if (input.ub_strides[axis] < 0) skipped += (tiling.extents[axis] - extent) * stride;
    span += (extent - 1) * stride;
  }
  const uint32_t block = kBlockBytes / input.element_bytes;
  const uint32_t begin = UnitsFor(skipped, block) * block;
  return {begin, begin + span, begin - skipped};
}

// `origin` is the offset in `array`, in bytes, of the input's first element.
__aicore__ inline void LoadPart(const AddTiling& tiling, const InputTiling& input, const Part& part,
                                const Bytes& buffer, const GlobalBytes& array, int64_t origin) {
  const uint32_t size = input.element_bytes;
  if (input.arrangement == Arrangement::kNone && tiling.row_axis == kNoAxis) {
    return Load(buffer, array,
                {origin + part.offset * size, 0, 0, CountOf(tiling, part) * size, 1});
  }
  struct {
    int64_t gm_stride;
    uint32_t ub_stride;
    uint32_t extent;
  } axes[kMaxRank];
  Bursts bursts{origin + part.offset * size, 0, 0, size, 1};
  uint32_t copies = 1;
  for (uint32_t i = 0; i < input.load_axes; ++i) {
    const uint32_t axis = input.load_order[i];
    axes[i] = {input.strides[axis] * size, Magnitude(input.ub_strides[axis]) * size,
               ExtentOf(tiling, part, axis)};
    if (input.ub_strides[axis] < 0) {
      bursts.gm_offset += (axes[i].extent - 1) * axes[i].gm_stride;
      axes[i].gm_stride = -axes[i].gm_stride;
    }
    if (i < input.burst_axes) {
      bursts.bytes += (axes[i].extent - 1) * axes[i].ub_stride;
    } else if (i == input.burst_axes) {
      bursts = {bursts.gm_offset, axes[i].gm_stride, axes[i].ub_stride, bursts.bytes,
                axes[i].extent};
    } else {
      copies *= axes[i].extent;
    }
  }

  // A copy walks one axis beyond its bursts, and this loop walks the others.
  const uint32_t begin = Place(tiling, input, part).begin * size;
  for (uint32_t copy = 0; copy < copies; ++copy) {
    Bursts next = bursts;
    uint32_t ub_offset = begin;
    for (uint32_t i = input.burst_axes + 1, rest = copy; i < input.load_axes; ++i) {
      next.gm_offset += rest % axes[i].extent * axes[i].gm_stride;
      ub_offset += rest % axes[i].extent * axes[i].ub_stride;
      rest /= axes[i].extent;
    }
    Load(buffer[ub_offset], array, next);
  }
}

}  // namespace custom_ops
