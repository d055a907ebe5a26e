// Modes in which a copy to GM combines with what is there.
#pragma once

#include "ascsim/abi/core.h"

namespace ascsim {

template <typename T>
void SetAtomicMode(AtomicMode mode) {
  constexpr TypeSet kTypes = sets::kArithmetic | sets::kBf16 | sets::kI8;
  static_assert(Contains(kTypes, kDTypeOf<T>),
                "atomic copies do not support this type on " ASCSIM_CHIP_LABEL);
  Registers& registers = CoreRegisters();
  registers.atomic_mode = mode;
  registers.atomic_type = kDTypeOf<T>;
}

}  // namespace ascsim

namespace AscendC {

template <typename T>
void SetAtomicAdd() {
  ascsim::SetAtomicMode<T>(ascsim::AtomicMode::kAdd);
}
template <typename T>
void SetAtomicMax() {
  ascsim::SetAtomicMode<T>(ascsim::AtomicMode::kMax);
}
template <typename T>
void SetAtomicMin() {
  ascsim::SetAtomicMode<T>(ascsim::AtomicMode::kMin);
}
template <typename T>
void SetAtomicType() {
  ascsim::SetAtomicMode<T>(ascsim::CoreRegisters().atomic_mode);
}
inline void DisableDmaAtomic() { ascsim::CoreRegisters().atomic_mode = ascsim::AtomicMode::kNone; }
inline void SetAtomicNone() { DisableDmaAtomic(); }

}  // namespace AscendC
