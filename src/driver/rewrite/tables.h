// Arrays that are declared __gm__ outside any function: lookup tables that kernels copy from.
#pragma once

#include <optional>

#include "ascsim/isa/cores.h"
#include "driver/rewrite/source.h"

namespace ascsim {

// Turns each into a reference to device memory, which starts as a copy of its initial value.
// `side` is empty unless the source is compiled for two sides, which then share that memory.
void PlaceTablesInGlobalMemory(Source& source, std::optional<CoreKind> side);

}  // namespace ascsim
