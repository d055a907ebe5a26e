#pragma once

#include "ascsim/isa/instruction.h"

namespace ascsim {

// The work of an atomic copy. The scheduler runs these one at a time, so plain stores do.
void CombineAtomically(const Registers& registers, Address dst, Address src, uint64_t bytes);

}  // namespace ascsim
