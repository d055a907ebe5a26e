// The library's element-wise maths and activations, and CumSum.
#pragma once

#include "ascsim/api/library/forms.h"

// Kernels also pass these calls as function pointers. See ASCSIM_POINTER_FORM.
#define ASCSIM_LIBRARY_POINTER_FORM(Name)                                                   \
  template <typename T, bool isReuseSource = false, typename Result, typename... Rest>      \
  [[gnu::noinline]] Result Name(const LocalTensor<T>& dst, Rest... rest) {                  \
    return Name<T, isReuseSource>(dst, rest...,                                             \
                                  ascsim::SiteOfIndirectCall(__builtin_return_address(0))); \
  }

#define ASCSIM_REUSE (typename T, bool isReuseSource = false)
#define ASCSIM_ONE_SOURCE const LocalTensor<T>&dst, const LocalTensor<T>&src
#define ASCSIM_TWO_SOURCES ASCSIM_ONE_SOURCE, const LocalTensor<T>& src1
#define ASCSIM_MAP(caller, second, parameter, count) \
  lib::MapElements(caller, lib::Of(dst), lib::SourceOf<kCall>(src), second, parameter, count)

// With a count, and for the whole of `counted`.
#define ASCSIM_MAP_FORMS(Name, Sources, counted, caller, second, parameter) \
  ASCSIM_LIBRARY_POINTER_FORM(Name)                                         \
  ASCSIM_BOTH_FORMS(Name, ASCSIM_REUSE, Sources, (, uint32_t calCount),     \
                    ASCSIM_MAP(caller, second, parameter, calCount))        \
  ASCSIM_BOTH_FORMS(Name, ASCSIM_REUSE, Sources, (),                        \
                    ASCSIM_MAP(caller, second, parameter, counted.GetSize()))

