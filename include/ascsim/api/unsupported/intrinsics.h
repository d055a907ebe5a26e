// The debugger's watchpoints, and built-in names of the device compiler. See refusal.h.
#pragma once

#include "ascsim/api/unsupported/refusal.h"

namespace AscendC {

struct CheckLocalMemoryIAParam {
  ascsim::Anything enableBit{}, startAddr{}, endAddr{}, isScalarRead{}, isScalarWrite{},
      isVectorRead{}, isVectorWrite{}, isMteRead{}, isMteWrite{}, isEnable{}, reserved{};
};
ASCSIM_STUB(RefuseWatchpoint, CheckLocalMemoryIA, typename T = void)

}  // namespace AscendC

#define __BLOCK_LOCAL__ ASCSIM_NOT_YET(__BLOCK_LOCAL__)
#define get_para_base ASCSIM_NOT_YET(get_para_base)
