// The arithmetic, on inputs that are already in the wide type and in the tile's order.
#pragma once

#include "custom_ops/kernel/conversion.h"
#include "custom_ops/kernel/int64.h"

namespace custom_ops {

template <typename T, bool divides = false>
__aicore__ inline void Apply(Op op, const Bytes& z, const Bytes& x, const Bytes& y,
                             uint32_t count) {
  switch (op) {
    case Op::kAdd:
      AscendC::Add(As<T>(z), As<T>(x), As<T>(y), count);
      break;
    case Op::kSub:
      AscendC::Sub(As<T>(z), As<T>(x), As<T>(y), count);
      break;
    case Op::kMul:
      AscendC::Mul(As<T>(z), As<T>(x), As<T>(y), count);
      break;
    case Op::kDiv:
      if constexpr (divides) AscendC::Div(As<T>(z), As<T>(x), As<T>(y), count);
      break;
  }
}

// The host refuses what has no case here.
__aicore__ inline void ApplyInWideType(const AddTiling& tiling, const Bytes& z, const Bytes& x,
                                       const Bytes& y, uint32_t count,
                                       [[maybe_unused]] const Scratch& scratch) {
  switch (tiling.wide_type) {
    case DataType::kFloat16:
      return Apply<half, true>(tiling.op, z, x, y, count);
    case DataType::kFloat32:
      return Apply<float, true>(tiling.op, z, x, y, count);
    case DataType::kComplex64:
      return Apply<float>(tiling.op, z, x, y, 2 * count);
    case DataType::kInt32:
      return Apply<int32_t>(tiling.op, z, x, y, count);
#if ADD_HAS_ALL_INTEGER_OPS
    case DataType::kInt16:
      return Apply<int16_t>(tiling.op, z, x, y, count);
#endif
#if ADD_HAS_INT64
    case DataType::kInt64:
      if (tiling.op == Op::kAdd) return Int64Unit(count, scratch).Sum(z, x, y);
      if (tiling.op == Op::kSub) return Int64Unit(count, scratch).Difference(z, x, y);
      return Int64Unit(count, scratch).Product(z, x, y);
#endif
    default:
      return;
  }
}

// z = x op y. If z's type is narrower than the wide type, this uses two slots of scratch.
__aicore__ inline void Calculate(const AddTiling& tiling, const Bytes& z, const Bytes& x,
                                 const Bytes& y, uint32_t count, const Scratch& scratch) {
  ApplyInWideType(tiling, tiling.narrows ? scratch[0] : z, x, y, count, scratch);
  if (!tiling.narrows) return;
  AwaitVector();
  Narrow(tiling.type, z, scratch[0], count, scratch[1]);
}

template <typename T, typename Factor>
__aicore__ inline void MultiplyBy(Factor factor, const Bytes& values, uint32_t count) {
  AscendC::Muls(As<T>(values), As<T>(values), static_cast<T>(factor), count);
}

// values *= alpha, rounded to z's type. A fused multiply-add would differ from NumPy. Uses one slot
// of scratch, or six for int64.
__aicore__ inline void Scale(const AddTiling& tiling, const Bytes& values, uint32_t count,
                             const Scratch& scratch) {
  const DataType type = tiling.wide_type;
  const int64_t whole = tiling.integer_alpha;
  if (type == DataType::kFloat16) MultiplyBy<half>(tiling.float_alpha, values, count);
  if (type == DataType::kFloat32) MultiplyBy<float>(tiling.float_alpha, values, count);
#if ADD_HAS_ALL_INTEGER_OPS
  if (type == DataType::kInt16) MultiplyBy<int16_t>(whole, values, count);
  if (type == DataType::kInt32) MultiplyBy<int32_t>(whole, values, count);
#else
  if (type == DataType::kInt32) {
    AscendC::Duplicate(As<int32_t>(scratch[0]), static_cast<int32_t>(whole), count);
    AwaitVector();
    Apply<int32_t>(Op::kMul, values, values, scratch[0], count);
  }
#endif
#if ADD_HAS_INT64
  if (type == DataType::kInt64) {
    FillPairs(scratch[5], static_cast<uint32_t>(whole), static_cast<uint32_t>(whole >> 32), count);
    Int64Unit(count, scratch).Product(values, values, scratch[5]);
  }
#endif
  AwaitVector();
#if ADD_HAS_BFLOAT16
  if (tiling.type == DataType::kBfloat16) {
    Round<bfloat16_t, float>(scratch[0], values, count);
    Convert<float, bfloat16_t>(values, scratch[0], count);
  }
#endif
}

}  // namespace custom_ops
