// Which core this is, and the state that a kernel starts from.
#pragma once

#include <cstdint>

#include "ascsim/abi/core.h"

namespace AscendC {

inline int64_t GetBlockIdx() { return ascsim::core_state.block_index; }
inline int64_t GetBlockNum() { return ascsim::core_state.block_count; }
inline int64_t GetSubBlockIdx() { return ascsim::core_state.sub_block_index; }
inline int64_t GetSubBlockNum() { return ascsim::core_state.sub_block_count; }
inline int64_t GetTaskRatio() { return ascsim::core_state.sub_block_count; }

inline void InitSocState() { ascsim::CoreRegisters() = {}; }

}  // namespace AscendC
