// Matmul, for kernels. The host's tiling classes are in tiling/tiling_api.h.
#pragma once

#include "kernel_operator.h"

#include "ascsim/hide_short_macros.h"

#include "ascsim/api/matmul/object.h"

#include "ascsim/restore_short_macros.h"

namespace matmul = AscendC;
