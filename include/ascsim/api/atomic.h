// Modes in which a copy to GM combines with what is there.
#pragma once

#include "ascsim/abi/core.h"
#include "ascsim/api/availability.h"
#include "ascsim/api/builtins.h"
#include "ascsim/api/support.h"

namespace ascsim {

template <Op op, typename T>
void SetAtomicMode(AtomicMode mode, Site site) {
  if (!Admit<op, T>(site)) return;
  Registers& registers = CoreRegisters();
  registers.atomic_mode = mode;
  registers.atomic_type = kDTypeOf<T>;
}

}  // namespace ascsim

namespace AscendC {

template <typename T>
void SetAtomicAdd(ascsim::Site site = {}) {
  ascsim::SetAtomicMode<ascsim::Op::kSetAtomicAdd, T>(ascsim::AtomicMode::kAdd, site);
}
template <typename T>
void SetAtomicMax(ascsim::Site site = {}) {
  ascsim::SetAtomicMode<ascsim::Op::kSetAtomicMax, T>(ascsim::AtomicMode::kMax, site);
}
template <typename T>
void SetAtomicMin(ascsim::Site site = {}) {
  ascsim::SetAtomicMode<ascsim::Op::kSetAtomicMin, T>(ascsim::AtomicMode::kMin, site);
}
template <typename T>
void SetAtomicType(ascsim::Site site = {}) {
  ascsim::SetAtomicMode<ascsim::Op::kSetAtomicType, T>(ascsim::CoreRegisters().atomic_mode, site);
}
inline void DisableDmaAtomic() { set_atomic_none(); }
inline void SetAtomicNone() { DisableDmaAtomic(); }

enum class AtomicDtype : uint8_t {
  ATOMIC_NONE,
  ATOMIC_F32,
  ATOMIC_F16,
  ATOMIC_S16,
  ATOMIC_S32,
  ATOMIC_S8,
  ATOMIC_BF16
};
enum class AtomicOp : uint8_t { ATOMIC_SUM };

// A register of the scalar unit. No call in the reference acts on it, so it can only be read back.
template <AtomicDtype type, AtomicOp op>
void SetStoreAtomicConfig() {
  ASCSIM_REQUIRE(ascsim::Constant<type>, kStoreAtomicConfig, "SetStoreAtomicConfig");
  ascsim::CoreRegisters().store_atomic_type = static_cast<uint8_t>(type);
}
template <typename Deferred = void>
void GetStoreAtomicConfig(uint16_t& atomicType, uint16_t& atomicOp) {
  ASCSIM_REQUIRE(Deferred, kStoreAtomicConfig, "GetStoreAtomicConfig");
  atomicType = ascsim::CoreRegisters().store_atomic_type;
  atomicOp = static_cast<uint16_t>(AtomicOp::ATOMIC_SUM);
}

}  // namespace AscendC
