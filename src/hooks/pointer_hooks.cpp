// What code that is compiled with -fsanitize=thread calls before each load and store. This takes
// the place of the sanitizer's own library, and is linked into the user's object or program, where
// its names stay hidden.
#include <cstddef>
#include <cstdint>

#include "engine/raw_access.h"

namespace {

using ascsim::Address;

// Most accesses are to the kernel's own stack, or to what inline calls of the API keep for the
// core.
[[gnu::always_inline]] inline void Announce(const volatile void* pointer, size_t bytes,
                                            bool store) {
  const auto address = reinterpret_cast<Address>(pointer);
  if (__builtin_expect(
          address - reinterpret_cast<Address>(__builtin_dwarf_cfa()) < ascsim::kNearStackBytes, 1))
    return;
  if (!store && pointer == &ascsim::core_state.hook_probe) ascsim::core_state.hook_probe = true;
  if (address - reinterpret_cast<Address>(&ascsim::core_state) < sizeof(ascsim::CoreState) ||
      !ascsim::core_state.on_core)
    return;
  ascsim::AnnounceRaw(address, bytes, store,
                      reinterpret_cast<Address>(__builtin_return_address(0)));
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses)
#pragma GCC visibility push(hidden)
extern "C" {

#define ASCSIM_ACCESS_HOOKS(prefix, bytes)                                              \
  void __tsan_##prefix##read##bytes(void* pointer) { Announce(pointer, bytes, false); } \
  void __tsan_##prefix##write##bytes(void* pointer) { Announce(pointer, bytes, true); }
#define ASCSIM_SIZE_HOOKS(bytes) ASCSIM_ACCESS_HOOKS(, bytes) ASCSIM_ACCESS_HOOKS(unaligned_, bytes)
ASCSIM_SIZE_HOOKS(1)
ASCSIM_SIZE_HOOKS(2)
ASCSIM_SIZE_HOOKS(4)
ASCSIM_SIZE_HOOKS(8)
ASCSIM_SIZE_HOOKS(16)
void __tsan_read_range(void* pointer, size_t bytes) { Announce(pointer, bytes, false); }
void __tsan_write_range(void* pointer, size_t bytes) { Announce(pointer, bytes, true); }

// Compilers leave copies of structs to these, and expect the sanitizer to intercept them.
#define ASCSIM_COPY_HOOK(Name, symbol)                                  \
  void* Name(void* to, const void* from, size_t bytes) __asm__(symbol); \
  void* Name(void* to, const void* from, size_t bytes) {                \
    Announce(from, bytes, false);                                       \
    Announce(to, bytes, true);                                          \
    return ascsim::MoveBytes(to, from, bytes);                          \
  }
#define ASCSIM_FILL_HOOK(Name, symbol)                           \
  void* Name(void* to, int value, size_t bytes) __asm__(symbol); \
  void* Name(void* to, int value, size_t bytes) {                \
    Announce(to, bytes, true);                                   \
    return ascsim::FillBytes(to, value, bytes);                  \
  }
ASCSIM_COPY_HOOK(Copy, "memcpy")
ASCSIM_COPY_HOOK(Move, "memmove")
ASCSIM_FILL_HOOK(Fill, "memset")
ASCSIM_COPY_HOOK(SanitizedCopy, "__tsan_memcpy")
ASCSIM_COPY_HOOK(SanitizedMove, "__tsan_memmove")
ASCSIM_FILL_HOOK(SanitizedFill, "__tsan_memset")

// Only host code has these. They do their plain work.
#define ASCSIM_FETCH_HOOK(bits, name, builtin)                                                 \
  uint##bits##_t __tsan_atomic##bits##_##name(uint##bits##_t* at, uint##bits##_t value, int) { \
    return builtin(at, value, __ATOMIC_SEQ_CST);                                               \
  }
#define ASCSIM_SWAP_HOOK(bits, name)                                                               \
  int __tsan_atomic##bits##_compare_exchange_##name(uint##bits##_t* at, uint##bits##_t* old,       \
                                                    uint##bits##_t value, int, int) {              \
    return __atomic_compare_exchange_n(at, old, value, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST); \
  }
#define ASCSIM_ATOMIC_HOOKS(bits)                                                   \
  uint##bits##_t __tsan_atomic##bits##_load(const uint##bits##_t* at, int) {        \
    return __atomic_load_n(at, __ATOMIC_SEQ_CST);                                   \
  }                                                                                 \
  void __tsan_atomic##bits##_store(uint##bits##_t* at, uint##bits##_t value, int) { \
    __atomic_store_n(at, value, __ATOMIC_SEQ_CST);                                  \
  }                                                                                 \
  uint##bits##_t __tsan_atomic##bits##_compare_exchange_val(                        \
      uint##bits##_t* at, uint##bits##_t old, uint##bits##_t value, int, int) {     \
    return __sync_val_compare_and_swap(at, old, value);                             \
  }                                                                                 \
  ASCSIM_SWAP_HOOK(bits, strong)                                                    \
  ASCSIM_SWAP_HOOK(bits, weak)                                                      \
  ASCSIM_FETCH_HOOK(bits, exchange, __atomic_exchange_n)                            \
  ASCSIM_FETCH_HOOK(bits, fetch_add, __atomic_fetch_add)                            \
  ASCSIM_FETCH_HOOK(bits, fetch_sub, __atomic_fetch_sub)                            \
  ASCSIM_FETCH_HOOK(bits, fetch_and, __atomic_fetch_and)                            \
  ASCSIM_FETCH_HOOK(bits, fetch_or, __atomic_fetch_or)                              \
  ASCSIM_FETCH_HOOK(bits, fetch_xor, __atomic_fetch_xor)                            \
  ASCSIM_FETCH_HOOK(bits, fetch_nand, __atomic_fetch_nand)
// NOLINTBEGIN(readability-non-const-parameter, readability-named-parameter)
ASCSIM_ATOMIC_HOOKS(8)
ASCSIM_ATOMIC_HOOKS(16)
ASCSIM_ATOMIC_HOOKS(32)
ASCSIM_ATOMIC_HOOKS(64)
// NOLINTEND(readability-non-const-parameter, readability-named-parameter)
void __tsan_atomic_thread_fence(int /*order*/) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
void __tsan_atomic_signal_fence(int /*order*/) {}

void __tsan_init() {}
void __tsan_func_entry(void* /*caller*/) {}
void __tsan_func_exit(void* /*unused*/) {}
void __tsan_vptr_read(void** /*table*/) {}
void __tsan_vptr_update(void** /*table*/, void* /*value*/) {}
void __tsan_ignore_thread_begin() {}
void __tsan_ignore_thread_end() {}
}
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses)
