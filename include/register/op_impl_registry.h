// Registers an operator's functions apart from its definition. Valid C++11.
#pragma once

#include <set>  // Programs rely on the vendor's header to bring it.

#include "ascsim/op/registry.h"
#include "register/op_def.h"

namespace gert {

class OpImplRegisterV2 {
 public:
  using TilingKernelFunc = ascsim::op::TilingFunction;
  using InferShapeKernelFunc = ge::graphStatus (*)(InferShapeContext*);
  using InferDataTypeKernelFunc = ge::graphStatus (*)(InferDataTypeContext*);

  explicit OpImplRegisterV2(const char* op) : op_(op) {}

  OpImplRegisterV2& Tiling(TilingKernelFunc function, size_t /*capacity*/ = 0) {
    ascsim::op::Registered().tiling_functions.push_back({op_, function});
    return *this;
  }

  // Only a graph compiler calls these.
  template <typename CompileInfo>
  OpImplRegisterV2& TilingParse(ge::graphStatus (*)(TilingParseContext*)) {
    return *this;
  }
  OpImplRegisterV2& InferShape(InferShapeKernelFunc) { return *this; }
  OpImplRegisterV2& InferDataType(InferDataTypeKernelFunc) { return *this; }
  // A graph's inputs whose data must be on the host. For a single call, ValueDepend says which.
  OpImplRegisterV2& InputsDataDependency(std::initializer_list<int32_t>) { return *this; }
  OpImplRegisterV2& TilingInputsDataDependency(std::initializer_list<int32_t>) { return *this; }
  OpImplRegisterV2& OutputShapeDependOnCompute(std::initializer_list<int32_t>) { return *this; }

 private:
  const char* op_;
};

}  // namespace gert

#define ASCSIM_IMPL_OP(kind, op_type)                                                       \
  static const ::gert::OpImplRegisterV2 ascsim_##kind##_##op_type __attribute__((unused)) = \
      ::gert::OpImplRegisterV2(#op_type)
#define IMPL_OP(op_type) ASCSIM_IMPL_OP(impl, op_type)
#define IMPL_OP_OPTILING(op_type) ASCSIM_IMPL_OP(tiling, op_type)
#define IMPL_OP_INFERSHAPE(op_type) ASCSIM_IMPL_OP(infer, op_type)
