// The library's reductions along an axis.
#pragma once

#include "ascsim/api/library/forms.h"

namespace AscendC {

struct SumParams {
  uint32_t outter = 1, inner = 0, n = 0;
};
struct MeanParams {
  uint32_t outter = 1, inner = 0, n = 0;
};

// R is the axis that is reduced, and A the one that stays.
namespace Pattern::Reduce {
struct AR {
  static constexpr bool kAlongRows = true;
};
struct RA {
  static constexpr bool kAlongRows = false;
};
}  // namespace Pattern::Reduce

// clang-format off
#define ASCSIM_TENSORS (const LocalTensor<T>& dst, const LocalTensor<T>& src)

ASCSIM_BOTH_FORMS(Sum,
                  (typename T, int32_t reduceDim = -1, bool isReuseSource = false,
                   bool isBasicBlock = false),
                  ASCSIM_TENSORS, (, const SumParams& params),
                  lib::ReduceAxis(caller, lib::Of(dst), lib::Of(src),
                                  {params.outter, params.inner, params.n}, true, false))

ASCSIM_BOTH_FORMS(Mean,
                  (typename T, typename accType = T, bool isReuseSource = false,
                   bool isBasicBlock = false, int32_t reduceDim = -1),
                  ASCSIM_TENSORS, (, const MeanParams& params),
                  lib::ReduceAxis(caller, lib::Of(dst), lib::Of(src),
                                  {params.outter, params.inner, params.n}, true,
                                  sizeof(accType) > sizeof(T)))

#define ASCSIM_CALL(Name)                                                                         \
  ASCSIM_BOTH_FORMS(Name, (typename T, typename pattern, bool isReuseSource = false),             \
                    ASCSIM_TENSORS, (, const uint32_t srcShape[], bool srcInnerPad),              \
                    const auto columns = static_cast<uint32_t>(ascsim::RoundUp(                   \
                        srcShape[1], srcInnerPad ? ascsim::kBlockBytes / sizeof(T) : 1));         \
                    lib::ReduceAxis(lib::Spoiling(caller, isReuseSource), lib::Of(dst),           \
                                    lib::Of(src), {srcShape[0], columns, srcShape[1]},            \
                                    pattern::kAlongRows, false))
ASCSIM_CALL(ReduceAll) ASCSIM_CALL(ReduceAny) ASCSIM_CALL(ReduceMax) ASCSIM_CALL(ReduceMean)
ASCSIM_CALL(ReduceMin) ASCSIM_CALL(ReduceProd) ASCSIM_CALL(ReduceSum)
#undef ASCSIM_CALL
#undef ASCSIM_TENSORS

ASCSIM_BOTH_FORMS(ReduceXorSum, (typename T, bool isReuseSource = false),
                  (const LocalTensor<T>& dst, const LocalTensor<T>& src0,
                   const LocalTensor<T>& src1),
                  (, uint32_t calCount),
                  lib::SumOfXor(lib::Spoiling(caller, isReuseSource), lib::Of(dst), lib::Of(src0),
                                lib::Of(src1), calCount))
// clang-format on

}  // namespace AscendC
