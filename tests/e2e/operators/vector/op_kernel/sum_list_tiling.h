#pragma once

#include <cstdint>

struct SumListTiling {
  uint32_t count;
  float scale;
};
