// The vector intrinsics. See pointers.h. After the pointers come the repeats, then each operand's
// block stride, then each operand's repeat stride.
#pragma once

#include <cstdint>

#include "ascsim/api/crosslane.h"
#include "ascsim/api/elementwise.h"
#include "ascsim/api/intrinsics/pointers.h"
#include "ascsim/api/intrinsics/registers.h"

#define ASCSIM_UNARY_STRIDES \
  uint16_t dst_block, uint16_t src_block, uint8_t dst_repeat, uint8_t src_repeat
#define ASCSIM_UNARY_PARAMS \
  { dst_block, src_block, dst_repeat, src_repeat }
#define ASCSIM_BINARY_STRIDES                                                                \
  uint8_t dst_block, uint8_t a_block, uint8_t b_block, uint8_t dst_repeat, uint8_t a_repeat, \
      uint8_t b_repeat
#define ASCSIM_BINARY_PARAMS \
  { dst_block, a_block, b_block, dst_repeat, a_repeat, b_repeat }

namespace ascsim {

// One conversion in one rounding mode. Objects cost less to compile than a hundred functions.
template <typename Src, typename Dst>
struct RawConversion {
  template <typename T>
  using Pointee = std::conditional_t<kDTypeOf<T> == DType::kInt4, void, T>;

  void operator()(Pointee<Dst>* dst, const Pointee<Src>* src, Passed repeats, ASCSIM_UNARY_STRIDES,
                  Site site = {}) const {
    IssueCast(TensorAt(static_cast<Dst*>(dst), site), TensorAt(static_cast<const Src*>(src), site),
              mode, RegisterLanes<Wider<Dst, Src>>(GivenValues().CheckMasked(repeats, site)),
              ASCSIM_UNARY_PARAMS, site);
  }

  AscendC::RoundMode mode;
};

}  // namespace ascsim

namespace ascsim::intrinsics {

#define ASCSIM_RAW_BINARY(name, Name)                                                    \
  template <typename T>                                                                  \
  void name(T* dst, const T* a, const T* b, Passed repeats, ASCSIM_BINARY_STRIDES,       \
            Site site = {}) {                                                            \
    IssueBinary<Op::k##Name>(TensorAt(dst, site), TensorAt(a, site), TensorAt(b, site),  \
                             RegisterLanes<T>(GivenValues().CheckMasked(repeats, site)), \
                             ASCSIM_BINARY_PARAMS, site);                                \
  }
ASCSIM_RAW_BINARY(vadd, Add)
ASCSIM_RAW_BINARY(vsub, Sub)
ASCSIM_RAW_BINARY(vmul, Mul)
ASCSIM_RAW_BINARY(vdiv, Div)
ASCSIM_RAW_BINARY(vmax, Max)
ASCSIM_RAW_BINARY(vmin, Min)
ASCSIM_RAW_BINARY(vand, And)
ASCSIM_RAW_BINARY(vor, Or)
#undef ASCSIM_RAW_BINARY

#define ASCSIM_RAW_UNARY(name, Name)                                                      \
  template <typename T>                                                                   \
  void name(T* dst, const T* src, Passed repeats, ASCSIM_UNARY_STRIDES, Site site = {}) { \
    IssueUnary<Op::k##Name>(TensorAt(dst, site), TensorAt(src, site), 0, 0,               \
                            RegisterLanes<T>(GivenValues().CheckMasked(repeats, site)),   \
                            ASCSIM_UNARY_PARAMS, site);                                   \
  }
ASCSIM_RAW_UNARY(vabs, Abs)
ASCSIM_RAW_UNARY(vexp, Exp)
ASCSIM_RAW_UNARY(vln, Ln)
ASCSIM_RAW_UNARY(vrelu, Relu)
ASCSIM_RAW_UNARY(vsqrt, Sqrt)
#undef ASCSIM_RAW_UNARY

#define ASCSIM_RAW_SCALAR(name, Name)                                                        \
  template <typename T>                                                                      \
  void name(T* dst, const T* src, Undeduced<T> value, Passed repeats, ASCSIM_UNARY_STRIDES,  \
            Site site = {}) {                                                                \
    IssueWithScalar<Op::k##Name>(TensorAt(dst, site), TensorAt(src, site), value,            \
                                 RegisterLanes<T>(GivenValues().CheckMasked(repeats, site)), \
                                 ASCSIM_UNARY_PARAMS, site);                                 \
  }
ASCSIM_RAW_SCALAR(vadds, Adds)
ASCSIM_RAW_SCALAR(vmuls, Muls)
ASCSIM_RAW_SCALAR(vmaxs, Maxs)
ASCSIM_RAW_SCALAR(vmins, Mins)
#undef ASCSIM_RAW_SCALAR

