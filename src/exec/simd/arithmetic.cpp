#include "exec/simd/arm_names.h"
#include "exec/simd/lane_kernels.h"
#include "exec/vector/scalar_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "exec/simd/arithmetic.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "exec/simd/elements-inl.h"
#include "exec/simd/math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ascsim::HWY_NAMESPACE {
namespace {

// Of two NaNs, x86 passes on the first. Compilers may swap the operands of a sum or a product, so
// these pin them, for every loop to give the bits that generated code does.
template <class V>
HWY_INLINE V AddInOrder(V a, V b) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
  if constexpr (std::is_floating_point_v<hn::TFromV<V>>) {
    __asm__("vaddps %2, %1, %0" : "=v"(a.raw) : "v"(a.raw), "v"(b.raw));
    return a;
  }
#endif
  return hn::Add(a, b);
}

template <class V>
HWY_INLINE V MulInOrder(V a, V b) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
  if constexpr (std::is_floating_point_v<hn::TFromV<V>>) {
    __asm__("vmulps %2, %1, %0" : "=v"(a.raw) : "v"(a.raw), "v"(b.raw));
    return a;
  }
#endif
  return hn::Mul(a, b);
}

// NaN wins, and +0 is above -0. Highway leaves both to the target.
template <bool kLarger, class V>
HWY_INLINE V Extreme(V a, V b) {
  if constexpr (std::is_integral_v<hn::TFromV<V>>) {
    return kLarger ? hn::Max(a, b) : hn::Min(a, b);
  } else {
    const auto first = hn::Or(kLarger ? hn::Gt(a, b) : hn::Lt(a, b), hn::IsNaN(a));
    return hn::IfThenElse(hn::Eq(a, b), kLarger ? hn::And(a, b) : hn::Or(a, b),
                          hn::IfThenElse(first, a, b));
  }
}

// NaN stays, and -0 becomes +0.
template <class V>
HWY_INLINE V Rectify(V a) {
  const auto zero = hn::Zero(hn::DFromV<V>());
  if constexpr (std::is_integral_v<hn::TFromV<V>>) {
    return hn::Max(a, zero);
  } else {
    return hn::IfThenZeroElse(hn::Le(a, zero), a);
  }
}

// -0 counts as negative.
template <class V>
HWY_INLINE V Leak(V a, V slope) {
  const hn::DFromV<V> d;
  const hn::RebindToSigned<decltype(d)> di;
  const auto negative = hn::RebindMask(d, hn::Lt(hn::BitCast(di, a), hn::Zero(di)));
  return hn::IfThenElse(negative, MulInOrder(a, slope), a);
}

// The lane arithmetic of an operation, from its source `a` and its second source or scalar `b`.
template <Op op>
struct Lane;
#define ASCSIM_LANE(Name, expression)                                \
  template <>                                                        \
  struct Lane<Op::k##Name> {                                         \
    template <class V>                                               \
    static HWY_INLINE V Apply(V a, [[maybe_unused]] V b) {           \
      [[maybe_unused]] const auto one = hn::Set(hn::DFromV<V>(), 1); \
      return expression;                                             \
    }                                                                \
  }
ASCSIM_LANE(Add, AddInOrder(a, b));
ASCSIM_LANE(Sub, hn::Sub(a, b));
ASCSIM_LANE(Mul, MulInOrder(a, b));
ASCSIM_LANE(Div, hn::Div(a, b));
ASCSIM_LANE(Max, Extreme<true>(a, b));
ASCSIM_LANE(Min, Extreme<false>(a, b));
ASCSIM_LANE(AddRelu, Rectify(AddInOrder(a, b)));
ASCSIM_LANE(SubRelu, Rectify(hn::Sub(a, b)));
ASCSIM_LANE(LeakyRelu, Leak(a, b));
ASCSIM_LANE(Abs, hn::Abs(a));
ASCSIM_LANE(Relu, Rectify(a));
ASCSIM_LANE(Exp, Exponential(a));
ASCSIM_LANE(Ln, Logarithm(a));
ASCSIM_LANE(Sqrt, hn::Sqrt(a));
ASCSIM_LANE(Rsqrt, hn::Div(one, hn::Sqrt(a)));
ASCSIM_LANE(Reciprocal, hn::Div(one, a));
ASCSIM_LANE(And, hn::And(a, b));
ASCSIM_LANE(Or, hn::Or(a, b));
ASCSIM_LANE(Not, hn::Not(a));
#undef ASCSIM_LANE

