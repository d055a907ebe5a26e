// The names of the high-level library's calls, and the scratch that each takes. Valid C++11.
#pragma once

#include <cstdint>

#include "ascsim/abi/guard.h"

namespace ascsim {
namespace library {

enum class Function : uint8_t {
#define ASCSIM_LIBRARY_CALL(name, ...) k##name,
#include "ascsim/abi/library_calls.def"
#undef ASCSIM_LIBRARY_CALL
};

// In bytes. `least` is enough to work on whole repeats, and more than `most` gains nothing.
struct ScratchSizes {
  uint32_t most;
  uint32_t least;
};

// For a source of `rows` by `columns` elements, each of `element_bytes`.
__attribute__((visibility("default"))) ScratchSizes MeasureScratch(Function function,
                                                                   uint32_t element_bytes,
                                                                   uint64_t rows, uint64_t columns);

ASCSIM_GUARD_SIZES(LibraryHost, ScratchSizes);

}  // namespace library
}  // namespace ascsim
