// Shapes that a graph does not know yet, for the vendor's operator repositories. Valid C++11.
#pragma once

#include "exe_graph/runtime/shape.h"
#include "graph/types.h"

namespace Ops {
namespace Base {

inline bool IsUnknownRank(const gert::Shape& shape) {
  return shape.GetDimNum() == 1 && shape[0] == ge::UNKNOWN_DIM_NUM;
}
inline void SetUnknownRank(gert::Shape& shape) { shape = {ge::UNKNOWN_DIM_NUM}; }

inline bool IsUnknownShape(const gert::Shape& shape) {
  for (size_t index = 0; index < shape.GetDimNum(); ++index) {
    if (shape[index] == ge::UNKNOWN_DIM) return true;
  }
  return false;
}
inline void SetUnknownShape(int64_t rank, gert::Shape& shape) {
  shape.SetScalar();
  for (int64_t index = 0; index < rank; ++index) shape.AppendDim(ge::UNKNOWN_DIM);
}

}  // namespace Base
}  // namespace Ops
