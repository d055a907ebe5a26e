// Sizes and names of element types and formats. Valid C++11.
#pragma once

#include <cstring>
#include <memory>  // Programs rely on the vendor's header to bring it.
#include <string>

#include "graph/ascend_string.h"
#include "graph/types.h"

namespace ge {

class TypeUtils {
 public:
  static bool GetDataTypeLength(DataType type, uint32_t& length) {
    const int size = GetSizeByDataType(type);
    if (size > 0) length = static_cast<uint32_t>(size);
    return size > 0;
  }
  static AscendString DataTypeToAscendString(DataType type) {
    return ascsim::op::Describe(type).name;
  }
  static AscendString FormatToAscendString(Format format) {
    return ascsim::op::Describe(format).name + std::strlen("FORMAT_");
  }
  static std::string DataTypeToSerialString(DataType type) {
    return DataTypeToAscendString(type).GetString();
  }
  static std::string FormatToSerialString(Format format) {
    return FormatToAscendString(format).GetString();
  }
};

}  // namespace ge
