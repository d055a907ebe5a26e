// The call forms that all regular vector operations share.
#pragma once

#include <cstdint>
#include <type_traits>

#include "ascsim/abi/short_calls.h"
#include "ascsim/api/local_tensor.h"
#include "ascsim/api/support.h"
#include "ascsim/api/vector/mask.h"

namespace ascsim {

template <typename T>
inline constexpr DType kLaneType = kDTypeOf<AscendC::PrimT<T>>;

// The wider of two types decides how many lanes a repeat has.
template <typename A, typename B>
using Wider =
    AscendC::PrimT<std::conditional_t<(BitsOf(kLaneType<A>) > BitsOf(kLaneType<B>)), A, B>>;

// The repeat stride that lays T's lanes end to end, in a call that also has Other.
template <typename T, typename Other>
inline constexpr uint8_t kDenseStride = BitsOf(kLaneType<T>) / sizeof(Wider<T, Other>);

template <typename Dst, typename Src>
inline constexpr AscendC::UnaryRepeatParams kDenseUnary{1, 1, kDenseStride<Dst, Src>,
                                                        kDenseStride<Src, Dst>};
template <typename Dst, typename Src>
inline constexpr AscendC::BinaryRepeatParams kDenseBinary{
    1, 1, 1, kDenseStride<Dst, Src>, kDenseStride<Src, Dst>, kDenseStride<Src, Dst>};

constexpr Use UseOfDestination(Op op) {
  const bool accumulates =
      op == Op::kAxpy || op == Op::kMulAddDst || op == Op::kFusedMulAdd || op == Op::kMulAddRelu;
  return accumulates ? Use::kReadWrite : Use::kWrite;
}

inline uint64_t DequantScale(Site site) {
  const Registers& registers = CoreRegisters();
  if (!registers.has_dequant_scale) NoteCaveat(Caveat::kNoDequantScale, site);
  return registers.dequant_scale;
}

// The last 8 KiB of UB, which a few calls overwrite on some chips.
inline void AddScratch(Instruction& instruction) {
  constexpr uint32_t kBytes = 8 * 1024;
  constexpr uint32_t kOffset = kTarget.unreserved_ub_bytes;
  if (!TargetHas(Feature::kScratchAtEndOfUb)) return;
  instruction.AddBursts(LocalView(kOffset, kBytes, instruction.site), DType::kUint8, Use::kScratch,
                        1, kBytes, 0, kBlockBytes);
}

// A call's count form knows all but the count, so only one of these two is left in its code.
template <Op op, typename Dst, typename Src, int kOperands>
[[gnu::always_inline]] inline void IssueLanes(const View& dst, const View& first,
                                              const View& second, uint64_t scalar, uint8_t mode,
                                              const Lanes& lanes, const LaneStrides& strides,
                                              Site site) {
  const LaneForm form{op, kLaneType<Dst>, kLaneType<Src>, mode, kOperands, UseOfDestination(op)};
  const bool dense =
      strides.block[0] == 1 && strides.repeat[0] == kDenseStride<Dst, Src> &&
      strides.block[1] == 1 && strides.repeat[1] == kDenseStride<Src, Dst> &&
      (kOperands < 3 || (strides.block[2] == 1 && strides.repeat[2] == kDenseStride<Src, Dst>));
  if constexpr (op == Op::kAddDeqRelu) {
    Instruction instruction =
        MakeLanewise(form, dst, first, second, lanes, strides, DequantScale(site), site);
    AddScratch(instruction);
    Issue(instruction);
  } else if (InfoOf(op).shape == Shape::kLanewise && lanes.form == Lanes::Form::kCount && dense &&
             lanes.count <= UINT32_MAX) {
    const CountAndLine numbers{static_cast<uint32_t>(lanes.count), site.line};
    kOperands == 3 ? IssueDense(form, dst, first, &second, numbers, site.file)
                   : IssueDense(form, dst, first, scalar, numbers, site.file);
  } else {
    IssueLanewise(form, dst, first, second, Lanes(lanes), strides, scalar, site);
  }
}

template <Op op, typename Dst, typename Src>
[[gnu::always_inline]] inline void IssueBinary(const AscendC::LocalTensor<Dst>& dst,
                                               const AscendC::LocalTensor<Src>& src0,
                                               const AscendC::LocalTensor<Src>& src1,
                                               const Lanes& lanes,
                                               const AscendC::BinaryRepeatParams& params,
                                               Site site) {
  RequirePair<op, AscendC::PrimT<Dst>, AscendC::PrimT<Src>>();
  IssueLanes<op, Dst, Src, 3>(dst.view(), src0.view(), src1.view(), 0, 0, lanes,
                              {{params.dstBlkStride, params.src0BlkStride, params.src1BlkStride},
                               {params.dstRepStride, params.src0RepStride, params.src1RepStride}},
                              site);
}

template <Op op, typename Dst, typename Src>
[[gnu::always_inline]] inline void IssueUnary(const AscendC::LocalTensor<Dst>& dst,
                                              const AscendC::LocalTensor<Src>& src, uint64_t scalar,
                                              uint8_t mode, const Lanes& lanes,
                                              const AscendC::UnaryRepeatParams& params, Site site) {
  if constexpr (op != Op::kCast) RequirePair<op, AscendC::PrimT<Dst>, AscendC::PrimT<Src>>();
  IssueLanes<op, Dst, Src, 2>(
      dst.view(), src.view(), src.view(), scalar, mode, lanes,
      {{params.dstBlkStride, params.srcBlkStride}, {params.dstRepStride, params.srcRepStride}},
      site);
}

template <Op op, typename Dst, typename Src, typename Scalar>
[[gnu::always_inline]] inline void IssueWithScalar(const AscendC::LocalTensor<Dst>& dst,
                                                   const AscendC::LocalTensor<Src>& src,
                                                   const Scalar& scalar, const Lanes& lanes,
                                                   const AscendC::UnaryRepeatParams& params,
                                                   Site site, uint8_t mode = 0) {
  if constexpr (op == Op::kShiftLeft || op == Op::kShiftRight) {
    CheckRange("the shift", static_cast<int64_t>(scalar), 0, 8 * sizeof(Scalar), site);
  }
  IssueUnary<op>(dst, src, ScalarBits(scalar), mode, lanes, params, site);
}

template <typename T, typename U>
using IfScalarOf = std::enable_if_t<std::is_same_v<AscendC::PrimT<T>, U>, bool>;

}  // namespace ascsim

