// Synchronisation between cores.
#pragma once

#include <cstdint>

#include "ascsim/abi/core.h"
#include "ascsim/api/system.h"

namespace AscendC {

template <bool isAIVOnly = true>
void SyncAll(ascsim::Site site = {}) {
  static_assert(ascsim::kTargetArch == ascsim::Arch::k2201 || (isAIVOnly && !isAIVOnly),
                "SyncAll without a workspace is not supported on " ASCSIM_CHIP_LABEL);
  ascsim::Meet(0, static_cast<uint32_t>(GetBlockNum() * GetTaskRatio()), "SyncAll", site);
}

}  // namespace AscendC
