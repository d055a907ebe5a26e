// The runtime's entry point for the search for a Matmul tiling. Valid C++11.
#pragma once

#include <cstdint>

#include "ascsim/abi/guard.h"
#include "ascsim/abi/library_tilings.h"

namespace ascsim {
namespace matmul {

// One of M, N and K. What is not positive is left to the search.
struct Dimension {
  int32_t whole = -1;
  int32_t share = -1;  // That of one core.
  int32_t least_share = -1;
  int32_t most_share = -1;
  int32_t share_unit = -1;
  int32_t base = -1;
  int32_t least_base = -1;
  int32_t most_base = -1;
};

struct Problem {
  Dimension m;
  Dimension n;
  Dimension k;
  int32_t cores = 1;
  bool splits_k = false;
  int32_t input_bits = 16;
  int32_t result_bits = 32;
  bool a_in_l1 = false;
  bool b_in_l1 = false;
  bool result_in_ub = false;
  bool sparse = false;
  // In bytes.
  int64_t l1 = 512 << 10;
  int64_t l0a = 64 << 10;
  int64_t l0b = 64 << 10;
  int64_t l0c = 128 << 10;
  int64_t ub = 192 << 10;
  int64_t bias_table = 1 << 10;
};

// Fills in the cores, shares, base tiles and buffering. `tiling` holds isBias. False if none fits.
__attribute__((visibility("default"))) bool SearchTiling(const Problem& problem,
                                                         TCubeTiling& tiling);

ASCSIM_GUARD_SIZES(MatmulSearch, Dimension, Problem);

}  // namespace matmul
}  // namespace ascsim
