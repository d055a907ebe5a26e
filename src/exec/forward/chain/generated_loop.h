// Machine code for a chain: one loop, which keeps every step's lanes in registers. It rounds where
// the lane kernels do, and so gives their bits.
#pragma once

#include "exec/forward/chain/chain.h"

namespace ascsim {

// Runs the parts from `first` up to `end`; lanes must be whole vectors. Unless the chain walks, it
// prefetches at `ahead`, and `step` bytes further on for each vector if the chain is heavy, or
// else for every two.
using GeneratedLoop = void (*)(const ChainValues& values, uint64_t first, uint64_t end,
                               Address ahead, uint64_t step);

// The code lasts as long as the process. Null if the target, a step or the system does not allow
// it. One thread at a time may call this.
GeneratedLoop GenerateLoop(const Chain& chain, LoopTarget target);

}  // namespace ascsim
