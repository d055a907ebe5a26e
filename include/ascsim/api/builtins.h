// Names that the device compiler knows without any include.
#pragma once

#include <cstdint>
#include <type_traits>

#include "ascsim/abi/core.h"
#include "ascsim/isa/float16.h"

// Variables rather than macros, since kernels also use these names for their own locals.
extern ASCSIM_EXPORT ASCSIM_THREAD_LOCAL const int64_t block_idx __asm__("ascsim_block_idx");
extern ASCSIM_EXPORT ASCSIM_THREAD_LOCAL const int64_t block_num __asm__("ascsim_block_num");

// Where the host compiler has a type of this name, its own headers need it.
#if defined(__x86_64__) && (defined(__clang__) ? __clang_major__ < 15 : __GNUC__ < 13)
#define __bf16 bfloat16_t
#endif

enum pipe_t { PIPE_S, PIPE_V, PIPE_M, PIPE_MTE1, PIPE_MTE2, PIPE_MTE3, PIPE_ALL, PIPE_FIX };

enum event_t : int32_t {
  EVENT_ID0,
  EVENT_ID1,
  EVENT_ID2,
  EVENT_ID3,
  EVENT_ID4,
  EVENT_ID5,
  EVENT_ID6,
  EVENT_ID7
};

enum pad_t { PAD_NONE, PAD_MODE1, PAD_MODE2, PAD_MODE3, PAD_MODE4, PAD_MODE5 };
enum cache_line_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum dcci_dst_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };
enum mem_dsb_t { DSB_ALL, DSB_DDR, DSB_UB, DSB_SEQ };

inline int64_t get_block_idx() { return block_idx; }
inline int64_t get_block_num() { return block_num; }
inline int64_t get_subblockid() { return ascsim::core_state.sub_block_index; }
inline int64_t get_subblockdim() { return ascsim::core_state.sub_block_count; }

inline void dcci(const volatile void* address, uint64_t lines, uint64_t target = CACHELINE_OUT,
                 ascsim::Site site = {}) {
  if (target == CACHELINE_UB) return;
  ascsim::FlushDataCache(reinterpret_cast<ascsim::Address>(address), lines == ENTIRE_DATA_CACHE,
                         site);
}
inline void set_atomic_none() { ascsim::CoreRegisters().atomic_mode = ascsim::AtomicMode::kNone; }
// Scalar accesses are simulated in order already.
inline void dsb(mem_dsb_t /*memory*/) {}

inline void icache_preload(int64_t /*length*/) {}

template <typename T>
constexpr T convert_from_bytes(const uint8_t* bytes) {
  struct {
    uint8_t bytes[sizeof(T)];
  } copy{};
  for (uint64_t i = 0; i < sizeof(T); ++i) copy.bytes[i] = bytes[i];
  return __builtin_bit_cast(T, copy);
}

inline void pipe_barrier(pipe_t pipe, ascsim::Site site = {}) {
  ascsim::DrainPipe(static_cast<ascsim::Pipe>(pipe), site);
}
inline void set_flag(pipe_t from, pipe_t to, int32_t id, ascsim::Site site = {}) {
  ascsim::SetEvent({static_cast<ascsim::Pipe>(from), static_cast<ascsim::Pipe>(to)}, id, site);
}
inline void wait_flag(pipe_t from, pipe_t to, int32_t id, ascsim::Site site = {}) {
  ascsim::WaitEvent({static_cast<ascsim::Pipe>(from), static_cast<ascsim::Pipe>(to)}, id, site);
}

namespace ascsim {
template <typename Result, typename... None>
using IfNumber = std::enable_if_t<std::is_arithmetic_v<Result> && sizeof...(None) == 0, Result>;
}  // namespace ascsim

// The empty pack ranks these below the standard library's functions, and below the user's own.
template <typename A, typename B, typename... None>
constexpr ascsim::IfNumber<std::common_type_t<A, B>, None...>(min)(A a, B b, None... /*none*/) {
  using Common = std::common_type_t<A, B>;
  return Common(b) < Common(a) ? Common(b) : Common(a);
}
template <typename A, typename B, typename... None>
constexpr ascsim::IfNumber<std::common_type_t<A, B>, None...>(max)(A a, B b, None... /*none*/) {
  using Common = std::common_type_t<A, B>;
  return Common(a) < Common(b) ? Common(b) : Common(a);
}
template <typename T, typename... None>
constexpr ascsim::IfNumber<decltype(+T()), None...>(abs)(T value, None... /*none*/) {
  return value > 0 ? value : 0 - value;
}
template <typename T, typename... None>
constexpr bool(likely)(const T& condition, None... /*none*/) {
  return __builtin_expect(static_cast<bool>(condition), true);
}
template <typename T, typename... None>
constexpr bool(unlikely)(const T& condition, None... /*none*/) {
  return __builtin_expect(static_cast<bool>(condition), false);
}
template <typename... None>
constexpr int64_t(clz)(uint64_t bits, None... /*none*/) {
  return bits == 0 ? 64 : __builtin_clzll(bits);
}
constexpr uint64_t sbitset0(uint64_t bits, int64_t index) {
  return bits & ~(uint64_t{1} << (index & 63));
}
constexpr uint64_t sbitset1(uint64_t bits, int64_t index) {
  return bits | uint64_t{1} << (index & 63);
}
// Host code sees this too, so an integer's root stays a double.
template <typename T, typename... None>
ascsim::IfNumber<std::conditional_t<std::is_integral_v<T>, double, T>, None...>(sqrt)(
    T value, None... /*none*/) {
  if constexpr (std::is_same_v<T, float>) return __builtin_sqrtf(value);
  if constexpr (std::is_same_v<T, long double>) return __builtin_sqrtl(value);
  return __builtin_sqrt(static_cast<double>(value));
}
