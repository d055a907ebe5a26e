// Element types, and sets of them.
#pragma once

#include <cstdint>
#include <type_traits>

#include "ascsim/isa/float16.h"

namespace AscendC {
// Two of these share a byte, so tensors of it are only made by ReinterpretCast.
struct int4b_t {
  int8_t packed;
};
}  // namespace AscendC

// X(enumerator, C++ type, name, bits, ...)
#define ASCSIM_ELEMENT_TYPES(X, ...)                        \
  X(kInt4, ::AscendC::int4b_t, "int4b_t", 4, __VA_ARGS__)   \
  X(kInt8, int8_t, "int8_t", 8, __VA_ARGS__)                \
  X(kUint8, uint8_t, "uint8_t", 8, __VA_ARGS__)             \
  X(kInt16, int16_t, "int16_t", 16, __VA_ARGS__)            \
  X(kUint16, uint16_t, "uint16_t", 16, __VA_ARGS__)         \
  X(kInt32, int32_t, "int32_t", 32, __VA_ARGS__)            \
  X(kUint32, uint32_t, "uint32_t", 32, __VA_ARGS__)         \
  X(kInt64, int64_t, "int64_t", 64, __VA_ARGS__)            \
  X(kUint64, uint64_t, "uint64_t", 64, __VA_ARGS__)         \
  X(kHalf, ::half, "half", 16, __VA_ARGS__)                 \
  X(kBfloat16, ::bfloat16_t, "bfloat16_t", 16, __VA_ARGS__) \
  X(kFloat, float, "float", 32, __VA_ARGS__)                \
  X(kDouble, double, "double", 64, __VA_ARGS__)             \
  X(kBool, bool, "bool", 8, __VA_ARGS__)

namespace ascsim {

#define ASCSIM_ENUMERATOR(id, ...) id,
enum class DType : uint8_t { ASCSIM_ELEMENT_TYPES(ASCSIM_ENUMERATOR, ) kOther };
#undef ASCSIM_ENUMERATOR
inline constexpr int kDTypeCount = static_cast<int>(DType::kOther) + 1;

// What a tensor of T holds: T itself, unless it is a TensorTrait.
template <typename T>
struct ElementOf {
  using Type = T;
};
template <typename T>
inline constexpr uint64_t kSizeOf = sizeof(typename ElementOf<T>::Type);

template <typename T>
constexpr DType DTypeOf() {
  using Plain = std::remove_cv_t<typename ElementOf<T>::Type>;
  if (std::is_same_v<Plain, char>) return DType::kInt8;
  if (std::is_same_v<Plain, long long>) return DType::kInt64;
  if (std::is_same_v<Plain, unsigned long long>) return DType::kUint64;
#define ASCSIM_MATCH(id, Type, ...) \
  if (std::is_same_v<Plain, Type>) return DType::id;
  ASCSIM_ELEMENT_TYPES(ASCSIM_MATCH, )
#undef ASCSIM_MATCH
  return DType::kOther;
}
template <typename T>
inline constexpr DType kDTypeOf = DTypeOf<T>();

#define ASCSIM_BITS(id, Type, name, bits, ...) bits,
inline constexpr uint8_t kDTypeBits[] = {ASCSIM_ELEMENT_TYPES(ASCSIM_BITS, ) 8};
#undef ASCSIM_BITS
#define ASCSIM_NAME(id, Type, name, ...) name,
inline constexpr const char* kDTypeNames[] = {ASCSIM_ELEMENT_TYPES(ASCSIM_NAME, ) "other"};
#undef ASCSIM_NAME

constexpr uint32_t BitsOf(DType type) { return kDTypeBits[static_cast<int>(type)]; }
constexpr const char* NameOf(DType type) { return kDTypeNames[static_cast<int>(type)]; }

// The bytes that `count` elements take.
template <typename T>
constexpr uint64_t BytesFor(uint64_t count) {
  return kDTypeOf<T> == DType::kInt4 ? count / 2 : count * kSizeOf<T>;
}

// A scalar operand as an instruction carries it: its bytes, in the low end of a word.
template <typename T>
uint64_t ScalarBits(const T& value) {
  static_assert(sizeof(T) <= sizeof(uint64_t));
  uint64_t bits = 0;
  __builtin_memcpy(&bits, &value, sizeof(T));
  return bits;
}

using TypeSet = uint32_t;
constexpr TypeSet SetOf(DType type) { return TypeSet{1} << static_cast<int>(type); }
constexpr bool Contains(TypeSet set, DType type) { return (set & SetOf(type)) != 0; }

// Short names for the tables of operations.
namespace sets {
inline constexpr TypeSet kNone = 0;
inline constexpr TypeSet kI4 = SetOf(DType::kInt4);
inline constexpr TypeSet kI8 = SetOf(DType::kInt8);
inline constexpr TypeSet kU8 = SetOf(DType::kUint8);
inline constexpr TypeSet kI16 = SetOf(DType::kInt16);
inline constexpr TypeSet kU16 = SetOf(DType::kUint16);
inline constexpr TypeSet kI32 = SetOf(DType::kInt32);
inline constexpr TypeSet kU32 = SetOf(DType::kUint32);
inline constexpr TypeSet kI64 = SetOf(DType::kInt64);
inline constexpr TypeSet kU64 = SetOf(DType::kUint64);
inline constexpr TypeSet kF16 = SetOf(DType::kHalf);
inline constexpr TypeSet kBf16 = SetOf(DType::kBfloat16);
inline constexpr TypeSet kF32 = SetOf(DType::kFloat);
inline constexpr TypeSet kF64 = SetOf(DType::kDouble);
inline constexpr TypeSet kFloats = kF16 | kF32;
inline constexpr TypeSet kArithmetic = kFloats | kI16 | kI32;
inline constexpr TypeSet k8Bit = kI8 | kU8 | SetOf(DType::kBool);
inline constexpr TypeSet k16Bit = kI16 | kU16 | kF16;  // bfloat16 is listed where a chip has it.
inline constexpr TypeSet k32Bit = kI32 | kU32 | kF32;
inline constexpr TypeSet k64Bit = kI64 | kU64 | kF64;
inline constexpr TypeSet kAnyWidth = k8Bit | k16Bit | k32Bit | k64Bit;
inline constexpr TypeSet kShorts = kI16 | kU16;
inline constexpr TypeSet kInts = kI32 | kU32;
inline constexpr TypeSet kCastable = kArithmetic | kI8 | kU8;
inline constexpr TypeSet kFillable = k16Bit | k32Bit | kBf16;
}  // namespace sets

}  // namespace ascsim
