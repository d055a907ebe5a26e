// Stands in for what `ascsim op build` defines, so that linters and editors can read the kernels.
#pragma once

#include "acl/acl.h"
#include "ascsim/op/kernel.h"
#include "kernel_tiling/kernel_tiling.h"

#define DT_FLOAT16 1
#define FORMAT_ND 2
#define DTYPE_X float
#define DTYPE_Y float
#define ORIG_DTYPE_X 0
#define FORMAT_X FORMAT_ND
#define TILING_KEY_VAR 3
#define ROUNDS 1
#define ASCSIM_DEFAULT_TILING AnyTiling

struct Split {
  uint16_t tile;
};

struct AffineTiling {
  uint8_t shiftCount;
  int64_t shifts[3];
  bool negate;
  Split split;
  float scale;
};

struct AnyTiling : AffineTiling {
  uint32_t count;
  TCubeTiling cube;
};
