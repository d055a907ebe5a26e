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
  ASCSIM_REQUIRE(Deferred, kCycleCounter, "GetSystemCycle");
  return ascsim::ReadCycleCounter();
}

template <typename Deferred = void>
void GetArchVersion(uint32_t& coreVersion) {
  ASCSIM_REQUIRE(Deferred, kArchVersion, "GetArchVersion");
  coreVersion = ascsim::kTarget.core_version;
}

// No device code exists here, so the line of the call stands for its address.
template <typename Deferred = void>
int64_t GetProgramCounter(ascsim::Site site = {}) {
  ASCSIM_REQUIRE(Deferred, kProgramCounter, "GetProgramCounter");
  return site.line;
}

// Bit 48 is the only one that these chips offer: 0 makes half and bfloat16 results saturate.
template <int8_t startBit, int8_t endBit>
void SetCtrlSpr(int64_t value, ascsim::Site site = {}) {
  ASCSIM_REQUIRE(ascsim::Constant<startBit>, kSaturationControl, "SetCtrlSpr");
  static_assert(startBit == 48 && endBit == 48,
                "SetCtrlSpr supports only bit 48 on " ASCSIM_CHIP_LABEL);
  ascsim::CheckRange("the value", value, 0, 1, site);
  ascsim::CoreRegisters().saturate = value == 0;
}

template <int8_t startBit, int8_t endBit>
int64_t GetCtrlSpr() {
  ASCSIM_REQUIRE(ascsim::Constant<startBit>, kSaturationControl, "GetCtrlSpr");
  static_assert(startBit == 48 && endBit == 48,
                "GetCtrlSpr supports only bit 48 on " ASCSIM_CHIP_LABEL);
  return ascsim::CoreRegisters().saturate ? 0 : 1;
}

// The saturation mode and the pad value stay as they are.
inline void InitSocState() {
  ascsim::Registers& registers = ascsim::CoreRegisters();
  registers.atomic_mode = ascsim::AtomicMode::kNone;
  registers.counter_mode = false;
  registers.mask[0] = registers.mask[1] = ~uint64_t{0};
  registers.has_default_mask = true;
}

// These mark a range for the vendor's profiler; ascsim's always covers the whole kernel.
inline void MetricsProfStart() {}
inline void MetricsProfStop() {}
#define TRACE_START(...)
#define TRACE_STOP(...)

// Results never depend on timing here, and printing needs no buffer.
#ifndef ENABLE_DETERMINISTIC
#define ENABLE_DETERMINISTIC()
#endif
inline void InitDump(bool /*mixFlag*/, uint32_t /*gmLen*/) {}

enum class EngineType : uint8_t { AIC = AscendC::AIC, AIV = AscendC::AIV };

template <EngineType engine, auto function, typename... Args>
void Async(Args... args) {
  ASCSIM_REQUIRE(ascsim::Constant<engine>, kAsync, "Async");
  if constexpr (engine == EngineType::AIC) {
    if ASCEND_IS_AIC {
      function(args...);
    }
  } else if ASCEND_IS_AIV {
    function(args...);
  }
}

}  // namespace AscendC

inline void asc_prof_start() { AscendC::MetricsProfStart(); }
inline void asc_prof_stop() { AscendC::MetricsProfStop(); }
