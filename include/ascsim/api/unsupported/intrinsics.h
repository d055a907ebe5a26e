// The intrinsics that need the address registers, and the debugger's watchpoints. See refusal.h.
#pragma once

#include "ascsim/api/unsupported/refusal.h"

namespace ascsim::intrinsics {
enum ub_addr8_t { VA0, VA1, VA2, VA3, VA4, VA5, VA6, VA7 };
ASCSIM_STUB(RefuseIntrinsic, set_va_reg_sb, typename T = void)
ASCSIM_STUB(RefuseIntrinsic, scatter_vnchwconv_b16, typename T = void)
}  // namespace ascsim::intrinsics

namespace AscendC {

struct CheckLocalMemoryIAParam {
  ascsim::Anything enableBit{}, startAddr{}, endAddr{}, isScalarRead{}, isScalarWrite{},
      isVectorRead{}, isVectorWrite{}, isMteRead{}, isMteWrite{}, isEnable{}, reserved{};
};
ASCSIM_STUB(RefuseWatchpoint, CheckLocalMemoryIA, typename T = void)

}  // namespace AscendC
