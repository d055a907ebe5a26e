#include "exec/simd/lane_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "exec/simd/arithmetic.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "exec/simd/elements-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ascsim::HWY_NAMESPACE {
namespace {

#define ASCSIM_LANE_ARITHMETIC(Name, expression) \
  struct Name {                                  \
    template <class V>                           \
    static HWY_INLINE V Apply(V a, V b) {        \
      return expression;                         \
    }                                            \
  }

ASCSIM_LANE_ARITHMETIC(Sum, hn::Add(a, b));
ASCSIM_LANE_ARITHMETIC(Difference, hn::Sub(a, b));
ASCSIM_LANE_ARITHMETIC(Product, hn::Mul(a, b));
ASCSIM_LANE_ARITHMETIC(Quotient, hn::Div(a, b));
#undef ASCSIM_LANE_ARITHMETIC

template <class Arithmetic, typename T>
void Binary(const LaneArguments& arguments) {
  MapLanes<T, T>(arguments, [](auto /*d*/, auto load)
                                HWY_ATTR { return Arithmetic::Apply(load(0), load(1)); });
}

template <class Arithmetic, typename T>
void WithScalar(const LaneArguments& arguments) {
  const auto scalar =
      BroadcastScalar<T>(hn::ScalableTag<typename Element<T>::Lane>(), arguments.scalar);
  MapLanes<T, T>(arguments, [&](auto /*d*/, auto load)
                                HWY_ATTR { return Arithmetic::Apply(load(0), scalar); });
}

template <typename Bits>
void Fill(const LaneArguments& arguments) {
  const auto scalar = BroadcastScalar<Bits>(hn::ScalableTag<Bits>(), arguments.scalar);
  MapLanes<Bits, Bits>(arguments, [&](auto /*d*/, auto /*load*/) HWY_ATTR { return scalar; });
}

template <typename Dst, typename Src>
void Convert(const LaneArguments& arguments) {
  MapLanes<Dst, Src>(arguments, [](auto /*d*/, auto load) HWY_ATTR { return load(0); });
}

void ConvertToFloat(const LaneArguments& arguments) {
  arguments.src_type == DType::kHalf ? Convert<float, half>(arguments)
                                     : Convert<float, bfloat16_t>(arguments);
}

template <typename T>
void RegisterFor(LaneKernelTable& table) {
  constexpr DType kType = kDTypeOf<T>;
  table.At(Op::kAdd, kType) = Binary<Sum, T>;
  table.At(Op::kSub, kType) = Binary<Difference, T>;
  table.At(Op::kMul, kType) = Binary<Product, T>;
  table.At(Op::kAdds, kType) = WithScalar<Sum, T>;
  table.At(Op::kMuls, kType) = WithScalar<Product, T>;
  if constexpr (!std::is_integral_v<T>) table.At(Op::kDiv, kType) = Binary<Quotient, T>;
}

}  // namespace

void RegisterArithmeticKernels(LaneKernelTable* table) {
  RegisterFor<half>(*table);
  RegisterFor<float>(*table);
  RegisterFor<int16_t>(*table);
  RegisterFor<int32_t>(*table);
  for (int index = 0; index < kDTypeCount; ++index) {
    const auto type = static_cast<DType>(index);
    if (BitsOf(type) == 16) table->At(Op::kDuplicate, type) = Fill<uint16_t>;
    if (BitsOf(type) == 32) table->At(Op::kDuplicate, type) = Fill<uint32_t>;
  }
  table->At(Op::kCast, DType::kFloat) = ConvertToFloat;
  table->At(Op::kCast, DType::kHalf) = Convert<half, float>;
  table->At(Op::kCast, DType::kBfloat16) = Convert<bfloat16_t, float>;
}

}  // namespace ascsim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ascsim {

HWY_EXPORT(RegisterArithmeticKernels);
void RegisterArithmetic(LaneKernelTable& table) {
  HWY_DYNAMIC_DISPATCH(RegisterArithmeticKernels)(&table);
}

}  // namespace ascsim
#endif
