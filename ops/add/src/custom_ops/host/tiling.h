// Plans a launch: how many cores, which tiles, and where the buffers lie in UB.
#pragma once

#include <string>

#include "custom_ops/add_tiling.h"

namespace custom_ops {

struct ChipFamily {
  uint32_t ub_bytes;
  bool has_vector_cores;  // Apart from its cube cores.
  bool has_copy_pad;
  bool has_gather;
  bool has_int16;
  bool has_bfloat16;
};

struct Chip {
  std::string name;
  ChipFamily family;
  uint32_t cores;
  uint64_t l2_bytes;
};

// The chip of the calling thread's device.
Chip CurrentChip();

// For shapes that broadcast to a z that is not empty. Leaves op and the values of alpha unset.
AddTiling PlanTiling(const Chip& chip, const Shape& x, const Shape& y, const Layout& z,
                     bool has_alpha);

}  // namespace custom_ops