template <Op op, typename T>
constexpr bool kCanOverflow = std::is_integral_v<T> &&
                              (op == Op::kAdd || op == Op::kSub || op == Op::kMul);

template <Op op>
constexpr size_t kWork = IsHeavy(op) ? kHeavyWork : kLightWork;

template <typename T>
HWY_INLINE auto ScalarOf(const LaneArguments& arguments) {
  return BroadcastScalar<T>(hn::ScalableTag<typename Element<T>::Lane>(), arguments.scalar);
}

template <Op op, typename T>
void Binary(const LaneArguments& arguments) {
  if (kCanOverflow<op, T> && arguments.saturate) return SaturateIntegers(op, false, arguments);
  MapLanes<T, T, kWork<op>>(
      arguments, [](auto /*d*/, auto load) HWY_ATTR { return Lane<op>::Apply(load(0), load(1)); });
}

// Also for the operations with one input, which ignore the scalar.
template <Op op, typename T>
void Unary(const LaneArguments& arguments) {
  if (kCanOverflow<op, T> && arguments.saturate) return SaturateIntegers(op, true, arguments);
  const auto scalar = ScalarOf<T>(arguments);
  MapLanes<T, T, kWork<op>>(
      arguments, [=](auto /*d*/, auto load) HWY_ATTR { return Lane<op>::Apply(load(0), scalar); });
}

// Long runs of Exp go four vectors at a time.
template <typename T>
void Exp(const LaneArguments& arguments) {
  LaneArguments rest = arguments;
#if ASCSIM_HARDWARE_HALF
  const hn::ScalableTag<float> d;
  constexpr size_t kTogether = 4;
  constexpr size_t kBytes = hn::MaxLanes(d) * sizeof(T);
  const uint64_t bytes = rest.count * sizeof(T);
  const bool apart =
      rest.dst == rest.src[0] || rest.dst + bytes <= rest.src[0] || rest.src[0] + bytes <= rest.dst;
  const uint64_t turns = bytes / (kTogether * kBytes);
  if (rest.rows == 1 && !rest.saturate && !rest.stream && apart && turns != 0) {
    auto [ahead, step] = lookahead.Claim(turns * kTogether, reinterpret_cast<uintptr_t>(rest.dst));
    const uint8_t* from = rest.src[0];
    uint8_t* to = rest.dst;
    for (uint64_t turn = 0; turn < turns; ++turn) {
      hn::Vec<decltype(d)> x[kTogether];
#pragma GCC unroll 4
      for (auto& each : x) {
        __builtin_prefetch(reinterpret_cast<const void*>(ahead += step), 0, 2);
        each = LoadLanes<T>(d, std::exchange(from, from + kBytes));
      }
      Exponentiate(x);
#pragma GCC unroll 4
      for (const auto& each : x) StoreLanes<T, false>(d, each, std::exchange(to, to + kBytes));
    }
    rest.dst = to;
    rest.src[0] = rest.src[1] = from;
    rest.count -= turns * kTogether * hn::Lanes(d);
    if (rest.count == 0) return;
  }
#endif
  Unary<Op::kExp, T>(rest);
}

// Not fused: the reference's tables show the product overflowing and saturating on its own.
template <Op op, typename Dst, typename Src>
void MultiplyAdd(const LaneArguments& arguments) {
  if constexpr (std::is_same_v<Src, float> && (op == Op::kAxpy || op == Op::kMulAddDst)) {
    if (arguments.src_type == DType::kHalf) return MultiplyAdd<op, Dst, half>(arguments);
  }
  const auto scalar = ScalarOf<Src>(arguments);
  const bool saturate = arguments.saturate;
  MapLanes<Dst, Src>(arguments, [=](auto d, auto load) HWY_ATTR {
    constexpr bool kAddsToOld = op == Op::kAxpy || op == Op::kMulAddDst;
    const auto old = load(OldResult());
    const auto other = op == Op::kAxpy ? scalar : load(1);
    const auto product = Saturate<Dst>(d, MulInOrder(load(0), kAddsToOld ? other : old), saturate);
    const auto sum = AddInOrder(Element<Dst>::Widen(d, Element<Dst>::Narrow(d, product)),
                                kAddsToOld ? old : other);
    return op == Op::kMulAddRelu ? Rectify(sum) : sum;
  });
}

