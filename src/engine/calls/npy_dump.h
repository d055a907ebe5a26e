#pragma once

#include <cstdint>

#include "ascsim/abi/tensors.h"
#include "machine/core.h"

namespace ascsim {

// Writes what DumpTensor shows as a NumPy file, if ASCSIM_DUMP_DIR names a folder. `shape` may be
// null. A failure is a line on stderr, since it is no fault of the kernel's.
void DumpAsNpy(const Core& core, const Elements& elements, uint32_t label,
               const AscendC::ShapeInfo* shape);

}  // namespace ascsim
