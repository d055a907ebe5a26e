#include "exec/simd/lane_kernels.h"

#include <hwy/targets.h>

#include "exec/vector/estimates.h"
#include "exec/vector/scalar_kernels.h"

namespace ascsim {

LaneKernelTable BuildLaneKernels() {
  LaneKernelTable table{};
  RegisterScalarKernels(table);
  RegisterArithmetic(table);
  RegisterConversions(table);
  return table;
}

void UseEstimates(bool coarse) {
  LaneKernels() = BuildLaneKernels();
  LaneKernels().loop_target.coarse = coarse;
  if (coarse) RegisterEstimates(LaneKernels());
}

std::vector<int64_t> SimdTargets() {
  hwy::SetSupportedTargetsForTest(0);
  return hwy::SupportedAndGeneratedTargets();
}

void UseSimdTarget(int64_t target) {
  hwy::SetSupportedTargetsForTest(target);
  LaneKernels() = BuildLaneKernels();
}

const char* SimdTargetName(int64_t target) { return hwy::TargetName(target); }

}  // namespace ascsim
