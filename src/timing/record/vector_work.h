// How many cycles the vector unit spends on an instruction's repeats.
#pragma once

#include "machine/footprint.h"
#include "timing/record/action.h"

namespace ascsim::timing {

// Fills in the action's work and its bank conflicts. Its operands must have been placed.
void MeasureVectorWork(const Instruction& instruction, const Footprint& footprint, Action& action);

}  // namespace ascsim::timing
