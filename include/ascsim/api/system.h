// Which core this is, and the state that a kernel starts from.
#pragma once

#include <cstdint>

#include "ascsim/abi/core.h"
#include "ascsim/abi/system.h"
#include "ascsim/api/availability.h"

namespace AscendC {

inline int64_t GetBlockIdx() { return ascsim::core_state.block_index; }
inline int64_t GetBlockNum() { return ascsim::core_state.block_count; }
inline int64_t GetSubBlockIdx() { return ascsim::core_state.sub_block_index; }
inline int64_t GetSubBlockNum() { return ascsim::core_state.sub_block_count; }
inline int64_t GetTaskRatio() { return ascsim::core_state.sub_block_count; }
inline int64_t GetTaskRation() { return GetTaskRatio(); }  // The older spelling.

constexpr int16_t GetDataBlockSizeInBytes() { return ascsim::kBlockBytes; }

template <typename Deferred = void>
int64_t GetSystemCycle() {
  ASCSIM_ONLY_ON(Deferred, "GetSystemCycle", ascsim::Arch::k2201);
  return ascsim::ReadCycleCounter();
}

inline void InitSocState() { ascsim::CoreRegisters() = {}; }

}  // namespace AscendC
