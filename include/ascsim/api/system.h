// Which core this is, and the state that a kernel starts from.
#pragma once

#include <cstdint>

#include "ascsim/abi/core.h"
#include "ascsim/abi/system.h"
#include "ascsim/api/availability.h"
#include "ascsim/api/constants.h"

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
  ASCSIM_ONLY_ON(Deferred, "GetSystemCycle", 2201);
  return ascsim::ReadCycleCounter();
}

// The saturation mode and the pad value stay as they are.
inline void InitSocState() {
  ascsim::Registers& registers = ascsim::CoreRegisters();
  registers.atomic_mode = ascsim::AtomicMode::kNone;
  registers.counter_mode = false;
  registers.mask[0] = registers.mask[1] = ~uint64_t{0};
}

// These mark a range for the vendor's profiler; ascsim's always covers the whole kernel.
inline void MetricsProfStart() {}
inline void MetricsProfStop() {}

enum class EngineType : uint8_t { AIC = AscendC::AIC, AIV = AscendC::AIV };

template <EngineType engine, auto function, typename... Args>
void Async(Args... args) {
  ASCSIM_ONLY_ON(ascsim::Constant<engine>, "Async", 2201);
  if constexpr (static_cast<int32_t>(engine) == g_coreType) function(args...);
}

}  // namespace AscendC
