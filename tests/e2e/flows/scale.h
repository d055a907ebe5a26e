#pragma once

#include <cstdint>

constexpr uint32_t kBlocks = 2;
constexpr uint32_t kPerBlock = 16;

struct Scale {
  uint32_t per_block;
  float factor;
};