template <typename Bits>
void Fill(const LaneArguments& arguments) {
  const auto scalar = ScalarOf<Bits>(arguments);
  MapLanes<Bits, Bits>(arguments, [=](auto /*d*/, auto /*load*/) HWY_ATTR { return scalar; });
}

template <typename T>
void RegisterOrdered(LaneKernelTable& table) {
  constexpr DType kType = kDTypeOf<T>;
  table.At(Op::kAdd, kType) = Binary<Op::kAdd, T>;
  table.At(Op::kSub, kType) = Binary<Op::kSub, T>;
  table.At(Op::kMul, kType) = Binary<Op::kMul, T>;
  table.At(Op::kMax, kType) = Binary<Op::kMax, T>;
  table.At(Op::kMin, kType) = Binary<Op::kMin, T>;
  table.At(Op::kAdds, kType) = Unary<Op::kAdd, T>;
  table.At(Op::kMuls, kType) = Unary<Op::kMul, T>;
  table.At(Op::kMaxs, kType) = Unary<Op::kMax, T>;
  table.At(Op::kMins, kType) = Unary<Op::kMin, T>;
}

template <typename T>
void RegisterFloating(LaneKernelTable& table) {
  constexpr DType kType = kDTypeOf<T>;
  RegisterOrdered<T>(table);
  table.At(Op::kDiv, kType) = Binary<Op::kDiv, T>;
  table.At(Op::kAddRelu, kType) = Binary<Op::kAddRelu, T>;
  table.At(Op::kSubRelu, kType) = Binary<Op::kSubRelu, T>;
  table.At(Op::kLeakyRelu, kType) = Unary<Op::kLeakyRelu, T>;
  table.At(Op::kAbs, kType) = Unary<Op::kAbs, T>;
  table.At(Op::kRelu, kType) = Unary<Op::kRelu, T>;
  table.At(Op::kExp, kType) = Exp<T>;
  table.At(Op::kLn, kType) = Unary<Op::kLn, T>;
  table.At(Op::kSqrt, kType) = Unary<Op::kSqrt, T>;
  table.At(Op::kRsqrt, kType) = Unary<Op::kRsqrt, T>;
  table.At(Op::kReciprocal, kType) = Unary<Op::kReciprocal, T>;
  table.At(Op::kAxpy, kType) = MultiplyAdd<Op::kAxpy, T, T>;
  table.At(Op::kMulAddDst, kType) = MultiplyAdd<Op::kMulAddDst, T, T>;
  table.At(Op::kFusedMulAdd, kType) = MultiplyAdd<Op::kFusedMulAdd, T, T>;
  table.At(Op::kMulAddRelu, kType) = MultiplyAdd<Op::kMulAddRelu, T, T>;
}

}  // namespace

void RegisterArithmeticKernels(LaneKernelTable* table) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
  table->loop_target.lanes = hn::Lanes(hn::ScalableTag<float>());
#endif
  RegisterFloating<half>(*table);
  RegisterFloating<float>(*table);
  RegisterOrdered<int16_t>(*table);
  RegisterOrdered<int32_t>(*table);
  table->At(Op::kRelu, DType::kInt32) = Unary<Op::kRelu, int32_t>;
  for (const DType type : {DType::kInt16, DType::kUint16}) {
    table->At(Op::kAnd, type) = Binary<Op::kAnd, uint16_t>;
    table->At(Op::kOr, type) = Binary<Op::kOr, uint16_t>;
    table->At(Op::kNot, type) = Unary<Op::kNot, uint16_t>;
  }
  for (int index = 0; index < kDTypeCount; ++index) {
    const auto type = static_cast<DType>(index);
    if (BitsOf(type) == 16) table->At(Op::kDuplicate, type) = Fill<uint16_t>;
    if (BitsOf(type) == 32) table->At(Op::kDuplicate, type) = Fill<uint32_t>;
  }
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
