// What every context knows about one call of an operator. Valid C++11.
#pragma once

#include <vector>

#include "exe_graph/runtime/runtime_attrs.h"
#include "exe_graph/runtime/tensor.h"

namespace gert {

// Where the tensors of one declared parameter stand among all the tensors of a call.
class AnchorInstanceInfo {
 public:
  AnchorInstanceInfo(size_t start, size_t count) : start_(start), count_(count) {}
  size_t GetInstanceStart() const { return start_; }
  size_t GetInstanceNum() const { return count_; }

 private:
  size_t start_;
  size_t count_;
};

}  // namespace gert

namespace ascsim {
namespace op {

// The inputs or the outputs of a call. An absent optional parameter has no tensor, and a dynamic
// one has several. Whatever is not there gives null.
struct TensorSet {
  std::vector<gert::Tensor> tensors;
  std::vector<gert::AnchorInstanceInfo> parameters;

  gert::Tensor* At(size_t index) { return index < tensors.size() ? &tensors[index] : nullptr; }
  const gert::AnchorInstanceInfo* Parameter(size_t index) const {
    return index < parameters.size() ? &parameters[index] : nullptr;
  }
  gert::Tensor* Of(size_t parameter, size_t member) {
    const gert::AnchorInstanceInfo* info = Parameter(parameter);
    if (info == nullptr || member >= info->GetInstanceNum()) return nullptr;
    return At(info->GetInstanceStart() + member);
  }
};

struct Node {
  const char* type;
  TensorSet inputs;
  TensorSet outputs;
  gert::RuntimeAttrs attributes;
};

}  // namespace op
}  // namespace ascsim

namespace gert {

class ComputeNodeInfo {
 public:
  explicit ComputeNodeInfo(ascsim::op::Node& node) : node_(node) {}

  const char* GetNodeType() const { return node_.type; }
  const char* GetNodeName() const { return node_.type; }
  const RuntimeAttrs* GetAttrs() const { return &node_.attributes; }
  size_t GetIrInputsNum() const { return node_.inputs.parameters.size(); }
  size_t GetInputsNum() const { return node_.inputs.tensors.size(); }
  size_t GetOutputsNum() const { return node_.outputs.tensors.size(); }
  const AnchorInstanceInfo* GetInputInstanceInfo(size_t ir_index) const {
    return node_.inputs.Parameter(ir_index);
  }
  const AnchorInstanceInfo* GetOutputInstanceInfo(size_t ir_index) const {
    return node_.outputs.Parameter(ir_index);
  }

 protected:
  ascsim::op::TensorSet& inputs() const { return node_.inputs; }
  ascsim::op::TensorSet& outputs() const { return node_.outputs; }

 private:
  ascsim::op::Node& node_;
};

class ExtendedKernelContext : public ComputeNodeInfo {
 public:
  using ComputeNodeInfo::ComputeNodeInfo;

  const ComputeNodeInfo* GetComputeNodeInfo() const { return this; }
  size_t GetComputeNodeInputNum() const { return GetInputsNum(); }
  size_t GetComputeNodeOutputNum() const { return GetOutputsNum(); }
  const AnchorInstanceInfo* GetIrInputInstanceInfo(size_t ir_index) const {
    return GetInputInstanceInfo(ir_index);
  }
  const AnchorInstanceInfo* GetIrOutputInstanceInfo(size_t ir_index) const {
    return GetOutputInstanceInfo(ir_index);
  }

  const CompileTimeTensorDesc* GetInputDesc(size_t index) const { return inputs().At(index); }
  const CompileTimeTensorDesc* GetOutputDesc(size_t index) const { return outputs().At(index); }
  const CompileTimeTensorDesc* GetDynamicInputDesc(size_t ir_index, size_t member) const {
    return inputs().Of(ir_index, member);
  }
  const CompileTimeTensorDesc* GetOptionalInputDesc(size_t ir_index) const {
    return inputs().Of(ir_index, 0);
  }
  const CompileTimeTensorDesc* GetRequiredInputDesc(size_t ir_index) const {
    return inputs().Of(ir_index, 0);
  }

  const Tensor* GetInputTensor(size_t index) const { return inputs().At(index); }
  const Tensor* GetDynamicInputTensor(size_t ir_index, size_t member) const {
    return inputs().Of(ir_index, member);
  }
  const Tensor* GetOptionalInputTensor(size_t ir_index) const { return inputs().Of(ir_index, 0); }
  const Tensor* GetRequiredInputTensor(size_t ir_index) const { return inputs().Of(ir_index, 0); }
};

}  // namespace gert
