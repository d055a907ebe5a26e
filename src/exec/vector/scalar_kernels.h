// Lane kernels as plain loops, for what is too rare to be worth compiling once per SIMD target.
#pragma once

#include "exec/simd/lane_kernels.h"

namespace ascsim {

void RegisterScalarKernels(LaneKernelTable& table);

// The uncommon modes of kernels that are otherwise in simd/.
void SaturateIntegers(Op op, bool with_scalar, const LaneArguments& arguments);
void CastToInteger(DType dst, const LaneArguments& arguments);
void CastIntegerToFloat(const LaneArguments& arguments);

}  // namespace ascsim
