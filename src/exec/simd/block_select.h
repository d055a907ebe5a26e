// Select under any mask and strides, a 32-byte block at a time.
#pragma once

#include <cstdint>

namespace ascsim {

// A bit for each lane of a repeat.
struct LaneBits {
  uint64_t words[2];
};

struct BlockSelection {
  struct Blocks {
    uintptr_t address;
    uint64_t repeat_stride;
    uint64_t block_stride;
  };
  Blocks dst;
  Blocks if_set;
  Blocks if_clear;
  const uint8_t* bits;
  uint64_t bits_stride;
  uint64_t repeats;
  LaneBits active;
  LaneBits active_in_last;
  uint32_t element_bytes;  // 2 or 4.
};

// It touches only the blocks that have an active lane, in order.
void SelectBlocks(const BlockSelection& selection);

}  // namespace ascsim
