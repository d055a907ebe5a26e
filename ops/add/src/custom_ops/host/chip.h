// What the host knows of the chip. kernel/chip_features.h has the kernel's view of the same.
#pragma once

#include <cstdint>
#include <string>

namespace custom_ops {

constexpr uint32_t kKib = 1024;

struct ChipFamily {
  uint32_t ub_bytes = 0;
  bool has_vector_cores = false;  // Apart from its cube cores.
  bool has_copy_pad = false;
  bool has_vector_copy = false;
  bool has_gather = false;
  bool has_wide_transpose = false;
  bool has_int16 = false;
  bool has_int64 = false;
  bool has_bfloat16 = false;
};

struct Chip {
  std::string name;
  ChipFamily family;
  uint32_t cores;
  uint64_t l2_bytes;
};

// The chip of the calling thread's device.
Chip CurrentChip();

}  // namespace custom_ops
