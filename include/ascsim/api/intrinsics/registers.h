// The intrinsics that read and write registers and flags. See pointers.h.
#pragma once

#include <cstdint>

#include "ascsim/api/cross_core.h"
#include "ascsim/api/intrinsics/pointers.h"
#include "ascsim/api/vector/compare.h"

namespace ascsim {
// Of the control register. Its other bits read as 0, and writing them does nothing.
inline constexpr uint64_t kKeepsInfinitiesBit = uint64_t{1} << 48;
inline constexpr uint64_t kCounterModeBit = uint64_t{1} << 56;

static_assert(kAddressRegistersOffset + sizeof(AddressRegisters) <= kRegisterFileBytes);
inline uint64_t* AddressRegister(uint32_t index) {
  const View all = RegisterView(kAddressRegistersOffset, sizeof(AddressRegisters));
  return reinterpret_cast<uint64_t*>(all.address) +
         index % kAddressRegisterCount * kAddressesPerRegister;
}
}  // namespace ascsim

namespace ascsim::intrinsics {

inline int64_t get_ctrl() {
  const Registers& registers = CoreRegisters();
  return static_cast<int64_t>((registers.saturate ? 0 : kKeepsInfinitiesBit) |
                              (registers.counter_mode ? kCounterModeBit : 0));
}
inline void set_ctrl(uint64_t bits) {
  Registers& registers = CoreRegisters();
  registers.saturate = (bits & kKeepsInfinitiesBit) == 0;
  registers.counter_mode = (bits & kCounterModeBit) != 0;
}

template <typename Byte = uint8_t>
void set_cmpmask(const void* src, Site site = {}) {
  AscendC::SetCmpMask(TensorAt(static_cast<const Byte*>(src), site), site);
}
template <typename Byte = uint8_t>
void get_cmpmask(void* dst, Site site = {}) {
  AscendC::GetCmpMask(TensorAt(static_cast<const Byte*>(dst), site), site);
}

enum ub_addr8_t { VA0, VA1, VA2, VA3, VA4, VA5, VA6, VA7 };
inline void set_va_reg_sb(ub_addr8_t which, const uint64_t* addresses, Site site = {}) {
  for (uint32_t index = 0; index < kAddressesPerRegister; ++index)
    AddressRegister(which)[index] = UbAt(reinterpret_cast<void*>(addresses[index]), site).address;
}

// How many elements the last vreducev2 kept.
inline int64_t get_rsvd_cnt() { return static_cast<int64_t>(LastResults().kept_by_gather_mask); }

// The bits of the last sum in the accumulator.
inline int64_t get_acc_val() { return LastResults().sum; }

// The address of a byte of UB.
inline uint64_t get_imm(uint64_t offset, Site site = {}) {
  ExposeLocalMemory();
  return WholeUb(site).address + offset;
}

// Bits 4 and 5 of `message` are the mode, and bits 8 to 11 the flag.
inline void ffts_cross_core_sync(pipe_t pipe, uint64_t message, Site site = {}) {
  const int64_t mode = message >> 4 & 3;
  CheckRange("the mode", mode, 0, 2, site);
  if (mode > 2) return;
  SetCoreFlag(message >> 8 & 15, static_cast<CoreFlagMode>(mode), static_cast<Pipe>(pipe), site);
}
// Flags need no base address here.
inline void set_ffts_base_addr(uint64_t /*address*/) {}
inline void wait_flag_dev(uint16_t flag, Site site = {}) { AwaitCoreFlag(flag, site); }

}  // namespace ascsim::intrinsics

// Not in the reference, but public kernels call them.
namespace AscendC {

template <typename... None>
constexpr uint16_t GetffstMsg(uint16_t mode, uint16_t flagId, None... /*none*/) {
  return static_cast<uint16_t>(1 | (mode & 3) << 4 | (flagId & 15) << 8);
}
template <pipe_t pipe>
void NotifyEvent(uint16_t flagId, ascsim::Site site = {}) {
  CrossCoreSetFlag<2, pipe>(flagId, site);
}
template <pipe_t pipe = PIPE_S>
void WaitEvent(uint16_t flagId, ascsim::Site site = {}) {
  CrossCoreWaitFlag<2, pipe>(flagId, site);
}
// The flags that SyncAll uses.
inline constexpr uint16_t SYNC_AIC_FLAG = 11, SYNC_AIV_FLAG = 12, SYNC_AIC_AIV_FLAG = 13,
                          SYNC_AIV_ONLY_ALL = 14;
inline void SetSyncBaseAddr(uint64_t config) { ascsim::intrinsics::set_ffts_base_addr(config); }
inline int64_t AscendCUtils::GetRsvdCnt() { return ascsim::intrinsics::get_rsvd_cnt(); }
inline int64_t GetSubBlockIdxImpl() { return get_subblockid(); }

}  // namespace AscendC
