// What the high-level library's kernel calls and host functions both name. Valid C++11.
#pragma once

#include <cstdint>

#include "ascsim/abi/data_format.h"

namespace AscendC {

// R is an axis that is reduced, and A one that stays.
enum class ReducePattern : uint32_t { AR, RA, R, ARA, ARAR, ARARA, RAR, RARA };
enum class TopKMode { TOPK_NORMAL, TOPK_NSMALL };
struct TransDataConfig {
  DataFormat srcFormat;
  DataFormat dstFormat;
};

namespace tiling {
#define ASCSIM_FIELD(type, name) type name = 0;
#define ASCSIM_TILING(Name, fields) \
  struct alignas(8) Name {          \
    fields                          \
  };
#include "ascsim/abi/library_tilings.def"
#undef ASCSIM_TILING
#undef ASCSIM_FIELD
}  // namespace tiling

}  // namespace AscendC

#define ASCSIM_TILING(Name, fields) using AscendC::tiling::Name;
#include "ascsim/abi/library_tilings.def"
#undef ASCSIM_TILING

#if __cplusplus >= 201402L
#define ASCSIM_CONSTEXPR_14 constexpr
#else
#define ASCSIM_CONSTEXPR_14 inline
#endif

namespace ascsim {
namespace library {

// It says that all rows are done at once. `sum_bytes` is the size of a sum's type.
template <typename Tiling>
ASCSIM_CONSTEXPR_14 Tiling SoftmaxTilingOf(uint32_t rows, uint32_t columns, uint32_t sum_bytes) {
  Tiling tiling;
  tiling.srcM = tiling.outMaxM = tiling.splitM = tiling.reduceM = rows;
  tiling.srcK = tiling.splitK = columns;
  tiling.srcSize = tiling.splitSize = rows * columns;
  tiling.outMaxK = tiling.reduceK = sum_bytes == 2 ? 16 : 8;
  tiling.outMaxSize = tiling.reduceSize = rows * tiling.reduceK;
  tiling.rangeM = 1;
  return tiling;
}

}  // namespace library
}  // namespace ascsim

#undef ASCSIM_CONSTEXPR_14
