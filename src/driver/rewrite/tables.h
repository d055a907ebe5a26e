// Arrays that are declared __gm__ outside any function: lookup tables that kernels copy from.
#pragma once

#include "driver/rewrite/source.h"

namespace ascsim {

// Turns each into a reference to device memory, which starts as a copy of its initial value.
void PlaceTablesInGlobalMemory(Source& source);

}  // namespace ascsim
