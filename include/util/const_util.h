// Reads integer inputs whose data is on the host, for the vendor's operator repositories. Valid
// C++11.
#pragma once

#include <cstdint>

#include "exe_graph/runtime/tensor.h"

namespace Ops {
namespace Base {

// Each value becomes a dimension. False if the input is absent, or holds no int32 or int64 data.
template <typename Context>
bool GetConstIntToShape(Context* context, int64_t input, gert::Shape& shape) {
  const gert::Tensor* tensor = context->GetInputTensor(input);
  if (tensor == nullptr || tensor->GetAddr() == nullptr) return false;
  const bool wide = tensor->GetDataType() == ge::DT_INT64;
  if (!wide && tensor->GetDataType() != ge::DT_INT32) return false;
  shape.SetScalar();
  for (int64_t index = 0; index < tensor->GetShapeSize(); ++index)
    shape.AppendDim(wide ? tensor->GetData<int64_t>()[index] : tensor->GetData<int32_t>()[index]);
  return true;
}

template <typename Context, typename T>
bool GetConstInt(Context* context, int64_t input, T& value) {
  gert::Shape values;
  if (!GetConstIntToShape(context, input, values) || values.IsScalar()) return false;
  value = static_cast<T>(values[0]);
  return true;
}

}  // namespace Base
}  // namespace Ops
