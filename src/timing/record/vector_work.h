// How many cycles the vector unit spends on an instruction's repeats, and what UB's banks add.
#pragma once

#include "machine/footprint.h"
#include "timing/record/recording.h"

namespace ascsim::timing {

// Fills in the action's elements, lanes, cycles, conflicts and collisions.
void MeasureVectorWork(const Instruction& instruction, const Footprint& footprint, Address ub_begin,
                       Action& action);

}  // namespace ascsim::timing
