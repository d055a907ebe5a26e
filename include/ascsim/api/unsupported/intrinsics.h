// The calls beneath the API, which take raw pointers, and the debugger's watchpoints. See
// refusal.h.
#pragma once

#include "ascsim/api/unsupported/refusal.h"

// Not vadd and its like, which are also the names of users' kernels.
#define ASCSIM_INTRINSIC(Name) ASCSIM_STUB(RefuseIntrinsic, Name, typename T = void)
ASCSIM_INTRINSIC(copy_gm_to_ubuf)
ASCSIM_INTRINSIC(copy_ubuf_to_gm)
ASCSIM_INTRINSIC(copy_ubuf_to_ubuf)
ASCSIM_INTRINSIC(vcadd)
ASCSIM_INTRINSIC(vcgadd)
ASCSIM_INTRINSIC(vcgmax)
ASCSIM_INTRINSIC(vector_dup)

namespace AscendC {

ASCSIM_INTRINSIC(DataCopyPadGm2UBImpl)
ASCSIM_INTRINSIC(DataCopyUB2GMImpl)
ASCSIM_INTRINSIC(DuplicateImpl)
ASCSIM_INTRINSIC(TransDataTo5HDImpl)
#undef ASCSIM_INTRINSIC

struct CheckLocalMemoryIAParam {
  ascsim::Anything enableBit{}, startAddr{}, endAddr{}, isScalarRead{}, isScalarWrite{},
      isVectorRead{}, isVectorWrite{}, isMteRead{}, isMteWrite{}, isEnable{}, reserved{};
};
ASCSIM_STUB(RefuseWatchpoint, CheckLocalMemoryIA, typename T = void)

}  // namespace AscendC
