#pragma once

#include "tiling/tiling_api.h"

namespace optiling {
BEGIN_TILING_DATA_DEF(SquareTiling)
TILING_DATA_FIELD_DEF_STRUCT(TCubeTiling, cube);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Square, SquareTiling)
}  // namespace optiling
