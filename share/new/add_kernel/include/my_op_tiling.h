// How the work is divided. The host computes it, and the kernel receives it by value.
#pragma once

#include <cstdint>

struct MyOpTilingData {
  uint64_t length;        // Elements in each array.
  uint64_t block_length;  // Elements for each block. The last block may get fewer.
  uint32_t tile_length;   // Elements that a core holds at a time.
  uint32_t blocks;
};

// `length` and `cores` are at least 1.
inline MyOpTilingData ComputeMyOpTiling(uint64_t length, uint64_t cores) {
  // Three queues of two tiles take 96 KiB of the Unified Buffer, which has at least 192.
  constexpr uint32_t kTileLength = 4096;
  // Global memory is fastest in whole units of 512 bytes.
  constexpr uint64_t kUnit = 512 / sizeof(float);

  const auto divide_up = [](uint64_t a, uint64_t b) { return (a + b - 1) / b; };
  // Starting a core takes time, so a short array gets only as many as it has tiles.
  const uint64_t tiles = divide_up(length, kTileLength);
  const uint64_t share = divide_up(length, tiles < cores ? tiles : cores);
  const uint64_t block_length = divide_up(share, kUnit) * kUnit;
  return {length, block_length, kTileLength,
          static_cast<uint32_t>(divide_up(length, block_length))};
}
