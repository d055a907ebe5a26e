// The tiling key of the launch under way, for kernels that were not compiled for one key.
#pragma once

#include <cstdint>

namespace ascsim {

__attribute__((visibility("default"))) uint64_t& TilingKey();

}  // namespace ascsim
