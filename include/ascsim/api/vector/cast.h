#pragma once

#include <type_traits>

#include "ascsim/api/vector/lanewise.h"

namespace AscendC {

enum class RoundMode : uint8_t {
  CAST_NONE,
  CAST_RINT,
  CAST_FLOOR,
  CAST_CEIL,
  CAST_ROUND,
  CAST_TRUNC,
  CAST_ODD
};

template <typename T, typename U>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode roundMode, uint32_t count,
          ascsim::Site site = {}) {
  using Wide = std::conditional_t<(sizeof(T) > sizeof(U)), T, U>;
  constexpr uint8_t kDstBlocks = DEFAULT_REPEAT_STRIDE * sizeof(T) / sizeof(Wide);
  constexpr uint8_t kSrcBlocks = DEFAULT_REPEAT_STRIDE * sizeof(U) / sizeof(Wide);
  ascsim::RequireSupport<ascsim::Op::kCast, T>();
  ascsim::IssueUnary<ascsim::Op::kCast, T, U>(
      dst.view(), src.view(), 0, static_cast<uint8_t>(roundMode),
      ascsim::FirstLanes<Wide>(count, site), {1, 1, kDstBlocks, kSrcBlocks}, site);
}

}  // namespace AscendC
