// The plan that the host makes and the kernel follows.
//
// A tile is a run of steps along one axis of z, the split axis, with all of the axes after it. So
// it is contiguous in z, and what it needs of x or y is contiguous too, however they broadcast.
//
//   z (5, 1000, 3) = x (5, 1000, 3) + y (5, 1, 3), split on axis 1 into pieces of 400 steps:
//   a tile is 1200 elements of z, made from 1200 of x and 3 of y.
#pragma once

#include <cstdint>

#include "custom_ops/types.h"

namespace custom_ops {

constexpr uint32_t kMaxRank = 8;
constexpr uint32_t kBlockBytes = 32;  // The unit of copies, and of addresses in UB.
constexpr uint32_t kBuffers = 2;      // One tile is computed while the next one arrives.
// UB's bank groups repeat every 512 bytes, and a vector instruction reads 256 at a time. With y
// this far out of step with x, the two reads never wait for each other.
constexpr uint32_t kBankSkewBytes = 256;

// How the elements that a tile loads from an input become one element for each of the tile's.
enum class Expansion : uint32_t {
  kNone,    // They already are.
  kFill,    // There is just one.
  kGather,  // They repeat, in a pattern that is the same for every tile.
};

struct InputTiling {
  uint64_t strides[kMaxRank];  // In elements; 0 along an axis that is broadcast.
  uint32_t step_elements;      // What this input holds in the axes after the split axis.
  uint32_t buffer_elements;    // Room for the most that a tile loads.
  Expansion expansion;
  bool bypass_l2;
};

struct AddTiling {
  uint64_t lengths[kMaxRank];  // The shape of z, with axes that broadcast alike merged.
  uint32_t rank;
  uint32_t split_axis;
  uint32_t step_elements;  // What z holds in the axes after the split axis.
  uint64_t slices;         // What z holds in the axes before it.
  uint64_t pieces;         // Each slice is cut into so many pieces along the split axis.
  uint32_t piece_steps;    // A piece is one tile of this length,
  uint32_t closing_steps;  // or, as its core's last, one of this length and the rest.
  uint32_t fewest_steps;   // No tile is shorter: the last piece borrows from its neighbour.

  uint32_t cores;
  uint32_t buffer_elements;  // Room for the largest tile.
  uint32_t bank_gap_bytes;   // Left free after z's buffers, so that the inputs lie in other banks.
  InputTiling x;
  InputTiling y;

  Op op;
  bool has_alpha;
  float float_alpha;  // The element type holds its alpha exactly.
  int32_t integer_alpha;
};

// Defined beside the kernel, since only the Ascend C compiler knows <<<>>>.
void LaunchAddKernel(DataType type, void* x, void* y, void* z, const AddTiling& tiling,
                     void* stream);

}  // namespace custom_ops
