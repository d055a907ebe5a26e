// Reciprocal and Rsqrt as coarse as the chip's.
#pragma once

#include "exec/simd/lane_kernels.h"

namespace ascsim {

// Replaces the table's exact kernels for the two.
void RegisterEstimates(LaneKernelTable& table);

}  // namespace ascsim
