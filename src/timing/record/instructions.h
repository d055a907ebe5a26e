// Describes an instruction as an action.
#pragma once

#include "machine/core.h"
#include "timing/record/core_record.h"

namespace ascsim::timing {

Unit UnitOf(Pipe pipe);

// The GM side of an instruction as evenly spaced bursts, which is exact unless it has several
// series of them. It has no bytes if the instruction stays inside the core.
Span GlobalSideOf(const Instruction& instruction, const Footprint& footprint);

void AddToKey(const Core& core, const Instruction& instruction, const Footprint& footprint,
              const Span& global, ActionKey& key);
void Describe(const Core& core, const Instruction& instruction, const Footprint& footprint,
              const Span& global, Action& action);

}  // namespace ascsim::timing