// Kernels also pass operations as function pointers, whose types have no Site. This overload fits
// any such type, and no call, since only a pointer's type gives Result.
#define ASCSIM_POINTER_FORM(Name)                                                       \
  template <typename T, int&... none, typename Result, typename... Rest>                \
  [[gnu::noinline]] Result Name(const LocalTensor<T>& dst, Rest... rest) {              \
    return Name(dst, rest..., ascsim::SiteOfIndirectCall(__builtin_return_address(0))); \
  }

// dst = op src
#define ASCSIM_UNARY_CALLS(Name)                                                                  \
  ASCSIM_POINTER_FORM(Name)                                                                       \
  template <typename T>                                                                           \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t count,                  \
            ascsim::Site site = {}) {                                                             \
    ascsim::IssueUnary<ascsim::Op::k##Name>(dst, src, 0, 0,                                       \
                                            ascsim::FirstLanes<PrimT<T>>(count, site), {}, site); \
  }                                                                                               \
  template <typename T, bool isSetMask = true>                                                    \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, ascsim::MaskArgument mask,      \
            ascsim::Passed repeatTime, const UnaryRepeatParams& params, ascsim::Site site = {}) { \
    ascsim::IssueUnary<ascsim::Op::k##Name>(                                                      \
        dst, src, 0, 0,                                                                           \
        mask.ToLanes<ascsim::Op::k##Name, PrimT<T>, isSetMask>(repeatTime, params.ascsim_given,   \
                                                               site),                             \
        params, site);                                                                            \
  }

