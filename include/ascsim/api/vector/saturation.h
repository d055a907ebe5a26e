#pragma once

#include <cstdint>
#include <type_traits>

#include "ascsim/abi/core.h"
#include "ascsim/api/support.h"

namespace AscendC {
enum class SaturationMode : uint8_t { FLOAT, CAST };
}  // namespace AscendC

namespace ascsim {

template <AscendC::SaturationMode mode>
bool& SaturationFlag() {
  ASCSIM_REQUIRE(Constant<mode>, kSaturationControl, "SetSaturationFlag or GetSaturationFlag");
  Registers& registers = CoreRegisters();
  return mode == AscendC::SaturationMode::FLOAT ? registers.saturate : registers.saturate_casts;
}

}  // namespace ascsim

namespace AscendC {

template <SaturationMode mode>
void SetSaturationFlag(bool enableSat) {
  ascsim::SaturationFlag<mode>() = enableSat;
}

template <SaturationMode mode>
bool GetSaturationFlag() {
  return ascsim::SaturationFlag<mode>();
}

}  // namespace AscendC
