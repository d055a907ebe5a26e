// Calls of the basic API that only the 950 has. Each is an error that names the call and the chip.
#pragma once

#include "ascsim/api/availability.h"
#include "ascsim/api/local_tensor.h"
#include "ascsim/api/unsupported/refusal.h"

namespace AscendC {

// Kernels for several chips name these types in code that only the 950 instantiates.
struct fp8_e8m0_t;
struct fp8_e4m3fn_t;
struct fp8_e5m2_t;
struct hifloat8_t;

#define ASCSIM_950_CALL(Name)                  \
  template <typename T = void, auto... values> \
  int Name(ASCSIM_ANY_ARGUMENTS) {             \
    ASCSIM_REQUIRE(T, kCallsOf950, #Name);     \
    return 0;                                  \
  }
ASCSIM_950_CALL(AbsSub)
ASCSIM_950_CALL(AtomicAdd)
ASCSIM_950_CALL(AtomicCas)
ASCSIM_950_CALL(AtomicExch)
ASCSIM_950_CALL(AtomicMax)
ASCSIM_950_CALL(AtomicMin)
ASCSIM_950_CALL(DeInterleave)
ASCSIM_950_CALL(ExpSub)
ASCSIM_950_CALL(GetRuntimeUBSize)
ASCSIM_950_CALL(GetUBSizeInBytes)
ASCSIM_950_CALL(Interleave)
ASCSIM_950_CALL(Mull)
ASCSIM_950_CALL(MulsCast)
ASCSIM_950_CALL(Truncate)
#undef ASCSIM_950_CALL

template <typename T>
void Duplicate(const LocalTensor<T>& /*dst*/, const LocalTensor<T>& /*src*/, int32_t /*count*/) {
  ASCSIM_REQUIRE(T, kCallsOf950, "Duplicate of a tensor's first element");
}

}  // namespace AscendC
