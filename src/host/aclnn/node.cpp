#include "host/aclnn/node.h"

namespace ascsim::op {
namespace {

gert::Tensor ForHostCode(const BoundTensor& bound, std::deque<Bytes>& host_data) {
  const aclTensor& tensor = bound.tensor;
  gert::StorageShape shape;
  for (const int64_t dim : tensor.shape) shape.MutableOriginShape().AppendDim(dim);
  // Callers of plain tensors often give a flat storage shape, which tiling never sees.
  for (const int64_t dim : Describe(tensor.format).plain ? tensor.shape : tensor.storage_shape)
    shape.MutableStorageShape().AppendDim(dim);
  if (bound.handle != nullptr)
    return {shape, tensor.type, tensor.format, gert::kOnDeviceHbm, bound.Begin()};
  return {shape, tensor.type, tensor.format, gert::kOnHost,
          host_data.emplace_back(bound.EncodedValues()).data()};
}

}  // namespace

Node MakeNode(const char* name, const Binding& binding, std::deque<Bytes>& host_data) {
  Node node{name, {}, {}, gert::RuntimeAttrs(binding.attributes)};
  for (const BoundParameter& parameter : binding.parameters) {
    TensorSet& set = parameter.is_output ? node.outputs : node.inputs;
    set.parameters.emplace_back(set.tensors.size(), parameter.tensors.size());
    for (const BoundTensor& bound : parameter.tensors)
      set.tensors.push_back(ForHostCode(bound, host_data));
  }
  return node;
}

}  // namespace ascsim::op
