#pragma once

#include <cstdio>

#include "ascsim/abi/print.h"
#include "ascsim/api/qualifiers.h"

#if defined(ASCENDC_DUMP) && ASCENDC_DUMP == 0
#define ASCSIM_DUMP_ENABLED 0
#else
#define ASCSIM_DUMP_ENABLED 1
#endif

namespace AscendC {

// `using namespace AscendC` sends the host's printf here too; off a core it prints at once.
template <typename... Args>
int printf(const char* format, Args... args) {
  if (!ASCSIM_DUMP_ENABLED && ascsim::core_state.on_core) return 0;
  return ascsim::Printf(format, args...);
}

template <typename... Args>
int PRINTF(const char* format, Args... args) {
  return AscendC::printf<Args...>(format, args...);
}

}  // namespace AscendC
