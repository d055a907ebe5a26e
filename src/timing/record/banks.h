// What UB's banks add to a vector instruction.
#pragma once

#include "timing/record/action.h"

namespace ascsim::timing {

// Addresses that differ by a multiple of this lie in the same bank group.
inline constexpr uint32_t kBankRowBytes = 512;

// Sets the action's conflicts and collisions from where its operands lie.
void CountBankConflicts(Action& action);

}  // namespace ascsim::timing
