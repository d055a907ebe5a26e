#pragma once

#include "machine/core.h"

namespace ascsim {

void RunCopy(Core& core, const Instruction& copy);

// Whether stores to this view should bypass the host's caches, which its allocation would only
// flush.
bool ShouldStream(const View& view, uint64_t bytes);
void CopyBytes(const View& dst, Address to, Address from, uint64_t bytes);

}  // namespace ascsim
