// What the tiling function hands the kernel.
#pragma once

#include <cstdint>

struct MyOpCustomTilingData {
  uint64_t length;       // Elements in each tensor.
  uint32_t tile_length;  // Elements that a core holds at a time.
  float scale;
};
