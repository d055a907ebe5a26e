// The library's normalisations. They choose their own pieces, so a tiling only gives the shape.
#pragma once

#include "ascsim/abi/library_tilings.h"
#include "ascsim/api/library/forms.h"

namespace AscendC {

struct LayerNormConfig {
  bool isNoBeta = false, isNoGamma = false, isOnlyOutput = false, isOutputRstd = true;
};
inline constexpr LayerNormConfig LNCFG_NORM{};
struct LayerNormPara {
  uint32_t aLength, rLength, rLengthWithPadding;
};
struct LayerNormGradShapeInfo {
  DataFormat dataFormat = DataFormat::ND;
};

struct NormalizeConfig {
  ReducePattern reducePattern = ReducePattern::AR;
  int32_t aLength = -1;
  bool isNoBeta = false, isNoGamma = false, isOnlyOutput = false;
};
inline constexpr NormalizeConfig NLCFG_NORM{};
struct NormalizePara {
  uint32_t aLength, rLength, rLengthWithPadding;
};

struct WelfordUpdateConfig {
  bool isInplace = false;
};
inline constexpr WelfordUpdateConfig WFUPDATE_DEFAULT_CFG{};
struct WelfordUpdateParam {
  uint32_t rnLength, abLength, abComputeLength;
  float nRec;
};
struct WelfordFinalizePara {
  uint32_t rnLength = 0, abLength = 0;
  uint32_t headCount = 0, headCountLength = 0, tailCount = 0, tailCountLength = 0;
  float abRec = 0, rRec = 0, rRecWithCorrection = 0;
};

}  // namespace AscendC

namespace ascsim::library {

template <typename Tiling>
Matrix RowsOfTiling(const Tiling& tiling) {
  return {tiling.bLength * tiling.sLength, tiling.hLength, tiling.originalHLength};
}

inline NormOperands NormOf(const Elements& dst, const Elements& src, const Elements& gamma,
                           const Elements& beta, Matrix shape, float epsilon,
                           const Elements& mean = kAbsent, const Elements& variance = kAbsent) {
  NormOperands operands{dst, src, gamma, beta, mean, variance};
  operands.shape = shape;
  operands.epsilon = epsilon;
  return operands;
}

inline SampleCounts SamplesOf(const Elements& counts, const AscendC::WelfordFinalizePara& para) {
  const bool even = para.tailCountLength == 0;
  return {counts,
          para.abLength,
          even ? para.abLength : para.headCountLength,
          static_cast<float>(even ? para.rnLength : para.headCount),
          static_cast<float>(para.tailCount),
          para.rRec};
}

}  // namespace ascsim::library

