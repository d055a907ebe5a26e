// Modes in which a copy to GM combines with what is there.
#pragma once

#include "ascsim/abi/core.h"
#include "ascsim/api/support.h"

namespace ascsim {

template <Op op, typename T>
void SetAtomicMode(AtomicMode mode) {
  RequireSupport<op, T>();
  Registers& registers = CoreRegisters();
  registers.atomic_mode = mode;
  registers.atomic_type = kDTypeOf<T>;
}

}  // namespace ascsim

namespace AscendC {

template <typename T>
void SetAtomicAdd() {
  ascsim::SetAtomicMode<ascsim::Op::kSetAtomicAdd, T>(ascsim::AtomicMode::kAdd);
}
template <typename T>
void SetAtomicMax() {
  ascsim::SetAtomicMode<ascsim::Op::kSetAtomicMax, T>(ascsim::AtomicMode::kMax);
}
template <typename T>
void SetAtomicMin() {
  ascsim::SetAtomicMode<ascsim::Op::kSetAtomicMin, T>(ascsim::AtomicMode::kMin);
}
template <typename T>
void SetAtomicType() {
  ascsim::SetAtomicMode<ascsim::Op::kSetAtomicType, T>(ascsim::CoreRegisters().atomic_mode);
}
inline void DisableDmaAtomic() { ascsim::CoreRegisters().atomic_mode = ascsim::AtomicMode::kNone; }
inline void SetAtomicNone() { DisableDmaAtomic(); }

}  // namespace AscendC
