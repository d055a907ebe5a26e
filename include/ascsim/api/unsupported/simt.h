// The 950's register and SIMT programming. All such code has one of these qualifiers.
#pragma once

#include "ascsim/api/unsupported/refusal.h"

// The first use restores the empty definition, so there is one error.
#define ASCSIM_REFUSE_950
#pragma push_macro("ASCSIM_REFUSE_950")
#undef ASCSIM_REFUSE_950
#define ASCSIM_REFUSE_950 \
  ASCSIM_STOP("ASCSIM_REFUSE_950", "ascsim: register and SIMT programming are not supported yet")

#define __simd_vf__ ASCSIM_REFUSE_950
#define __simd_callee__ ASCSIM_REFUSE_950
#define __simt_vf__ ASCSIM_REFUSE_950
#define __simt_callee__ ASCSIM_REFUSE_950
#define __VEC_SCOPE__ ASCSIM_REFUSE_950
#define __launch_bounds__(...) ASCSIM_REFUSE_950
