// The debugger's watchpoints. See refusal.h.
#pragma once

#include "ascsim/api/unsupported/refusal.h"

namespace AscendC {

struct CheckLocalMemoryIAParam {
  ascsim::Anything enableBit{}, startAddr{}, endAddr{}, isScalarRead{}, isScalarWrite{},
      isVectorRead{}, isVectorWrite{}, isMteRead{}, isMteWrite{}, isEnable{}, reserved{};
};
ASCSIM_STUB(RefuseWatchpoint, CheckLocalMemoryIA, typename T = void)

}  // namespace AscendC
