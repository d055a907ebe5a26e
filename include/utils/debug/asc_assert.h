// Assertions. One that fails in a kernel ends its core with a finding; on the host it aborts.
#pragma once
#pragma GCC system_header  // -pedantic objects to leaving the message out.

#include <cassert>

#include "ascsim/abi/system.h"
#include "utils/debug/asc_printf.h"

#if !ASCSIM_DUMP_ENABLED
#define ascendc_assert(...) static_cast<void>(0)
#else
#define ascendc_assert(condition, ...) \
  (static_cast<bool>(condition)        \
       ? static_cast<void>(0)          \
       : ::ascsim::FailAssertion(#condition, {__FILE__, __LINE__}, ##__VA_ARGS__))
#endif

#undef assert
#ifdef NDEBUG
#define assert(...) static_cast<void>(0)
#else
#define assert ascendc_assert
#endif

// As on the device, these exist only in the CPU debugging build.
#ifndef ASSERT
#ifdef ASCENDC_CPU_DEBUG
#define ASSERT(condition)      \
  do {                         \
    ascendc_assert(condition); \
  } while (false)
#else
#define ASSERT(...)
#endif
#endif

#ifndef ASSERT_MSG
#ifdef ASCENDC_CPU_DEBUG
#define ASSERT_MSG ascendc_assert
#else
#define ASSERT_MSG(...)
#endif
#endif

#ifdef ASCENDC_CPU_DEBUG
#define KERNEL_LOG(level, ...) (::ascsim::Printf(__VA_ARGS__), ::ascsim::Printf("\n"))
#define ASCENDC_ASSERT(condition, behavior)                      \
  do {                                                           \
    if (!(condition)) {                                          \
      behavior;                                                  \
      ::ascsim::FailAssertion(#condition, {__FILE__, __LINE__}); \
    }                                                            \
  } while (false)
#else
#define KERNEL_LOG(...)
#define ASCENDC_ASSERT(...)
#endif

namespace AscendC {

[[noreturn]] inline void Trap(ascsim::Site site = {}) { ascsim::FailAssertion(nullptr, site); }

}  // namespace AscendC
