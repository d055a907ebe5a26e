// The best-known names of the high-level library, except Matmul's. See refusal.h.
#pragma once

#include <cstdint>

#include "ascsim/api/local_tensor.h"
#include "ascsim/api/unsupported/refusal.h"
#include "kernel_tiling/kernel_tiling.h"

namespace AscendC {

struct SoftMaxShapeInfo {
  ascsim::Anything srcM{}, srcK{}, oriSrcM{}, oriSrcK{};
};
struct SumParams {
  ascsim::Anything outter{}, inner{}, n{};
};
using MeanParams = SumParams;
struct CumSumInfo {
  ascsim::Anything outter{}, inner{};
};
struct SelectWithBytesMaskShapeInfo {
  ascsim::Anything firstAxis{}, srcLastAxis{}, maskLastAxis{};
};
struct CumSumConfig {
  ascsim::Anything isLastAxis{}, isReuseSource{}, outputLastRow{};
};
struct SoftmaxConfig {
  ascsim::Anything isCheckTiling{}, oriSrcM{}, oriSrcK{}, mode{};
};

namespace Pattern::Reduce {
struct AR;
struct RA;
}  // namespace Pattern::Reduce

#define ASCSIM_LIBRARY_CALL(Name) \
  ASCSIM_STUB(RefuseLibrary, Name, typename T = void, auto... values)
// clang-format off
ASCSIM_LIBRARY_CALL(Acos) ASCSIM_LIBRARY_CALL(Acosh) ASCSIM_LIBRARY_CALL(Arange)
ASCSIM_LIBRARY_CALL(ArithProgression) ASCSIM_LIBRARY_CALL(AscendAntiQuant)
ASCSIM_LIBRARY_CALL(AscendDequant) ASCSIM_LIBRARY_CALL(AscendQuant) ASCSIM_LIBRARY_CALL(Asin)
ASCSIM_LIBRARY_CALL(Asinh) ASCSIM_LIBRARY_CALL(Atan) ASCSIM_LIBRARY_CALL(Atanh)
ASCSIM_LIBRARY_CALL(BatchNorm) ASCSIM_LIBRARY_CALL(BroadCast) ASCSIM_LIBRARY_CALL(Broadcast)
ASCSIM_LIBRARY_CALL(Ceil) ASCSIM_LIBRARY_CALL(ClampMax) ASCSIM_LIBRARY_CALL(ClampMin)
ASCSIM_LIBRARY_CALL(Cos) ASCSIM_LIBRARY_CALL(Cosh) ASCSIM_LIBRARY_CALL(CumSum)
ASCSIM_LIBRARY_CALL(DeepNorm) ASCSIM_LIBRARY_CALL(Digamma) ASCSIM_LIBRARY_CALL(DropOut)
ASCSIM_LIBRARY_CALL(Erf) ASCSIM_LIBRARY_CALL(Erfc) ASCSIM_LIBRARY_CALL(FasterGelu)
ASCSIM_LIBRARY_CALL(FasterGeluV2) ASCSIM_LIBRARY_CALL(Floor) ASCSIM_LIBRARY_CALL(Fmod)
ASCSIM_LIBRARY_CALL(Frac) ASCSIM_LIBRARY_CALL(GeGLU) ASCSIM_LIBRARY_CALL(Gelu)
ASCSIM_LIBRARY_CALL(GroupNorm) ASCSIM_LIBRARY_CALL(LayerNorm) ASCSIM_LIBRARY_CALL(LayerNormGrad)
ASCSIM_LIBRARY_CALL(Lgamma) ASCSIM_LIBRARY_CALL(Log) ASCSIM_LIBRARY_CALL(Log10)
ASCSIM_LIBRARY_CALL(Log2) ASCSIM_LIBRARY_CALL(LogSoftMax) ASCSIM_LIBRARY_CALL(Mean)
ASCSIM_LIBRARY_CALL(Pad) ASCSIM_LIBRARY_CALL(Power) ASCSIM_LIBRARY_CALL(ReGlu)
ASCSIM_LIBRARY_CALL(RmsNorm) ASCSIM_LIBRARY_CALL(Round) ASCSIM_LIBRARY_CALL(SelectWithBytesMask)
ASCSIM_LIBRARY_CALL(Sigmoid) ASCSIM_LIBRARY_CALL(Sign) ASCSIM_LIBRARY_CALL(Silu)
ASCSIM_LIBRARY_CALL(SimpleSoftMax) ASCSIM_LIBRARY_CALL(Sin) ASCSIM_LIBRARY_CALL(Sinh)
ASCSIM_LIBRARY_CALL(SoftMax) ASCSIM_LIBRARY_CALL(SoftmaxFlash) ASCSIM_LIBRARY_CALL(SoftmaxFlashV2)
ASCSIM_LIBRARY_CALL(SoftmaxGrad) ASCSIM_LIBRARY_CALL(Sum) ASCSIM_LIBRARY_CALL(SwiGLU)
ASCSIM_LIBRARY_CALL(Swish) ASCSIM_LIBRARY_CALL(Tan) ASCSIM_LIBRARY_CALL(Tanh)
ASCSIM_LIBRARY_CALL(TopK) ASCSIM_LIBRARY_CALL(Trunc) ASCSIM_LIBRARY_CALL(UnPad)
ASCSIM_LIBRARY_CALL(Xor)
ASCSIM_LIBRARY_CALL(Concat) ASCSIM_LIBRARY_CALL(Extract) ASCSIM_LIBRARY_CALL(GetSortLen)
ASCSIM_LIBRARY_CALL(GetSortOffset) ASCSIM_LIBRARY_CALL(Sort)
#undef ASCSIM_LIBRARY_CALL

// Those that kernels pass as function pointers. See ASCSIM_POINTER_FORM.
#define ASCSIM_LIBRARY_CALL(Name)                                              \
  template <typename T, bool reuse = false, typename Result, typename... Rest> \
  Result Name(const LocalTensor<T>&, Rest...) {                                \
    return ascsim::RefuseLibrary<T>();                                         \
  }
ASCSIM_LIBRARY_CALL(Acos) ASCSIM_LIBRARY_CALL(Asin) ASCSIM_LIBRARY_CALL(Atan)
ASCSIM_LIBRARY_CALL(Cos) ASCSIM_LIBRARY_CALL(Cosh) ASCSIM_LIBRARY_CALL(Erf)
ASCSIM_LIBRARY_CALL(Erfc) ASCSIM_LIBRARY_CALL(Log) ASCSIM_LIBRARY_CALL(Sigmoid)
ASCSIM_LIBRARY_CALL(Sin) ASCSIM_LIBRARY_CALL(Sinh) ASCSIM_LIBRARY_CALL(Tan)
ASCSIM_LIBRARY_CALL(Tanh)
#undef ASCSIM_LIBRARY_CALL

// Forms with a second type. The basic API has reductions of these names, but none that takes one.
#define ASCSIM_LIBRARY_CALL(Name) \
  ASCSIM_STUB(RefuseLibrary, Name, typename T, typename U, auto... values)
ASCSIM_LIBRARY_CALL(AscendDequant) ASCSIM_LIBRARY_CALL(LayerNorm) ASCSIM_LIBRARY_CALL(Mean)
ASCSIM_LIBRARY_CALL(ReduceAll) ASCSIM_LIBRARY_CALL(ReduceAny) ASCSIM_LIBRARY_CALL(ReduceMax)
ASCSIM_LIBRARY_CALL(ReduceMean) ASCSIM_LIBRARY_CALL(ReduceMin) ASCSIM_LIBRARY_CALL(ReduceProd)
ASCSIM_LIBRARY_CALL(ReduceSum)
#undef ASCSIM_LIBRARY_CALL

// Names that the basic API has too, with other arguments.
template <typename T, typename U, bool reuse = false>
void Axpy(const LocalTensor<T>&, const LocalTensor<U>&, U, const LocalTensor<uint8_t>&, uint32_t) {
  ascsim::RefuseLibrary<T>();
}
template <typename T, typename U, bool reuse = true>
void Select(const LocalTensor<T>&, ascsim::Anything, ascsim::Anything, const LocalTensor<U>&,
            const LocalTensor<uint8_t>&, const SelectWithBytesMaskShapeInfo&) {
  ascsim::RefuseLibrary<T>();
}
ASCSIM_STUB(RefuseLibrary, Exp, typename T, uint8_t level, bool reuse = false)
ASCSIM_STUB(RefuseLibrary, MrgSort, typename T, bool suspends)

ASCSIM_STUB(RefuseLibrary, CumSum, typename T, const CumSumConfig& config)
ASCSIM_STUB(RefuseLibrary, SoftMax, typename T, bool, bool, bool, const SoftmaxConfig& config)
ASCSIM_STUB(RefuseLibrary, SoftmaxFlashV2, typename T, bool, bool, bool, bool,
            const SoftmaxConfig& config)

}  // namespace AscendC
// clang-format on