namespace AscendC {

#define ASCSIM_CALL(Name) \
  ASCSIM_MAP_FORMS(Name, (ASCSIM_ONE_SOURCE), src, caller, lib::kNoArgument, 0)
// clang-format off
ASCSIM_CALL(Acos) ASCSIM_CALL(Acosh) ASCSIM_CALL(Asin) ASCSIM_CALL(Asinh) ASCSIM_CALL(Atan)
ASCSIM_CALL(Atanh) ASCSIM_CALL(Ceil) ASCSIM_CALL(Cosh) ASCSIM_CALL(Erf) ASCSIM_CALL(Erfc)
ASCSIM_CALL(Floor) ASCSIM_CALL(Frac) ASCSIM_CALL(Log) ASCSIM_CALL(Log10) ASCSIM_CALL(Log2)
ASCSIM_CALL(Round) ASCSIM_CALL(Sigmoid) ASCSIM_CALL(Sign) ASCSIM_CALL(Sinh) ASCSIM_CALL(Tan)
ASCSIM_CALL(Tanh) ASCSIM_CALL(Trunc)
#undef ASCSIM_CALL

#define ASCSIM_CALL(Name)                          \
  ASCSIM_MAP_FORMS(Name, (ASCSIM_ONE_SOURCE), src, \
                   lib::Spoiling(caller, lib::ReusesFloats<T>(isReuseSource)), lib::kNoArgument, 0)
ASCSIM_CALL(Cos) ASCSIM_CALL(Digamma) ASCSIM_CALL(Lgamma) ASCSIM_CALL(Sin)
#undef ASCSIM_CALL

#define ASCSIM_CALL(Name) \
  ASCSIM_MAP_FORMS(Name, (ASCSIM_TWO_SOURCES), src, caller, lib::ArgumentOf(src1), 0)
ASCSIM_CALL(Fmod) ASCSIM_CALL(GeGLU) ASCSIM_CALL(Power) ASCSIM_CALL(ReGlu) ASCSIM_CALL(Xor)
#undef ASCSIM_CALL

#define ASCSIM_CALL(Name)                                                                        \
  ASCSIM_BOTH_FORMS(Name, (typename T, bool highPrecision = false, bool highPerformance = false), \
                    (ASCSIM_ONE_SOURCE), (, uint32_t dataSize),                                  \
                    ASCSIM_MAP(caller, lib::kNoArgument, 0, dataSize))
ASCSIM_CALL(FasterGelu) ASCSIM_CALL(FasterGeluV2) ASCSIM_CALL(Gelu)
#undef ASCSIM_CALL

#define ASCSIM_CALL(Name)                                                                     \
  ASCSIM_BOTH_FORMS(Name, ASCSIM_REUSE, (ASCSIM_ONE_SOURCE), (, T scalar, uint32_t calCount), \
                    ASCSIM_MAP(caller, lib::kNoArgument, scalar, calCount))
ASCSIM_CALL(ClampMax) ASCSIM_CALL(ClampMin)
#undef ASCSIM_CALL

#define ASCSIM_CALL(Sources, counted)                                                           \
  ASCSIM_BOTH_FORMS(Power, ASCSIM_REUSE, Sources, (, uint32_t calCount),                        \
                    ASCSIM_MAP(caller, lib::ArgumentOf(src1), 0, calCount))                     \
  ASCSIM_BOTH_FORMS(Power, ASCSIM_REUSE, Sources, (),                                           \
                    ASCSIM_MAP(caller, lib::ArgumentOf(src1), 0, counted.GetSize()))
ASCSIM_CALL((ASCSIM_ONE_SOURCE, const T& src1), src)
ASCSIM_CALL((const LocalTensor<T>& dst, const T& src, const LocalTensor<T>& src1), src1)
#undef ASCSIM_CALL

ASCSIM_MAP_FORMS(SwiGLU, (ASCSIM_TWO_SOURCES, const float& scalarValue), src, caller,
                 lib::ArgumentOf(src1), scalarValue)
ASCSIM_PLAIN_FORM(Silu, Silu, ASCSIM_REUSE, (ASCSIM_ONE_SOURCE, uint32_t dataSize),
                  ASCSIM_MAP(caller, lib::kNoArgument, 0, dataSize))
ASCSIM_PLAIN_FORM(Swish, Swish, ASCSIM_REUSE, (ASCSIM_ONE_SOURCE, uint32_t dataSize, T scalarValue),
                  ASCSIM_MAP(caller, lib::kNoArgument, scalarValue, dataSize))
ASCSIM_BOTH_FORMS(Exp, (typename T, uint8_t taylorExpandLevel, bool isReuseSource = false),
                  (ASCSIM_ONE_SOURCE), (, uint32_t calCount),
                  ASCSIM_MAP(lib::Spoiling(caller, lib::ReusesFloats<T>(isReuseSource)),
                             lib::kNoArgument, taylorExpandLevel, calCount))
ASCSIM_SCRATCH_FORM(Axpy, Axpy, (typename T, typename U, bool isReuseSource = false),
                    (const LocalTensor<T>& dst, const LocalTensor<U>& src, U scalarValue),
                    (, uint32_t calCount),
                    ASCSIM_MAP(caller, lib::kNoArgument, scalarValue, calCount))

enum class CumSumAlgorithm { CUMSUM_ALGORITHM_LINEBYLINE, CUMSUM_ALGORITHM_SKLANSKY };
struct CumSumConfig {
  bool isLastAxis = true;
  bool isReuseSource = false;
  bool outputLastRow = false;
  CumSumAlgorithm algorithm = CumSumAlgorithm::CUMSUM_ALGORITHM_LINEBYLINE;
};
inline constexpr CumSumConfig defaultCumSumConfig{true, false, true};
struct CumSumInfo {
  uint32_t outter = 0;
  uint32_t inner = 0;
};

ASCSIM_BOTH_FORMS(CumSum, (typename T, const CumSumConfig& config = defaultCumSumConfig),
                  (const LocalTensor<T>& dst, const LocalTensor<T>& lastRow,
                   const LocalTensor<T>& src),
                  (, const CumSumInfo& info),
                  lib::AddUp(caller, lib::Of(dst),
                             lib::OfIf(config.outputLastRow && lastRow.GetSize() != 0, lastRow),
                             lib::Of(src), {info.outter, info.inner, info.inner},
                             config.isLastAxis))
// clang-format on

}  // namespace AscendC

#undef ASCSIM_MAP_FORMS
#undef ASCSIM_MAP
#undef ASCSIM_TWO_SOURCES
#undef ASCSIM_ONE_SOURCE
#undef ASCSIM_REUSE
#undef ASCSIM_LIBRARY_POINTER_FORM
