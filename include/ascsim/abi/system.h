// The runtime's entry points for a block's surroundings: its workspace, its clock, its failure.
#pragma once

#include <cstddef>
#include <cstdint>

#include "ascsim/abi/print.h"
#include "ascsim/isa/site.h"

namespace ascsim {

// 0 until this block sets it.
ASCSIM_EXPORT uintptr_t& SystemWorkspace();

// Grows with every call that the block makes. It measures no time, so that runs repeat exactly.
ASCSIM_EXPORT int64_t ReadCycleCounter();

// Ends the core with an assertion finding, or aborts the host. Trap() has no `condition`.
[[noreturn]] ASCSIM_EXPORT void FailFormatted(const char* condition, Site site, const char* format,
                                              const PrintArgument* arguments, size_t count);

template <typename... Args>
[[noreturn]] void FailAssertion(const char* condition, Site site, const char* format = "",
                                Args... args) {
  const PrintArgument arguments[] = {ToPrintArgument(args)..., {}};
  FailFormatted(condition, site, format, arguments, sizeof...(Args));
}

}  // namespace ascsim
