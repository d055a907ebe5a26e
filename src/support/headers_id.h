#pragma once

#include <cstdint>

namespace ascsim {

// A digest of the public headers that this was built from. cmake/HeadersId.cmake defines it.
uint64_t HeadersId();

}  // namespace ascsim
