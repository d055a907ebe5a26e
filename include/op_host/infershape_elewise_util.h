// Shape inference for element-wise operators. Valid C++11.
#pragma once

#include "exe_graph/runtime/infer_shape_context.h"
#include "log/log.h"
#include "util/shape_util.h"

namespace Ops {
namespace Base {

// The first output gets the shape to which the first `inputs` inputs broadcast.
inline ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context, size_t inputs = 2) {
  gert::Shape* output = context->GetOutputShape(0);
  OP_CHECK_NULL_WITH_CONTEXT(context, output);
  std::vector<int64_t> dims;  // The last comes first.
  for (size_t index = 0; index < inputs; ++index) {
    const gert::Shape* input = context->GetInputShape(index);
    OP_CHECK_NULL_WITH_CONTEXT(context, input);
    if (IsUnknownRank(*input)) {
      SetUnknownRank(*output);
      return ge::GRAPH_SUCCESS;
    }
    dims.resize(std::max(dims.size(), input->GetDimNum()), 1);
    for (size_t axis = 0; axis < input->GetDimNum(); ++axis) {
      const int64_t dim = input->GetDim(input->GetDimNum() - 1 - axis);
      if (dim == 1 || (dim == ge::UNKNOWN_DIM && dims[axis] != 1)) continue;
      OP_CHECK_IF(dims[axis] != dim && dims[axis] != 1 && dims[axis] != ge::UNKNOWN_DIM,
                  OP_LOGE(context, "input %zu does not broadcast", index), return ge::GRAPH_FAILED);
      dims[axis] = dim;
    }
  }
  output->SetScalar();
  for (auto dim = dims.rbegin(); dim != dims.rend(); ++dim) output->AppendDim(*dim);
  return ge::GRAPH_SUCCESS;
}

inline ge::graphStatus InferShape4Elewise(gert::InferShapeContext* context) {
  return InferShape4Broadcast(context, 1);
}

}  // namespace Base
}  // namespace Ops
