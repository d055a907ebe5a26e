// The entry points for src/hooks, which is linked into users' code.
#pragma once

#include <cstddef>
#include <cstdint>

#include "ascsim/isa/core_state.h"

namespace ascsim {

using Address = uintptr_t;

// This far above a frame there is only the same stack, and then its guard.
inline constexpr size_t kNearStackBytes = size_t{256} << 10;

// The kernel is about to load or store through a pointer, which may lead anywhere.
ASCSIM_EXPORT void AnnounceRaw(Address address, size_t bytes, bool store, Address return_address);

// The C library's memmove and memset, whose names the hooks have taken.
ASCSIM_EXPORT void* MoveBytes(void* to, const void* from, size_t bytes);
ASCSIM_EXPORT void* FillBytes(void* to, int value, size_t bytes);

}  // namespace ascsim
