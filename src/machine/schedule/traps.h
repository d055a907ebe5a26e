// Turns the signals that a kernel's raw pointers and divisions raise into faults of its core.
#pragma once

#include "machine/core.h"

namespace ascsim {

// Call on every thread that runs cores.
void CatchTrapsOnThisThread();

// Offers traps outside kernels to `handler`, which returns true if the access can be retried.
void SetHostTrapHandler(bool (*handler)(const Trap&));

}  // namespace ascsim
