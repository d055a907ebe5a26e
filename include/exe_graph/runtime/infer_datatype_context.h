// What a type inference function reads and writes. Valid C++11.
#pragma once

#include "exe_graph/runtime/extended_kernel_context.h"

namespace gert {

class InferDataTypeContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  ge::DataType GetInputDataType(size_t index) const { return TypeOf(inputs().At(index)); }
  ge::DataType GetOutputDataType(size_t index) const { return TypeOf(outputs().At(index)); }
  ge::DataType GetDynamicInputDataType(size_t ir_index, size_t member) const {
    return TypeOf(inputs().Of(ir_index, member));
  }
  ge::DataType GetOptionalInputDataType(size_t ir_index) const {
    return GetDynamicInputDataType(ir_index, 0);
  }
  ge::DataType GetRequiredInputDataType(size_t ir_index) const {
    return GetDynamicInputDataType(ir_index, 0);
  }

  ge::graphStatus SetOutputDataType(size_t index, ge::DataType type) {
    Tensor* output = outputs().At(index);
    if (output == nullptr) return ge::GRAPH_PARAM_INVALID;
    output->SetDataType(type);
    return ge::GRAPH_SUCCESS;
  }

 private:
  static ge::DataType TypeOf(const Tensor* tensor) {
    return tensor != nullptr ? tensor->GetDataType() : ge::DT_UNDEFINED;
  }
};

}  // namespace gert
