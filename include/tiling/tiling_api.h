// Host-side tiling. Valid C++11.
#pragma once

// It includes more than it needs, because programs rely on the vendor's header to.
#include <iostream>

#include "ascsim/api/library/host_sizes.h"
#include "ascsim/api/library/host_tilings.h"
#include "ascsim/api/matmul/host_tiling.h"
#include "ascsim/api/shared_constants.h"
#include "graph/tensor.h"
#include "kernel_tiling/kernel_tiling.h"
#include "register/tilingdata_base.h"
#include "tiling/platform/platform_ascendc.h"
