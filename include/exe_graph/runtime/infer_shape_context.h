// What a shape inference function reads and writes. Valid C++11.
#pragma once

#include "exe_graph/runtime/extended_kernel_context.h"

namespace gert {

class InferShapeContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  const Shape* GetInputShape(size_t index) const { return ShapeOf(inputs().At(index)); }
  Shape* GetOutputShape(size_t index) { return ShapeOf(outputs().At(index)); }
  const Shape* GetDynamicInputShape(size_t ir_index, size_t member) const {
    return ShapeOf(inputs().Of(ir_index, member));
  }
  const Shape* GetOptionalInputShape(size_t ir_index) const {
    return GetDynamicInputShape(ir_index, 0);
  }
  const Shape* GetRequiredInputShape(size_t ir_index) const {
    return GetDynamicInputShape(ir_index, 0);
  }

 private:
  static Shape* ShapeOf(Tensor* tensor) {
    return tensor != nullptr ? &tensor->GetShape().MutableOriginShape() : nullptr;
  }
};

}  // namespace gert