template <typename T>
void vector_dup(T* dst, Undeduced<T> value, Passed repeats, uint16_t dst_block,
                uint16_t /*src_block*/, uint8_t dst_repeat, uint8_t /*src_repeat*/,
                Site site = {}) {
  IssueFill<Op::kDuplicate>(UbAt(dst, site), value,
                            RegisterLanes<T>(GivenValues().CheckMasked(repeats, site)), dst_block,
                            dst_repeat, site);
}

#define ASCSIM_CONVERSION(name, mode, ...) \
  inline constexpr RawConversion<__VA_ARGS__> vconv_##name{AscendC::RoundMode::CAST_##mode};
#define ASCSIM_ROUNDED(name, ...)                \
  ASCSIM_CONVERSION(name##a, ROUND, __VA_ARGS__) \
  ASCSIM_CONVERSION(name##c, CEIL, __VA_ARGS__)  \
  ASCSIM_CONVERSION(name##f, FLOOR, __VA_ARGS__) \
  ASCSIM_CONVERSION(name##r, RINT, __VA_ARGS__)  \
  ASCSIM_CONVERSION(name##z, TRUNC, __VA_ARGS__)
#define ASCSIM_ANY_MODE(name, ...) \
  ASCSIM_CONVERSION(name, NONE, __VA_ARGS__) ASCSIM_ROUNDED(name, __VA_ARGS__)
ASCSIM_CONVERSION(bf162f32, NONE, bfloat16_t, float)
ASCSIM_CONVERSION(f162f32, NONE, half, float)
ASCSIM_CONVERSION(s162f32, NONE, int16_t, float)
ASCSIM_CONVERSION(s82f16, NONE, int8_t, half)
ASCSIM_CONVERSION(u82f16, NONE, uint8_t, half)
ASCSIM_ROUNDED(f162s32, half, int32_t)
ASCSIM_ROUNDED(f322bf16, float, bfloat16_t)
ASCSIM_ROUNDED(f322f32, float, float)
ASCSIM_ROUNDED(f322s16, float, int16_t)
ASCSIM_ROUNDED(f322s32, float, int32_t)
ASCSIM_ANY_MODE(f162s4, half, AscendC::int4b_t)
ASCSIM_ANY_MODE(f162s8, half, int8_t)
ASCSIM_ANY_MODE(f322f16, float, half)
ASCSIM_ANY_MODE(s162f16, int16_t, half)
ASCSIM_ANY_MODE(s322f32, int32_t, float)
#undef ASCSIM_ANY_MODE
#undef ASCSIM_ROUNDED
#undef ASCSIM_CONVERSION

// Into the compare mask register, into memory, and with a scalar into memory.
#define ASCSIM_RAW_COMPARISONS(name, MODE)                                                       \
  template <typename T>                                                                          \
  void vcmp_##name(const T* a, const T* b, uint8_t /*repeats*/, ASCSIM_BINARY_STRIDES,           \
                   Site site = {}) {                                                             \
    AscendC::Compare<T, false>(TensorAt(a, site), TensorAt(b, site), AscendC::CMPMODE::MODE, 0,  \
                               ASCSIM_BINARY_PARAMS, site);                                      \
  }                                                                                              \
  template <typename T>                                                                          \
  void vcmpv_##name(uint8_t* dst, const T* a, const T* b, Passed repeats, ASCSIM_BINARY_STRIDES, \
                    Site site = {}) {                                                            \
    IssueCompare(TensorAt(dst, site), TensorAt(a, site), TensorAt(b, site),                      \
                 AscendC::CMPMODE::MODE, ComparedLanes::Repeats<T, false>(0, repeats, {}, site), \
                 ASCSIM_BINARY_PARAMS, site);                                                    \
  }                                                                                              \
  template <typename T>                                                                          \
  void vcmpvs_##name(uint8_t* dst, const T* src, Undeduced<T> value, Passed repeats,             \
                     ASCSIM_UNARY_STRIDES, Site site = {}) {                                     \
    IssueCompares(TensorAt(dst, site), TensorAt(src, site), value, AscendC::CMPMODE::MODE,       \
                  ComparedLanes::Repeats<T, false>(0, repeats, {}, site), ASCSIM_UNARY_PARAMS,   \
                  site);                                                                         \
  }
ASCSIM_RAW_COMPARISONS(eq, EQ)
ASCSIM_RAW_COMPARISONS(ge, GE)
ASCSIM_RAW_COMPARISONS(gt, GT)
ASCSIM_RAW_COMPARISONS(le, LE)
ASCSIM_RAW_COMPARISONS(lt, LT)
ASCSIM_RAW_COMPARISONS(ne, NE)
#undef ASCSIM_RAW_COMPARISONS

// `mode` is a SELMODE. In mode 1, `b` points to the bits, and the compare mask holds the scalar.
template <typename T>
void vsel(T* dst, const T* a, const void* b, Passed repeats, ASCSIM_BINARY_STRIDES,
          uint8_t mode = 0, Site site = {}) {
  using AscendC::SELMODE;
  const AscendC::BinaryRepeatParams params ASCSIM_BINARY_PARAMS;
  const auto to = TensorAt(dst, site);
  const auto first = TensorAt(a, site);
  const auto second = TensorAt(static_cast<const T*>(b), site);
  CheckRange("the mode", mode, 0, 2, site);
  if (mode == 1) return AscendC::Select(to, second, first, repeats, params, site);
  if (mode == 0)
    return AscendC::Select<T, SELMODE::VSEL_CMPMASK_SPR>(to, first, second, repeats, params, site);
  AscendC::Select<T, SELMODE::VSEL_TENSOR_TENSOR_MODE>(to, first, second, repeats, params, site);
}

enum Order_t { VALUE_INDEX, INDEX_VALUE, ONLY_VALUE, ONLY_INDEX };

// The variable arguments are the call's own last parameter and Site.
#define ASCSIM_RAW_REDUCTION(name, Name, kind, result_order, ...)                                  \
  template <typename T>                                                                            \
  void name(T* dst, const T* src, Passed repeats, uint16_t dst_repeat, uint16_t src_block,         \
            uint16_t src_repeat, __VA_ARGS__) {                                                    \
    ReduceGroups<Op::k##Name, AscendC::ReduceType::kind, false>(                                   \
        TensorAt(dst, site), TensorAt(src, site), 0, repeats, {dst_repeat, src_block, src_repeat}, \
        site, static_cast<AscendC::ReduceOrder>(result_order));                                    \
  }
ASCSIM_RAW_REDUCTION(vcadd, ReduceRepeat, SUM, 0, Site site = {})
ASCSIM_RAW_REDUCTION(vcmax, ReduceRepeat, MAX, order, Order_t order = VALUE_INDEX, Site site = {})
ASCSIM_RAW_REDUCTION(vcmin, ReduceRepeat, MIN, order, Order_t order = VALUE_INDEX, Site site = {})
ASCSIM_RAW_REDUCTION(vcgadd, ReduceDataBlock, SUM, 0, Site site = {})
ASCSIM_RAW_REDUCTION(vcgmax, ReduceDataBlock, MAX, 0, Site site = {})
ASCSIM_RAW_REDUCTION(vcgmin, ReduceDataBlock, MIN, 0, Site site = {})
#undef ASCSIM_RAW_REDUCTION

// The accumulator takes the sum of all repeats in place of `dst`, which may then be null.
template <typename T>
void vcadd(std::remove_cv_t<T>* dst, const T* src, Passed repeats, uint16_t dst_repeat,
           uint16_t src_block, uint16_t src_repeat, bool into_accumulator, Site site = {}) {
  if (!into_accumulator) return vcadd(dst, src, repeats, dst_repeat, src_block, src_repeat, site);
  RequireSupport<Op::kReduceSum, T>();
  const View source = TensorAt(src, site).view();
  Instruction sum(Op::kReduceSum, Pipe::kV, site);
  sum.lanes = RegisterLanes<T>(InField("repeatTime", repeats, kMaxRepeatField, site));
  sum.mode = static_cast<uint8_t>(AscendC::ReduceType::SUM);
  sum.argument = static_cast<uint32_t>(AscendC::ReduceOrder::ORDER_ONLY_VALUE);
  AddRun(sum, source, kDTypeOf<T>, Use::kWrite, 0);
  sum.AddLanes(source, kDTypeOf<T>, Use::kRead, src_block, src_repeat);
  Issue(sum);
}

// TransDataTo5HD. Each side's 16 rows are in the named address register and the next.
template <typename T = uint16_t>
void scatter_vnchwconv_b16(ub_addr8_t dst, ub_addr8_t src, Passed repeats, uint16_t dst_repeat,
                           uint16_t src_repeat, Site site = {}) {
  AscendC::TransDataTo5HD<T>(AddressRegister(dst), AddressRegister(src),
                             {false, false, repeats, dst_repeat, src_repeat}, site);
}

template <typename T>
void vbrcb(T* dst, const T* src, uint16_t dst_block, uint16_t dst_repeat, Passed repeats,
           Site site = {}) {
  AscendC::Brcb(TensorAt(dst, site), TensorAt(src, site), repeats, {dst_block, dst_repeat}, site);
}

// `base` is the address in UB from which the offsets count.
template <typename T>
void vgather(T* dst, const uint32_t* offsets, uint32_t base, uint16_t dst_repeat, Passed repeats,
             Site site = {}) {
  IssueByOffsets<Op::kGather, T>(
      UbAt(dst, site), WholeUb(site), UbAt(offsets, site), base,
      RegisterLanes<OffsetLane<T>>(GivenValues().CheckMasked(repeats, site)), dst_repeat, site);
}

// GatherMask. With `fixed_pattern` 0, the pattern is in memory.
template <typename T>
void vreducev2(T* dst, const T* src, const void* pattern, uint16_t repeats, uint8_t src_block,
               uint8_t fixed_pattern, uint16_t src_repeat, uint8_t pattern_repeat, Site site = {}) {
  RequireSupport<Op::kGatherMask, T>();
  const Registers before = CoreRegisters();
  const View bits = UbAt(pattern, site);
  IssueGatherMask(kDTypeOf<T>, UbAt(dst, site), UbAt(src, site),
                  fixed_pattern == 0 ? &bits : nullptr, fixed_pattern, before.counter_mode,
                  static_cast<uint32_t>(before.mask[0]),
                  {src_block, repeats, src_repeat, pattern_repeat}, site);
  CoreRegisters().counter_mode = before.counter_mode;
}

template <typename T>
void vtranspose(T* dst, const T* src, Site site = {}) {
  AscendC::Transpose(TensorAt(dst, site), TensorAt(src, site), site);
}

}  // namespace ascsim::intrinsics

