// How many cycles a cube core's pipes spend on an instruction that stays inside the core.
#pragma once

#include "machine/footprint.h"
#include "timing/record/recording.h"

namespace ascsim::timing {

// Fills in the action's elements, lanes and cycles, and whether its rate was ever measured.
void MeasureCubeWork(const Instruction& instruction, const Footprint& footprint, bool hf32,
                     Action& action);

}  // namespace ascsim::timing
