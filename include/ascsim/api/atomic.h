// Modes in which a copy to GM combines with what is there.
#pragma once

#include <type_traits>

#include "ascsim/abi/core.h"
#include "ascsim/api/availability.h"
#include "ascsim/api/builtins.h"
#include "ascsim/api/support.h"

namespace AscendC {

// Kernels take these calls' addresses, so only the form that makes a report has a Site.
#define ASCSIM_ATOMIC_CALL(Name, mode)                                                         \
  template <typename T, std::enable_if_t<ascsim::kSupports<ascsim::Op::k##Name, T>, int> = 0>  \
  void Name() {                                                                                \
    ascsim::CoreRegisters().atomic_type = ascsim::kDTypeOf<T>;                                 \
    ascsim::CoreRegisters().atomic_mode = mode;                                                \
  }                                                                                            \
  template <typename T, std::enable_if_t<!ascsim::kSupports<ascsim::Op::k##Name, T>, int> = 0> \
  void Name(ascsim::Site site = {}) {                                                          \
    ascsim::Admit<ascsim::Op::k##Name, T>(site);                                               \
  }
ASCSIM_ATOMIC_CALL(SetAtomicAdd, ascsim::AtomicMode::kAdd)
ASCSIM_ATOMIC_CALL(SetAtomicMax, ascsim::AtomicMode::kMax)
ASCSIM_ATOMIC_CALL(SetAtomicMin, ascsim::AtomicMode::kMin)
ASCSIM_ATOMIC_CALL(SetAtomicType, ascsim::CoreRegisters().atomic_mode)
#undef ASCSIM_ATOMIC_CALL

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
