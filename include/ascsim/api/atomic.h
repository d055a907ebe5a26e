// Modes in which a copy to GM combines with what is there.
#pragma once

#include "ascsim/abi/core.h"
#include "ascsim/api/availability.h"
#include "ascsim/api/builtins.h"
#include "ascsim/api/support.h"

namespace ascsim {

// Kernels take the addresses of the calls below, so those can have no Site.
template <Op op, typename T>
[[gnu::always_inline]] inline void SetAtomicMode(AtomicMode mode) {
  const Site site = SiteOfCaller();
  if (Admit<op, T>(site)) EnterAtomicMode(mode, kDTypeOf<T>, site);
}

}  // namespace ascsim

namespace AscendC {

template <typename T>
[[gnu::always_inline]] inline void SetAtomicAdd() {
  ascsim::SetAtomicMode<ascsim::Op::kSetAtomicAdd, T>(ascsim::AtomicMode::kAdd);
}
template <typename T>
[[gnu::always_inline]] inline void SetAtomicMax() {
  ascsim::SetAtomicMode<ascsim::Op::kSetAtomicMax, T>(ascsim::AtomicMode::kMax);
}
template <typename T>
[[gnu::always_inline]] inline void SetAtomicMin() {
  ascsim::SetAtomicMode<ascsim::Op::kSetAtomicMin, T>(ascsim::AtomicMode::kMin);
}
template <typename T>
[[gnu::always_inline]] inline void SetAtomicType() {
  ascsim::SetAtomicMode<ascsim::Op::kSetAtomicType, T>(ascsim::CoreRegisters().atomic_mode);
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