#undef ASCSIM_UNARY_STRIDES
#undef ASCSIM_UNARY_PARAMS
#undef ASCSIM_BINARY_STRIDES
#undef ASCSIM_BINARY_PARAMS

// Not in the reference, but public kernels call them.
namespace AscendC {

template <typename T>
void DuplicateImpl(T* dst, const T& scalarValue, int32_t count, ascsim::Site site = {}) {
  Duplicate(ascsim::TensorAt(dst, site), scalarValue, count, site);
}
template <typename T>
void DuplicateIntrinsicsImpl(T* dst, T scalarValue, uint8_t repeatTime, uint16_t dstBlockStride,
                             uint8_t dstRepeatStride, ascsim::Site site = {}) {
  ascsim::intrinsics::vector_dup(dst, scalarValue, repeatTime, dstBlockStride, 1, dstRepeatStride,
                                 0, site);
}
#define ASCSIM_BLOCK_REDUCTION(Name, intrinsic)                                                   \
  template <typename T>                                                                           \
  void Name(T* dst, const T* src, int32_t repeatTime, int32_t dstRepStride, int32_t srcBlkStride, \
            int32_t srcRepStride, ascsim::Site site = {}) {                                       \
    ascsim::intrinsics::intrinsic(dst, src, repeatTime, dstRepStride, srcBlkStride, srcRepStride, \
                                  site);                                                          \
  }
ASCSIM_BLOCK_REDUCTION(BlockReduceMaxIntrinsicsImpl, vcgmax)
ASCSIM_BLOCK_REDUCTION(BlockReduceSumIntrinsicsImpl, vcgadd)
#undef ASCSIM_BLOCK_REDUCTION
template <typename T, typename U>
void CastImpl(T* dst, const U* src, RoundMode roundMode, uint32_t count, ascsim::Site site = {}) {
  Cast(ascsim::TensorAt(dst, site), ascsim::TensorAt(src, site), roundMode, count, site);
}
template <typename T>
void TransDataTo5HDImpl(T* const* dstList, T* const* srcList, const TransDataTo5HDParams& params,
                        ascsim::Site site = {}) {
  uint64_t lists[2][NCHW_CONV_ADDR_LIST_SIZE];
  for (int i = 0; i < NCHW_CONV_ADDR_LIST_SIZE; ++i) {
    lists[0][i] = ascsim::UbAt(dstList[i], site).address;
    lists[1][i] = ascsim::UbAt(srcList[i], site).address;
  }
  TransDataTo5HD<T>(lists[0], lists[1], params, site);
}
template <typename T>
void TransDataTo5HDImpl(const uint64_t* dstList, const uint64_t* srcList,
                        const TransDataTo5HDParams& params, ascsim::Site site = {}) {
  TransDataTo5HD<T>(dstList, srcList, params, site);
}

}  // namespace AscendC
