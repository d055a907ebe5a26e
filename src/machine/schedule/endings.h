// The words for a kernel that ends, or nearly ends, outside any call of the API.
#pragma once

#include "machine/core.h"

namespace ascsim {

// The line of the user's that raised the trap, or else that of the core's last call.
Site SiteOfTrap(const Core& core, const Trap& trap);

Finding ExplainTrap(const Core& core, const Trap& trap, bool on_stack_guard);
// Call it inside the handler of the exception.
Finding ExplainException(const Core& core);
Finding ExplainExit(const Core& core, const Trap& trap, int status);
Finding ExplainDeepStack(const Core& core, size_t bytes, size_t limit);

}  // namespace ascsim