// The variable arguments are the leading template parameters.
#define ASCSIM_STRIDED_BINARY_FORM(Name, Operation, Src, ...)                                      \
  ASCSIM_POINTER_FORM(Name)                                                                        \
  template <__VA_ARGS__, bool isSetMask = true>                                                    \
  void Name(const LocalTensor<T>& dst, const LocalTensor<Src>& src0, const LocalTensor<Src>& src1, \
            ascsim::MaskArgument mask, ascsim::Passed repeatTime,                                  \
            const BinaryRepeatParams& params, ascsim::Site site = {}) {                            \
    ascsim::IssueBinary<ascsim::Op::k##Operation>(                                                 \
        dst, src0, src1,                                                                           \
        mask.ToLanes<ascsim::Op::k##Operation, ascsim::Wider<T, Src>, isSetMask>(                  \
            repeatTime, params.ascsim_given, site),                                                \
        params, site);                                                                             \
  }
#define ASCSIM_BINARY_FORMS(Name, Operation, Src, ...)                                             \
  template <__VA_ARGS__>                                                                           \
  void Name(const LocalTensor<T>& dst, const LocalTensor<Src>& src0, const LocalTensor<Src>& src1, \
            int32_t count, ascsim::Site site = {}) {                                               \
    ascsim::IssueBinary<ascsim::Op::k##Operation>(                                                 \
        dst, src0, src1, ascsim::FirstLanes<ascsim::Wider<T, Src>>(count, site),                   \
        ascsim::kDenseBinary<T, Src>, site);                                                       \
  }                                                                                                \
  ASCSIM_STRIDED_BINARY_FORM(Name, Operation, Src, __VA_ARGS__)
// dst = src0 op src1, in one type or in two.
#define ASCSIM_BINARY_CALLS(Name) ASCSIM_BINARY_FORMS(Name, Name, T, typename T)
#define ASCSIM_MIXED_BINARY_CALLS(Name) ASCSIM_BINARY_FORMS(Name, Name, U, typename T, typename U)

// The variable arguments are the template parameters.
#define ASCSIM_SCALAR_FORMS(Name, Src, Scalar, ...)                                                \
  template <__VA_ARGS__>                                                                           \
  void Name(const LocalTensor<T>& dst, const LocalTensor<Src>& src, const Scalar& scalarValue,     \
            int32_t count, ascsim::Site site = {}) {                                               \
    ascsim::IssueWithScalar<ascsim::Op::k##Name>(                                                  \
        dst, src, scalarValue, ascsim::FirstLanes<ascsim::Wider<T, Src>, isSetMask>(count, site),  \
        ascsim::kDenseUnary<T, Src>, site);                                                        \
  }                                                                                                \
  template <__VA_ARGS__>                                                                           \
  void Name(const LocalTensor<T>& dst, const LocalTensor<Src>& src, const Scalar& scalarValue,     \
            ascsim::MaskArgument mask, ascsim::Passed repeatTime, const UnaryRepeatParams& params, \
            ascsim::Site site = {}) {                                                              \
    ascsim::IssueWithScalar<ascsim::Op::k##Name>(                                                  \
        dst, src, scalarValue,                                                                     \
        mask.ToLanes<ascsim::Op::k##Name, ascsim::Wider<T, Src>, isSetMask>(                       \
            repeatTime, params.ascsim_given, site),                                                \
        params, site);                                                                             \
  }
// dst = src op scalar, spelled Name<T, isSetMask> or Name<T, U, isSetMask>.
#define ASCSIM_SCALAR_CALLS(Name)                                                \
  ASCSIM_POINTER_FORM(Name)                                                      \
  ASCSIM_SCALAR_FORMS(Name, T, T, typename T, bool isSetMask = true)             \
  ASCSIM_SCALAR_FORMS(Name, T, U, typename T, typename U, bool isSetMask = true, \
                      ascsim::IfScalarOf<T, U> = true)
