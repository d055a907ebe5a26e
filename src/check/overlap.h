#pragma once

#include "machine/core.h"

namespace ascsim {

// The rules on how a regular vector instruction's destination may overlap itself and its sources.
void CheckOverlap(const Core& core, const Instruction& instruction);

}  // namespace ascsim
