// The plan that the host makes and the kernel follows.
//
// z is cut into tiles. A tile is a run of steps along one axis, the split axis, with all of the
// axes after it, so it is contiguous in z. Arrays of one shape have a single axis, and that is all.
//
//   z (5, 1000, 3) = x (5, 1000, 3) + y (5, 1, 3), split on axis 1 into pieces of 400 steps:
//   a tile is 1200 elements of z, made from 1200 of x and 3 of y.
//
// Where an input is transposed or sliced, a tile has several such runs, its rows, along an earlier
// axis. In UB each row is then padded to the pitch.
#pragma once

#include <cstdint>

#include "custom_ops/enums.h"

namespace custom_ops {

constexpr uint32_t kMaxRank = 8;
constexpr uint32_t kNoAxis = kMaxRank;
constexpr uint32_t kBlockBytes = 32;    // The unit of copies, and of addresses in UB.
constexpr uint32_t kBuffers = 2;        // One tile is computed while the next one arrives.
constexpr uint32_t kRepeatBytes = 256;  // What a vector instruction works on at a time.
constexpr uint32_t kRepeatBlocks = kRepeatBytes / kBlockBytes;
// UB's bank groups repeat every 512 bytes. With y this far out of step with x, an instruction's two
// reads never wait for each other.
constexpr uint32_t kBankSkewBytes = 256;
// The vector unit transposes this many blocks at a time.
constexpr uint32_t kTransposeBlocks = 16;
constexpr uint32_t kTransposeBytes = kTransposeBlocks * kBlockBytes;

// How the elements that a tile loads from an input become one element for each of the tile's.
enum class Arrangement : uint32_t {
  kNone,       // They already are.
  kFill,       // There is just one.
  kRepeat,     // Each is needed several times in a row.
  kTranspose,  // They were loaded column by column.
  kGather,     // Anything else: a table says where each one lies.
};

struct InputTiling {
  int64_t strides[kMaxRank];  // In elements; 0 along an axis that is broadcast.
  DataType type;
  uint32_t element_bytes;
  bool bypass_l2;

  // A load walks `load_axes` of a tile's axes, in this order. The first `burst_axes` of them lie
  // within one burst, which is a stretch of GM that is copied whole.
  uint8_t load_order[kMaxRank];
  uint8_t load_axes;
  uint8_t burst_axes;
  int32_t ub_strides[kMaxRank];  // Where the loaded elements lie, for each axis of z.
  Arrangement arrangement;
  uint32_t repeats;  // For kRepeat.

  // The buffer of each stage in input.h, or 0 if this input skips the stage.
  uint32_t loaded_bytes;
  uint32_t halves_bytes;
  uint32_t arranged_bytes;
  uint32_t offsets_bytes;
  uint32_t widened_bytes;
};

struct AddTiling {
  uint64_t lengths[kMaxRank];  // The shape of z, with axes merged where all three arrays allow.
  int64_t z_strides[kMaxRank];
  uint32_t rank;

  uint32_t extents[kMaxRank];  // The shape of the largest tile.
  uint32_t split_axis;
  uint32_t step_elements;  // What z holds in the axes after the split axis.
  uint32_t row_axis;       // kNoAxis if a tile is one row.
  uint32_t pitch;          // In elements; 0 if a tile is one row.

  uint64_t pieces[kMaxRank];  // Each axis is cut into so many pieces,
  uint64_t tiles;             // which makes so many tiles.
  uint32_t first_axis;        // Tiles are numbered along this axis first.
  uint32_t closing_steps;     // A core's last tile is cut in two, after so many steps.
  uint32_t fewest_steps;      // No tile is shorter: the last piece borrows from its neighbour.
  uint32_t cores;

  DataType type;       // Of z.
  DataType wide_type;  // What z is computed in.
  uint32_t element_bytes;
  uint32_t z_bytes;         // Of each of z's buffers.
  uint32_t bank_gap_bytes;  // Left free after those, so that the inputs lie in other banks.
  uint32_t scratch_bytes;
  uint32_t slot_bytes;     // Scratch is divided into slots, each for a tile in the wide type.
  uint32_t pattern_bytes;  // For the mask of 64-bit elements, in kernel/scratch.h.
  bool narrows;            // The result is converted from the wide type.
  InputTiling x;
  InputTiling y;

  Op op;
  bool has_alpha;
  float float_alpha;  // The type of z holds its alpha exactly.
  int64_t integer_alpha;
};

}  // namespace custom_ops
