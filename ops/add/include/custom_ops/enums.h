// The operations and element types. The kernel includes this, so it needs no host library.
#pragma once

#include <cstdint>

namespace custom_ops {

enum class Op : uint32_t { kAdd, kSub, kMul, kDiv };

enum class DataType : uint32_t {
  kFloat16,
  kFloat32,
  kBfloat16,
  kInt8,
  kUint8,
  kInt16,
  kInt32,
  kInt64,
  kUint16,
  kUint32,
  kUint64,
  kBool,
  kComplex64,
  // Files hold these and NumPy promotes to them, but no chip computes in them.
  kFloat64,
  kComplex128,
};

}  // namespace custom_ops
