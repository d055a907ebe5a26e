// Element types, shapes and operations: the words that the operator and its callers share.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

#include "custom_ops/enums.h"

namespace custom_ops {

// Every failure. what() is one line, fit to show to a user.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The request fails for its types alone, and could succeed if the inputs were converted first.
struct TypeError : Error {
  using Error::Error;
};

struct TypeInfo {
  DataType type;
  const char* name;
  uint32_t bytes;
  char kind;  // NumPy's letter. It has no bfloat16, and saves one as two bytes of void.

  constexpr bool is_integer() const { return kind == 'i' || kind == 'u'; }
  // Of a real or an imaginary part.
  constexpr uint32_t part_bytes() const { return kind == 'c' ? bytes / 2 : bytes; }
  // On some chip.
  constexpr bool is_computable() const { return is_integer() || part_bytes() < sizeof(double); }
};

// In the order of DataType.
inline constexpr TypeInfo kTypes[] = {
    {DataType::kFloat16, "float16", 2, 'f'},
    {DataType::kFloat32, "float32", 4, 'f'},
    {DataType::kBfloat16, "bfloat16", 2, 'V'},
    {DataType::kInt8, "int8", 1, 'i'},
    {DataType::kUint8, "uint8", 1, 'u'},
    {DataType::kInt16, "int16", 2, 'i'},
    {DataType::kInt32, "int32", 4, 'i'},
    {DataType::kInt64, "int64", 8, 'i'},
    {DataType::kUint16, "uint16", 2, 'u'},
    {DataType::kUint32, "uint32", 4, 'u'},
    {DataType::kUint64, "uint64", 8, 'u'},
    {DataType::kBool, "bool", 1, 'b'},
    {DataType::kComplex64, "complex64", 8, 'c'},
    {DataType::kFloat64, "float64", 8, 'f'},
    {DataType::kComplex128, "complex128", 16, 'c'},
};

constexpr const TypeInfo& InfoOf(DataType type) { return kTypes[static_cast<uint32_t>(type)]; }

// Those that some chip computes in.
inline std::string TypeNames() {
  std::string names;
  for (const TypeInfo& info : kTypes) {
    if (info.is_computable()) names.append(names.empty() ? "" : ", ").append(info.name);
  }
  return names;
}

// Outermost axis first. A scalar has no axes.
using Shape = std::vector<uint64_t>;
// For each axis, how far apart its neighbours lie. In elements as in PyTorch, not bytes as in
// NumPy.
using Strides = std::vector<int64_t>;

// As Python writes a tuple.
inline std::string ToString(const Shape& shape) {
  std::string text;
  for (const uint64_t length : shape) {
    text.append(text.empty() ? "" : ", ").append(std::to_string(length));
  }
  return "(" + text + (shape.size() == 1 ? ",)" : ")");
}

// The type and shape of an array.
struct Layout {
  DataType type;
  Shape shape;

  // Of a dense array. Throws if the size does not fit in 63 bits.
  uint64_t bytes() const {
    uint64_t total = InfoOf(type).bytes;
    bool empty = false;
    for (const uint64_t length : shape) {
      if (length > INT64_MAX / total) throw Error("shape " + ToString(shape) + " is too large");
      empty = empty || length == 0;
      total *= length == 0 ? 1 : length;
    }
    return empty ? 0 : total;
  }
};

}  // namespace custom_ops
