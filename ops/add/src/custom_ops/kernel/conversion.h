// From an input's type to the wide type, and from that to z's. Promotion never rounds an input.
#pragma once

#include "custom_ops/kernel/scratch.h"
#include "custom_ops/kernel/shuffle.h"

namespace custom_ops {

template <typename To, typename From>
__aicore__ inline void Convert(const Bytes& dst, const Bytes& src, uint32_t count,
                               AscendC::RoundMode mode = AscendC::RoundMode::CAST_NONE) {
  AscendC::Cast(As<To>(dst), As<From>(src), mode, count);
  AwaitVector();
}

// For casts that insist on a way of rounding, whether or not the values need it.
template <typename To, typename From>
__aicore__ inline void Round(const Bytes& dst, const Bytes& src, uint32_t count) {
  Convert<To, From>(dst, src, count, AscendC::RoundMode::CAST_RINT);
}

// Bytes convert only to and from half, which holds them all exactly.
__aicore__ inline void BytesToHalves(DataType type, const Bytes& dst, const Bytes& src,
                                     uint32_t count) {
  if (type == DataType::kInt8) {
    Convert<half, int8_t>(dst, src, count);
  } else {
    Convert<half, uint8_t>(dst, src, count);
  }
}

// Any bool that is not 0 is true, and counts as 1.
__aicore__ inline void ClampToOne(const Bytes& halves, uint32_t count, const Bytes& scratch) {
  AscendC::Duplicate(As<half>(scratch), static_cast<half>(1.0F), count);
  AwaitVector();
  AscendC::Min(As<half>(halves), As<half>(halves), As<half>(scratch), count);
  AwaitVector();
}

template <typename T>
__aicore__ inline void KeepBits(const Bytes& values, T bits, uint32_t count, const Bytes& scratch) {
  AscendC::Duplicate(As<T>(scratch), bits, count);
  AwaitVector();
  AscendC::And(As<uint16_t>(values), As<uint16_t>(values), As<uint16_t>(scratch),
               count * sizeof(T) / sizeof(uint16_t));
  AwaitVector();
}

// From 16 bits to 32, with the value in the half that `bits` names and zeros in the other.
__aicore__ inline void PadWithZeros(const Bytes& dst, const Bytes& src, uint32_t count,
                                    uint32_t bits, const Bytes& scratch) {
  RepeatByTransposing(dst, src, count, sizeof(uint16_t), 2, scratch);
  KeepBits(dst, bits, count, scratch);
}

// From 16 bits to float or int32. A type of one byte has become half by now.
__aicore__ inline void WidenTo32Bits(DataType from, bool to_float, const Bytes& dst,
                                     const Bytes& src, uint32_t count, const Bytes& scratch) {
  if (from == DataType::kUint16) {
    PadWithZeros(dst, src, count, 0x0000FFFF, scratch);
    if (to_float) Convert<float, int32_t>(dst, dst, count);
  } else if (from == DataType::kInt16) {
#if ADD_HAS_INT16_TO_FLOAT
    Convert<float, int16_t>(dst, src, count);
#else
    PadWithZeros(dst, src, count, 0xFFFF0000, scratch);
    Convert<float, int32_t>(dst, dst, count);
    AscendC::Muls(As<float>(dst), As<float>(dst), 1.0F / 65536, count);
    AwaitVector();
#endif
    if (!to_float) Round<int32_t, float>(dst, dst, count);
#if ADD_HAS_BFLOAT16
  } else if (from == DataType::kBfloat16) {
    Convert<float, bfloat16_t>(dst, src, count);
#endif
  } else if (to_float) {
    Convert<float, half>(dst, src, count);
  } else {
    Round<int32_t, half>(dst, src, count);
  }
}

// Uses two slots of scratch.
__aicore__ inline void Widen(const InputTiling& input, DataType to, const Bytes& dst, Bytes src,
                             uint32_t count, const Scratch& scratch) {
#if ADD_HAS_ALL_INTEGER_OPS
  if (to == DataType::kInt16) return Round<int16_t, half>(dst, src, count);
#endif
  const bool to_64_bits = to == DataType::kInt64 || to == DataType::kComplex64;
  if (input.element_bytes < sizeof(uint32_t)) {
    const Bytes wider = to_64_bits ? scratch[0] : dst;
    const bool to_float = to == DataType::kFloat32 || to == DataType::kComplex64;
    WidenTo32Bits(input.type, to_float, wider, src, count, scratch[1]);
    src = wider;
  }
  if (to == DataType::kComplex64 || input.type == DataType::kUint32) {
    RepeatByTransposing(dst, src, count, sizeof(uint32_t), 2, scratch[1]);
    scratch.ClearHighHalves(dst, count);
#if ADD_HAS_INT64
  } else if (to == DataType::kInt64) {
    Convert<int64_t, int32_t>(dst, src, count);
#endif
  }
}

// Casts saturate, so bytes wrap while they are wide: this keeps the low byte of each, as a half.
// Returns where it leaves them, which is `values` or `scratch`.
__aicore__ inline Bytes LowBytes(const Bytes& values, uint32_t count, const Bytes& scratch) {
#if ADD_HAS_ALL_INTEGER_OPS
  KeepBits<uint16_t>(values, 0xFF, count, scratch);
  Convert<half, int16_t>(scratch, values, count);
  return scratch;
#else
  KeepBits<uint32_t>(values, 0xFF, count, scratch);
  Convert<float, int32_t>(scratch, values, count);
  Convert<half, float>(values, scratch, count);
  return values;
#endif
}

// To bfloat16, bool, int8 or uint8. Overwrites `src`.
__aicore__ inline void Narrow(DataType to, const Bytes& dst, const Bytes& src, uint32_t count,
                              const Bytes& scratch) {
#if ADD_HAS_BFLOAT16
  if (to == DataType::kBfloat16) return Round<bfloat16_t, float>(dst, src, count);
#endif
  if (to == DataType::kBool) ClampToOne(src, count, scratch);
  Convert<uint8_t, half>(dst, to == DataType::kBool ? src : LowBytes(src, count, scratch), count);
}

}  // namespace custom_ops
