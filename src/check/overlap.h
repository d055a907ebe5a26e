#pragma once

#include "machine/core.h"

namespace ascsim {

// The rules on how a regular vector instruction's destination may overlap itself and its sources.
// Any other instruction passes. True if it does.
bool CheckOverlap(const Core& core, const Instruction& instruction, const Footprint& footprint);

}  // namespace ascsim
