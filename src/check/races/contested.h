#pragma once

#include <set>
#include <vector>

#include "check/races/global_access.h"

namespace ascsim {

// The allocations in which a write may share a byte with another of these accesses. It compares
// whole shapes, so the tiles of a matrix need no shadow of their rows.
std::set<uint32_t> ContestedAllocations(const std::vector<const GlobalAccess*>& accesses);

}  // namespace ascsim
