// Under callgrind, Count writes the number of instructions that a launch takes.
#pragma once

#include <valgrind/callgrind.h>

#include <cstdlib>
#include <functional>

#include "acl/acl.h"

// The first launch pays for loading, mapping and generating code.
inline void Count(const char* name, const std::function<void()>& launch) {
  for (int round = 0; round < 2; ++round) {
    CALLGRIND_ZERO_STATS;
    launch();
    if (aclrtSynchronizeDevice() != ACL_SUCCESS) std::abort();
  }
  CALLGRIND_DUMP_STATS_AT(name);
}
