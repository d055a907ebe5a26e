// For tiles of a given shape, chooses how an input is loaded and put in the tile's order.
#pragma once

#include "custom_ops/add_tiling.h"
#include "custom_ops/host/chip.h"

namespace custom_ops {

// GM serves requests in units of this size, and UB's bank groups repeat with it.
constexpr uint32_t kLineBytes = 512;

constexpr uint64_t CeilDiv(uint64_t a, uint64_t b) { return (a + b - 1) / b; }
constexpr uint64_t RoundUp(uint64_t a, uint64_t b) { return CeilDiv(a, b) * b; }

// Of the largest tile, with the padding of its rows.
uint32_t TileElements(const AddTiling& tiling);

// Costs are rough cycles of one core of a 910B while all are busy. They only rank plans.
double CopyCycles(const ChipFamily& chip, uint64_t bursts, uint64_t burst_bytes, uint64_t copies);

struct InputCost {
  double cycles;  // To load and arrange a tile's part.
  uint32_t scratch_bytes;
};

// Sets the input's load, its arrangement, and the sizes of the buffers for those.
InputCost PlanInput(const ChipFamily& chip, const AddTiling& tiling, InputTiling& input);

}  // namespace custom_ops
