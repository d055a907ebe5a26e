// Registers an operator's functions apart from its definition. Valid C++11.
#pragma once

#include <set>  // Programs rely on the vendor's header to bring it.

#include "ascsim/op/registry.h"
#include "exe_graph/runtime/infer_shape_range_context.h"
#include "register/op_def.h"

namespace gert {

class OpImplRegisterV2 {
 public:
  using TilingKernelFunc = ascsim::op::TilingFunction;
  using InferShapeKernelFunc = ascsim::op::ShapeFunction;
  using InferDataTypeKernelFunc = ascsim::op::TypeFunction;

  explicit OpImplRegisterV2(const char* op) : op_(op) {}

  OpImplRegisterV2& Tiling(TilingKernelFunc function, size_t /*capacity*/ = 0) {
    return Add({op_, function, nullptr, nullptr});
  }
  OpImplRegisterV2& InferShape(InferShapeKernelFunc function) {
    return Add({op_, nullptr, function, nullptr});
  }
  OpImplRegisterV2& InferDataType(InferDataTypeKernelFunc function) {
    return Add({op_, nullptr, nullptr, function});
  }

  // Only a graph compiler calls these.
  template <typename CompileInfo>
  OpImplRegisterV2& TilingParse(ge::graphStatus (*)(TilingParseContext*)) {
    return *this;
  }
  OpImplRegisterV2& InferShapeRange(ge::graphStatus (*)(InferShapeRangeContext*)) { return *this; }
  // A graph's inputs whose data must be on the host. For a single call, ValueDepend says which.
  OpImplRegisterV2& InputsDataDependency(std::initializer_list<int32_t>) { return *this; }
  OpImplRegisterV2& TilingInputsDataDependency(std::initializer_list<int32_t>) { return *this; }
  OpImplRegisterV2& OutputShapeDependOnCompute(std::initializer_list<int32_t>) { return *this; }

 private:
  OpImplRegisterV2& Add(const ascsim::op::Implementation& functions) {
    ascsim::op::Registered().implementations.push_back(functions);
    return *this;
  }

  const char* op_;
};

}  // namespace gert

#define ASCSIM_IMPL_OP(kind, op_type)                                                       \
  static const ::gert::OpImplRegisterV2 ascsim_##kind##_##op_type __attribute__((unused)) = \
      ::gert::OpImplRegisterV2(#op_type)
#define IMPL_OP(op_type) ASCSIM_IMPL_OP(impl, op_type)
#define IMPL_OP_OPTILING(op_type) ASCSIM_IMPL_OP(tiling, op_type)
#define IMPL_OP_INFERSHAPE(op_type) ASCSIM_IMPL_OP(infer, op_type)
