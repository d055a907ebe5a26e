// The rule stale-state. On the chip a core's control registers outlive a kernel, while here every
// task starts with the defaults.
#pragma once

#include "ascsim/isa/instruction.h"

namespace ascsim {

class Core;

// The lines at which a task last relied on a mode.
struct ModeUses {
  Site atomic_call = kNoSite;
  Site atomic_store = kNoSite;
  Site counted_call = kNoSite;
};

// For an instruction that takes its mask from the register.
void CheckMaskIsChosen(const Core& core, const Instruction& instruction);
// For a task that has returned.
void CheckModesAreOff(const Core& core);

}  // namespace ascsim
