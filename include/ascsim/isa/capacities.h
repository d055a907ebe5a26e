// Sizes that kernels know at compile time and the runtime must agree on.
#pragma once

#include <cstdint>

#include "ascsim/isa/arch.h"

namespace ascsim {

constexpr uint32_t UbBytes(Arch arch) { return ForArch<uint32_t>(arch, 192, 256, 248, 256) * 1024; }

// The front of a kernel's workspace, which belongs to the vendor's library.
constexpr uint32_t SystemWorkspaceBytes(Arch arch) {
  return ForArch<uint32_t>(arch, 16, 2, 16, 2) * 1024 * 1024;
}

}  // namespace ascsim
