#pragma once

#include "ascsim/isa/instruction.h"

namespace ascsim {

// The user's line that holds a machine instruction, for the few places where no call can carry a
// Site. It asks addr2line, so it needs debug information; without, it gives `fallback`.
Site SiteOfInstruction(Address instruction, Site fallback);

}  // namespace ascsim
