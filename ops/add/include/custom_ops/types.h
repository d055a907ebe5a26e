// Element types, shapes and operations: the words that the operator and its callers share.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

namespace custom_ops {

// Every failure. what() is one line, fit to show to a user.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

enum class Op : uint32_t { kAdd, kSub, kMul, kDiv };
enum class DataType : uint32_t { kFloat16, kFloat32, kBfloat16, kInt8, kUint8, kInt16, kInt32 };

struct TypeInfo {
  DataType type;
  const char* name;
  uint32_t bytes;
  char kind;  // NumPy's letter. It has no bfloat16, and saves one as two bytes of void.

  constexpr bool is_integer() const { return kind == 'i' || kind == 'u'; }
};

// In the order of DataType.
inline constexpr TypeInfo kTypes[] = {
    {DataType::kFloat16, "float16", 2, 'f'},   {DataType::kFloat32, "float32", 4, 'f'},
    {DataType::kBfloat16, "bfloat16", 2, 'V'}, {DataType::kInt8, "int8", 1, 'i'},
    {DataType::kUint8, "uint8", 1, 'u'},       {DataType::kInt16, "int16", 2, 'i'},
    {DataType::kInt32, "int32", 4, 'i'},
};

constexpr const TypeInfo& InfoOf(DataType type) { return kTypes[static_cast<uint32_t>(type)]; }

inline std::string TypeNames() {
  std::string names;
  for (const TypeInfo& info : kTypes) names.append(names.empty() ? "" : ", ").append(info.name);
  return names;
}

// Outermost axis first. A scalar has no axes.
using Shape = std::vector<uint64_t>;

// As Python writes a tuple.
inline std::string ToString(const Shape& shape) {
  std::string text;
  for (const uint64_t length : shape) {
    text.append(text.empty() ? "" : ", ").append(std::to_string(length));
  }
  return "(" + text + (shape.size() == 1 ? ",)" : ")");
}

// A dense array in C order, without its data.
struct Layout {
  DataType type;
  Shape shape;

  // Throws if the size does not fit in 63 bits.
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
