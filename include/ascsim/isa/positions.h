// The names that kernels give to memories.
#pragma once

#include <cstdint>

#include "ascsim/isa/memories.h"

namespace AscendC {

enum class TPosition : uint8_t {
  GM,
  A1,
  A2,
  B1,
  B2,
  C1,
  C2,
  CO1,
  CO2,
  VECIN,
  VECOUT,
  VECCALC,
  LCM = VECCALC,
  SPM,
  SHM = SPM,
  TSCM,
  C2PIPE2GM,
  C2PIPE2LOCAL,
  MAX,
};
using QuePosition = TPosition;

enum class Hardware : uint8_t { GM, UB, L1, L0A, L0B, L0C, BIAS, FIXBUF, MAX };

}  // namespace AscendC

namespace ascsim {

// In the order of TPosition, as on dav-2201.
inline constexpr Memory kMemoryAt[] = {
    Memory::kGm,       // GM
    Memory::kL1,       // A1
    Memory::kL0A,      // A2
    Memory::kL1,       // B1
    Memory::kL0B,      // B2
    Memory::kL1,       // C1
    Memory::kBias,     // C2
    Memory::kL0C,      // CO1
    Memory::kGm,       // CO2
    Memory::kUb,       // VECIN
    Memory::kUb,       // VECOUT
    Memory::kUb,       // VECCALC
    Memory::kL1,       // SPM
    Memory::kL1,       // TSCM
    Memory::kFixpipe,  // C2PIPE2GM
    Memory::kFixpipe,  // C2PIPE2LOCAL
    Memory::kGm,       // MAX
};
static_assert(sizeof(kMemoryAt) / sizeof(Memory) == static_cast<int>(AscendC::TPosition::MAX) + 1);

constexpr Memory MemoryAt(AscendC::TPosition position) {
  return kMemoryAt[static_cast<int>(position)];
}
constexpr bool IsInUb(AscendC::TPosition position) { return MemoryAt(position) == Memory::kUb; }
constexpr bool IsInCube(AscendC::TPosition position) {
  return !IsInUb(position) && MemoryAt(position) != Memory::kGm;
}

}  // namespace ascsim
