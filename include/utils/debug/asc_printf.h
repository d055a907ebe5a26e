#pragma once

#include <cstdio>

#include "ascsim/abi/print.h"
#include "ascsim/api/qualifiers.h"

namespace AscendC {

// `using namespace AscendC` sends the host's printf here too; off a core it prints at once.
template <typename... Args>
int printf(const char* format, Args... args) {
  return ascsim::Printf(format, args...);
}

template <typename... Args>
int PRINTF(const char* format, Args... args) {
  return ascsim::Printf(format, args...);
}

}  // namespace AscendC
