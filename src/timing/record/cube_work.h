// How many cycles a cube core's pipes spend on an instruction that stays inside the core.
#pragma once

#include "machine/footprint.h"
#include "timing/record/action.h"

namespace ascsim::timing {

// Fills in the action's elements, lanes and cycles, and the shape of a product.
void MeasureCubeWork(const Instruction& instruction, const Footprint& footprint, bool hf32,
                     Action& action);

// Whether the hardware orders this product with the next, so that no barrier stands between them.
bool OrdersItself(const Action& product);

}  // namespace ascsim::timing
