// Races between a core's data cache and its own copies, which go past the cache.
#pragma once

#include "check/races/pipe_races.h"
#include "machine/visibility/data_cache.h"

namespace ascsim {

void CheckPastCache(const Core& core, const Span& span, const PipeAccess& work);
// For a load or a store.
void CheckCached(const Core& core, const CacheLine& line, const ScalarAccess& access);
// For a line that is still dirty when a kernel returns.
void CheckLeftDirty(const Core& core, const CacheLine& line);

}  // namespace ascsim
