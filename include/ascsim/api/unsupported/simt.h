// The 950's register and SIMT programming. All such code has one of these names.
#pragma once

#include "ascsim/api/unsupported/refusal.h"

#define __simd_vf__ ASCSIM_STOP_950
#define __simd_callee__ ASCSIM_STOP_950
#define __simt_vf__ ASCSIM_STOP_950
#define __simt_callee__ ASCSIM_STOP_950
#define __local_mem__ ASCSIM_STOP_950
#define RegTensor ASCSIM_STOP_950
#define VF_CALL ASCSIM_STOP_950
#define __VEC_SCOPE__ ASCSIM_STOP_950
#define __launch_bounds__(...) ASCSIM_STOP_950
