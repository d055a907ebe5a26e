#pragma once

#include <cstdint>

#include "driver/rewrite/source.h"

namespace ascsim {

// Which of a source's compiles a text is for. See ascsim/abi/sides.h.
enum class Side : uint8_t { kOnly, kMain, kExtra };

// An array that is declared __gm__ outside any function becomes a reference to a copy in GM, which
// all sides share.
void PlaceTablesInGlobalMemory(Source& source, Side side);

}  // namespace ascsim
