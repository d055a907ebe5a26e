// Element types, formats and status codes of host-side operator code. Valid C++11.
#pragma once

#include <cstdint>

namespace ge {

using char_t = char;
using graphStatus = uint32_t;
using Status = uint32_t;
constexpr graphStatus GRAPH_SUCCESS = 0;
constexpr graphStatus GRAPH_FAILED = 0xFFFFFFFF;
constexpr graphStatus GRAPH_PARAM_INVALID = 50331649;
constexpr graphStatus GRAPH_PARAM_OUT_OF_RANGE = 50331650;
constexpr Status SUCCESS = GRAPH_SUCCESS;
constexpr Status FAILED = GRAPH_FAILED;
constexpr int64_t UNKNOWN_DIM = -1;
constexpr int64_t UNKNOWN_DIM_NUM = -2;

enum DataType : int32_t {
#define ASCSIM_ELEMENT(name, value, bits, kernel_type) DT_##name = value,
#include "ascsim/op/element_types.def"
  DT_MAX,
};

enum Format : int32_t {
#define ASCSIM_FORMAT(name, value, plain) FORMAT_##name = value,
#include "ascsim/op/formats.def"
};

}  // namespace ge

namespace ascsim {
namespace op {

struct ElementType {
  ge::DataType value;
  const char* name;
  int bits;  // 0 if elements have no fixed size.
  const char* kernel_type;
};

struct Layout {
  ge::Format value;
  const char* name;
  bool plain;
};

constexpr ElementType kElementTypes[] = {
#define ASCSIM_ELEMENT(name, value, bits, kernel_type) \
  {ge::DT_##name, "DT_" #name, bits, kernel_type},
#include "ascsim/op/element_types.def"
};

constexpr Layout kLayouts[] = {
#define ASCSIM_FORMAT(name, value, plain) {ge::FORMAT_##name, "FORMAT_" #name, plain},
#include "ascsim/op/formats.def"
};

inline ElementType Describe(ge::DataType type) {
  for (const ElementType& each : kElementTypes) {
    if (each.value == type) return each;
  }
  return {type, "DT_UNDEFINED", 0, "void"};
}

inline Layout Describe(ge::Format format) {
  for (const Layout& each : kLayouts) {
    if (each.value == format) return each;
  }
  return {format, "FORMAT_RESERVED", false};
}

}  // namespace op
}  // namespace ascsim

namespace ge {

// Types narrower than a byte report their bits, plus this.
constexpr int32_t kDataTypeSizeBitOffset = 1000;

inline int GetSizeByDataType(DataType type) {
  const int bits = ascsim::op::Describe(type).bits;
  if (bits == 0) return -1;
  return bits < 8 ? kDataTypeSizeBitOffset + bits : bits / 8;
}

inline int64_t GetSizeInBytes(int64_t count, DataType type) {
  const int bits = ascsim::op::Describe(type).bits;
  return bits == 0 || count < 0 ? -1 : (count * bits + 7) / 8;
}

inline int32_t GetPrimaryFormat(int32_t format) { return format & 0xFF; }

}  // namespace ge