namespace AscendC {

// clang-format off
#define ASCSIM_RESULTS                                                                        \
  const LocalTensor<T>& dst, const LocalTensor<T>& mean, const LocalTensor<T>& variance, \
  const LocalTensor<T>& src
#define ASCSIM_WEIGHTS(Weight) const LocalTensor<Weight>& gamma, const LocalTensor<Weight>& beta
#define ASCSIM_NORM_OF(...)                                                                   \
  lib::NormOf(lib::Of(dst), lib::Of(src), lib::Of(gamma), lib::Of(beta), __VA_ARGS__, epsilon, \
              lib::Of(mean), lib::Of(variance))
#define ASCSIM_REUSING lib::Spoiling(caller, lib::ReusesFloats<T>(isReuseSource))

ASCSIM_BOTH_FORMS(LayerNorm, (typename T, bool isReuseSource = false),
                  (ASCSIM_RESULTS, ASCSIM_WEIGHTS(T)), (, T epsilon, const LayerNormTiling& tiling),
                  lib::NormalizeRows(ASCSIM_REUSING, ASCSIM_NORM_OF(lib::RowsOfTiling(tiling))))

ASCSIM_BOTH_FORMS(LayerNorm,
                  (typename U, typename T, bool isReuseSource = false,
                   const LayerNormConfig& config = LNCFG_NORM),
                  (const LocalTensor<T>& dst, const LocalTensor<float>& mean,
                   const LocalTensor<float>& rstd, const LocalTensor<T>& src, ASCSIM_WEIGHTS(U),
                   float epsilon),
                  (, const LayerNormPara& para, const LayerNormSeparateTiling& /*tiling*/),
                  auto operands = lib::NormOf(
                      lib::Of(dst), lib::Of(src), lib::OfIf(!config.isNoGamma, gamma),
                      lib::OfIf(!config.isNoBeta, beta),
                      {para.aLength, para.rLengthWithPadding, para.rLength}, epsilon, lib::Of(mean));
                  operands.inverse_deviation = lib::Of(rstd);
                  lib::NormalizeRows(caller, operands))

ASCSIM_BOTH_FORMS(Normalize,
                  (typename U, typename T, bool isReuseSource = false,
                   const NormalizeConfig& config = NLCFG_NORM),
                  (const LocalTensor<T>& dst, const LocalTensor<float>& rstd,
                   const LocalTensor<float>& mean, const LocalTensor<float>& variance,
                   const LocalTensor<T>& src, ASCSIM_WEIGHTS(U)),
                  (, float epsilon, const NormalizePara& para),
                  auto operands = lib::NormOf(
                      lib::Of(dst), lib::Of(src), lib::OfIf(!config.isNoGamma, gamma),
                      lib::OfIf(!config.isNoBeta, beta),
                      {para.aLength, para.rLengthWithPadding, para.rLength}, epsilon, lib::Of(mean),
                      lib::Of(variance));
                  operands.inverse_deviation = lib::Of(rstd);
                  lib::NormalizeRows(caller, operands))

ASCSIM_BOTH_FORMS(RmsNorm, (typename T, bool isBasicBlock = false),
                  (const LocalTensor<T>& dst, const LocalTensor<T>& src,
                   const LocalTensor<T>& gamma),
                  (, T epsilon, const RmsNormTiling& tiling),
                  lib::NormalizeRows(caller,
                                     lib::NormOf(lib::Of(dst), lib::Of(src), lib::Of(gamma),
                                                 lib::kAbsent, lib::RowsOfTiling(tiling), epsilon)))

// The reference names the third result rstd, but the vendor's example checks it as the variance.
ASCSIM_BOTH_FORMS(DeepNorm, (typename T, bool isReuseSource = false, bool isBasicBlock = false),
                  (ASCSIM_RESULTS, const LocalTensor<T>& gx, const LocalTensor<T>& beta,
                   const LocalTensor<T>& gamma),
                  (, T alpha, T epsilon, const DeepNormTiling& tiling),
                  auto operands = ASCSIM_NORM_OF(lib::RowsOfTiling(tiling));
                  operands.other = lib::Of(gx);
                  operands.alpha = alpha;
                  lib::NormalizeRows(ASCSIM_REUSING, operands))

ASCSIM_BOTH_FORMS(BatchNorm, (typename T, bool isReuseSource = false, bool isBasicBlock = false),
                  (ASCSIM_RESULTS, ASCSIM_WEIGHTS(T)), (, T epsilon, const BatchNormTiling& tiling),
                  lib::NormalizeColumns(caller, ASCSIM_NORM_OF({tiling.originalBLength,
                                                                tiling.meanVarSize,
                                                                tiling.meanVarSize})))

ASCSIM_BOTH_FORMS(GroupNorm, (typename T, bool isReuseSource = false),
                  (ASCSIM_RESULTS, ASCSIM_WEIGHTS(T)), (, T epsilon, const GroupNormTiling& tiling),
                  lib::NormalizeGroups(
                      ASCSIM_REUSING,
                      ASCSIM_NORM_OF({tiling.n * tiling.c, tiling.hwAlignSize, tiling.hw}),
                      tiling.c, tiling.g))

ASCSIM_BOTH_FORMS(LayerNormGrad, (typename T, bool isReuseSource = false),
                  (const LocalTensor<T>& dst, const LocalTensor<T>& resForGamma,
                   const LocalTensor<T>& dy, const LocalTensor<T>& src,
                   const LocalTensor<T>& variance, const LocalTensor<T>& mean,
                   const LocalTensor<T>& gamma),
                  (, T epsilon, const LayerNormGradTiling& tiling,
                   const LayerNormGradShapeInfo& /*shapeInfo*/ = {}),
                  auto operands = lib::NormOf(lib::Of(dst), lib::Of(src), lib::Of(gamma),
                                              lib::kAbsent, lib::RowsOfTiling(tiling), epsilon,
                                              lib::Of(mean), lib::Of(variance));
                  operands.other = lib::Of(dy);
                  operands.normalized = lib::Of(resForGamma);
                  lib::NormGradient(ASCSIM_REUSING, operands))

ASCSIM_BOTH_FORMS(LayerNormGradBeta, (typename T, bool isReuseSource = false),
                  (ASCSIM_WEIGHTS(T), const LocalTensor<T>& resForGamma, const LocalTensor<T>& dy),
                  (, const LayerNormGradBetaTiling& tiling),
                  auto operands = lib::NormOf(lib::kAbsent, lib::Of(dy), lib::Of(gamma),
                                              lib::Of(beta), lib::RowsOfTiling(tiling), 0);
                  operands.normalized = lib::Of(resForGamma);
                  lib::NormWeightGradients(ASCSIM_REUSING, operands))

#define ASCSIM_MOMENTS(Moment)                                            \
  const LocalTensor<Moment>& mean, const LocalTensor<Moment>& variance, \
  const LocalTensor<Moment>& inMean, const LocalTensor<Moment>& inVariance
#define ASCSIM_MOMENTS_OF {lib::Of(mean), lib::Of(variance)}, {lib::Of(inMean), lib::Of(inVariance)}

ASCSIM_BOTH_FORMS(WelfordUpdate,
                  (typename T, typename U, bool isReuseSource = false,
                   const WelfordUpdateConfig& config = WFUPDATE_DEFAULT_CFG),
                  (ASCSIM_MOMENTS(U), const LocalTensor<T>& src), (, const WelfordUpdateParam& para),
                  lib::UpdateMoments(ASCSIM_REUSING, ASCSIM_MOMENTS_OF, lib::Of(src),
                                     {para.rnLength, para.abLength, para.abComputeLength}, para.nRec,
                                     config.isInplace))
ASCSIM_BOTH_FORMS(WelfordFinalize, (bool isReuseSource = false, typename T = float),
                  (ASCSIM_MOMENTS(float)), (, const WelfordFinalizePara& para),
                  lib::MergeMoments(caller, ASCSIM_MOMENTS_OF, lib::SamplesOf(lib::kAbsent, para)))
ASCSIM_BOTH_FORMS(WelfordFinalize, (bool isReuseSource = false, typename T = float),
                  (ASCSIM_MOMENTS(float), const LocalTensor<int32_t>& counts),
                  (, const WelfordFinalizePara& para),
                  lib::MergeMoments(caller, ASCSIM_MOMENTS_OF,
                                    lib::SamplesOf(lib::Of(counts), para)))

#undef ASCSIM_MOMENTS_OF
#undef ASCSIM_MOMENTS
#undef ASCSIM_REUSING
#undef ASCSIM_NORM_OF
#undef ASCSIM_WEIGHTS
#undef ASCSIM_RESULTS
// clang-format on

}  // namespace AscendC
