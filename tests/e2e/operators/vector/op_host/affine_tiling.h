#pragma once

#include "register/tilingdata_base.h"

namespace optiling {

BEGIN_TILING_DATA_DEF(Split)
TILING_DATA_FIELD_DEF(uint16_t, tile);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(SplitOp, Split)

// The odd order makes host and kernel agree on padding.
BEGIN_TILING_DATA_DEF(AffineTiling)
TILING_DATA_FIELD_DEF(uint8_t, shiftCount);
TILING_DATA_FIELD_DEF_ARR(int64_t, 3, shifts);
TILING_DATA_FIELD_DEF(bool, negate);
TILING_DATA_FIELD_DEF_STRUCT(Split, split);
TILING_DATA_FIELD_DEF(float, scale);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Affine, AffineTiling)

}  // namespace optiling
