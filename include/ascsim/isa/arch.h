// The names of the architectures, and the one that this translation unit is compiled for.
#pragma once

#include <cstdint>

// The driver defines these; a plain compiler gets the default chip.
#ifndef ASCSIM_ARCH
#define ASCSIM_ARCH 2201
#endif
#ifndef ASCSIM_CHIP_LABEL
#define ASCSIM_CHIP_LABEL "Ascend910B1 (dav-2201)"
#endif

namespace ascsim {

// Values are the vendor's __NPU_ARCH__ numbers.
enum class Arch : uint16_t { k1001 = 1001, k2002 = 2002, k2201 = 2201, k3002 = 3002 };

constexpr Arch kTargetArch = static_cast<Arch>(ASCSIM_ARCH);

}  // namespace ascsim
