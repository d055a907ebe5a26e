#pragma once

#include "tiling/tiling_api.h"

constexpr int32_t kSide = 32;

// Each of a block's two vector cores takes half of the rows.
template <typename Tiling>
bool Search(Tiling& tiling) {
  using namespace matmul_tiling;
  MultiCoreMatmulTiling search;
  search.SetAType(TPosition::GM, CubeFormat::ND, DataType::DT_FLOAT);
  search.SetBType(TPosition::GM, CubeFormat::ND, DataType::DT_FLOAT);
  search.SetShape(kSide, kSide, kSide);
  search.SetSingleShape(kSide / 2, kSide, kSide);
  search.SetDim(2);
  return search.GetTiling(tiling) == 0;
}
