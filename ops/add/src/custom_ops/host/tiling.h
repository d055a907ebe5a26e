// Plans a launch: how many cores, which tiles, and where the buffers lie in UB.
#pragma once

#include <vector>

#include "custom_ops/add_tiling.h"
#include "custom_ops/host/chip.h"

namespace custom_ops {

// An axis of z, with the inputs' strides along it.
struct Axis {
  uint64_t length;
  int64_t x_stride;
  int64_t y_stride;
};

// A request that has passed its checks.
struct Work {
  std::vector<Axis> axes;  // From 1 to kMaxRank of them, outermost first. None is empty.
  DataType x_type;
  DataType y_type;
  DataType z_type;
  Op op;
  double alpha;  // z's type holds it exactly.
};

AddTiling PlanTiling(const Chip& chip, const Work& work);

}  // namespace custom_ops