// Rarer names, which no kernel would define for itself.
#define AdjustSoftMaxRes ASCSIM_STOP_LIBRARY
#define AntiQuantShapeInfo ASCSIM_STOP_LIBRARY
#define ConfusionTransposeTiling ASCSIM_STOP_LIBRARY
#define CumSumAlgorithm ASCSIM_STOP_LIBRARY
#define DropOutShapeInfo ASCSIM_STOP_LIBRARY
#define GetHcclContext ASCSIM_STOP_LIBRARY
#define HCCL_SERVER_TYPE_AICPU ASCSIM_STOP_LIBRARY
#define LayerNormGradShapeInfo ASCSIM_STOP_LIBRARY
#define LayerNormSeparateTiling ASCSIM_STOP_LIBRARY
#define LayerNormTiling ASCSIM_STOP_LIBRARY
#define LogSoftMaxTiling ASCSIM_STOP_LIBRARY
#define Mc2InitTiling ASCSIM_STOP_LIBRARY
#define ReduceXorSum ASCSIM_STOP_LIBRARY
#define RmsNormTiling ASCSIM_STOP_LIBRARY
#define SoftMaxParams ASCSIM_STOP_LIBRARY
#define SoftmaxFlashV3 ASCSIM_STOP_LIBRARY
#define SoftmaxGradFront ASCSIM_STOP_LIBRARY
#define TopKInfo ASCSIM_STOP_LIBRARY
#define TopKMode ASCSIM_STOP_LIBRARY
#define TransDataConfig ASCSIM_STOP_LIBRARY
#define UnPadTiling ASCSIM_STOP_LIBRARY
