// The architecture that this translation unit is compiled for.
#pragma once

#include <cstdint>

namespace ascsim {

// Values are the vendor's __NPU_ARCH__ numbers.
enum class Arch : uint16_t { k1001 = 1001, k2002 = 2002, k2201 = 2201, k3002 = 3002 };

// Picks one of four values, listed in the order that every per-chip table uses.
template <typename T>
constexpr T ForArch(Arch arch, T on_2201, T on_2002, T on_3002, T on_1001) {
  if (arch == Arch::k2201) return on_2201;
  if (arch == Arch::k2002) return on_2002;
  return arch == Arch::k3002 ? on_3002 : on_1001;
}

}  // namespace ascsim

// The driver defines these; a plain compiler gets the default chip.
#ifndef ASCSIM_ARCH
#define ASCSIM_ARCH 2201
#endif
#ifndef ASCSIM_CHIP_LABEL
#define ASCSIM_CHIP_LABEL "Ascend910B1 (dav-2201)"
#endif

namespace ascsim {
constexpr Arch kTargetArch = static_cast<Arch>(ASCSIM_ARCH);
}  // namespace ascsim
