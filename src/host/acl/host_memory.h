// How much of the simulated device's memory the host can back.
#pragma once

#include <cstdint>

namespace ascsim::acl {

// No machine has this much, and sizes below it cannot overflow when rounded.
inline constexpr uint64_t kImpossibleBytes = uint64_t{1} << 56;

// The most that this process can hold, including what it holds now. Linux grants allocations beyond
// this, and kills the process when it fills them.
uint64_t HostMemoryLimit();

}  // namespace ascsim::acl
