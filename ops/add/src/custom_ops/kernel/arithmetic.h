// The arithmetic of each element type. The vector unit cannot compute in bfloat16 or in bytes, so
// those are widened first and narrowed afterwards.
#pragma once

#include <type_traits>

#include "custom_ops/add_tiling.h"
#include "custom_ops/kernel/chip_features.h"

namespace custom_ops {

// A vector instruction may start before the previous one has finished, unless this is between them.
__aicore__ inline void AwaitVector() { AscendC::PipeBarrier<PIPE_V>(); }

// `Stored` is an element in GM, and `Wide` the type that it is computed in.
template <typename StoredType, typename WideType = StoredType>
struct Computed {
  static constexpr bool kSupported = true;
  static constexpr bool kWidens = !std::is_same_v<StoredType, WideType>;
  using Stored = StoredType;
  using Wide = WideType;
};

template <DataType type>
struct Element {
  static constexpr bool kSupported = false;
};
template <>
struct Element<DataType::kFloat16> : Computed<half> {};
template <>
struct Element<DataType::kFloat32> : Computed<float> {};
template <>
struct Element<DataType::kInt32> : Computed<int32_t> {};
#if ADD_HAS_ALL_INTEGER_OPS
template <>
struct Element<DataType::kInt16> : Computed<int16_t> {};
template <>
struct Element<DataType::kUint8> : Computed<uint8_t, int16_t> {};
#else
template <>
struct Element<DataType::kUint8> : Computed<uint8_t, int32_t> {};
#endif
#if ADD_HAS_BFLOAT16
template <>
struct Element<DataType::kBfloat16> : Computed<bfloat16_t, float> {};
#endif

template <typename Stored, typename Wide>
__aicore__ inline void Widen(const AscendC::LocalTensor<Wide>& dst,
                             const AscendC::LocalTensor<Stored>& src,
                             const AscendC::LocalTensor<Wide>& scratch, uint32_t count) {
  using AscendC::RoundMode;
  if constexpr (sizeof(Stored) == 1) {
    // Bytes convert only to and from half, which holds them all exactly.
    const auto halves = scratch.template ReinterpretCast<half>();
    AscendC::Cast(halves, src, RoundMode::CAST_NONE, count);
    AwaitVector();
    AscendC::Cast(dst, halves, RoundMode::CAST_RINT, count);
  } else {
    AscendC::Cast(dst, src, RoundMode::CAST_NONE, count);
  }
  AwaitVector();
}

// Overwrites `src`.
template <typename Stored, typename Wide>
__aicore__ inline void Narrow(const AscendC::LocalTensor<Stored>& dst,
                              const AscendC::LocalTensor<Wide>& src,
                              const AscendC::LocalTensor<Wide>& scratch, uint32_t count) {
  using AscendC::RoundMode;
  if constexpr (sizeof(Stored) == 1) {
    // Casts saturate, so wrap while the values are wide: keep the low byte of each.
    const auto bits = src.template ReinterpretCast<uint16_t>();
    AscendC::Duplicate(scratch, static_cast<Wide>(0xFF), count);
    AwaitVector();
    AscendC::And(bits, bits, scratch.template ReinterpretCast<uint16_t>(),
                 count * sizeof(Wide) / sizeof(uint16_t));
    AwaitVector();
    const auto halves = (sizeof(Wide) == 2 ? scratch : src).template ReinterpretCast<half>();
    if constexpr (sizeof(Wide) == 2) {
      AscendC::Cast(halves, src, RoundMode::CAST_NONE, count);
    } else {
      const auto floats = scratch.template ReinterpretCast<float>();
      AscendC::Cast(floats, src, RoundMode::CAST_NONE, count);
      AwaitVector();
      AscendC::Cast(halves, floats, RoundMode::CAST_NONE, count);
    }
    AwaitVector();
    AscendC::Cast(dst, halves, RoundMode::CAST_NONE, count);
  } else {
    AscendC::Cast(dst, src, RoundMode::CAST_RINT, count);
  }
  AwaitVector();
}

// values *= alpha, rounded to the stored type. A fused multiply-add would differ from NumPy.
template <typename Stored, typename Wide>
__aicore__ inline void Scale(const AscendC::LocalTensor<Wide>& values, const AddTiling& tiling,
                             const AscendC::LocalTensor<Wide>& scratch, uint32_t count) {
  if constexpr (!std::is_integral_v<Wide>) {
    AscendC::Muls(values, values, static_cast<Wide>(tiling.float_alpha), count);
  } else if constexpr (ADD_HAS_ALL_INTEGER_OPS) {
    AscendC::Muls(values, values, static_cast<Wide>(tiling.integer_alpha), count);
  } else {
    AscendC::Duplicate(scratch, static_cast<Wide>(tiling.integer_alpha), count);
    AwaitVector();
    AscendC::Mul(values, values, scratch, count);
  }
  AwaitVector();
  if constexpr (!std::is_integral_v<Wide> && !std::is_same_v<Stored, Wide>) {
    const auto rounded = scratch.template ReinterpretCast<Stored>();
    Narrow(rounded, values, scratch, count);
    Widen(values, rounded, scratch, count);
  }
}

template <typename T>
__aicore__ inline void Apply(Op op, const AscendC::LocalTensor<T>& z,
                             const AscendC::LocalTensor<T>& x, const AscendC::LocalTensor<T>& y,
                             uint32_t count) {
  switch (op) {
    case Op::kAdd:
      AscendC::Add(z, x, y, count);
      break;
    case Op::kSub:
      AscendC::Sub(z, x, y, count);
      break;
    case Op::kMul:
      AscendC::Mul(z, x, y, count);
      break;
    case Op::kDiv:
      if constexpr (!std::is_integral_v<T>) AscendC::Div(z, x, y, count);
      break;
  }
}

}  // namespace custom_ops
