#include "host/aclnn/inference.h"

#include <fmt/format.h>

#include <algorithm>

#include "host/aclnn/node.h"

namespace ascsim::op {
namespace {

void Warn(const Definition& definition, std::string message) {
  Device::Get().Report(
      {Rule::kBadParameter,
       std::move(message),
       "mend the caller's output or the inference function; a graph allocates what is inferred",
       {Place::OnHost({definition.file, definition.line}, "")},
       Severity::kWarning});
}

template <typename Context>
bool Infer(ge::graphStatus (*function)(Context*), const Definition& definition, const char* what,
           Node& node, std::vector<std::string>& problems) {
  if (function == nullptr) return false;
  Context context(node);
  std::string failure = "refuses arguments that the tiling function accepts";
  try {
    if (function(&context) == ge::GRAPH_SUCCESS) return true;
  } catch (const std::exception& error) {
    failure = fmt::format("failed: {}", error.what());
  }
  problems.push_back(fmt::format("the {} inference of {} {}", what, definition.name, failure));
  return false;
}

// A shape with no dimensions may be one that the function left alone. Negative ones are unknown.
bool Allows(const std::vector<int64_t>& inferred, const std::vector<int64_t>& given) {
  if (inferred.empty() || inferred.front() == ge::UNKNOWN_DIM_NUM) return true;
  const std::vector<int64_t> dims = given.empty() ? std::vector<int64_t>{1} : given;
  return std::equal(inferred.begin(), inferred.end(), dims.begin(), dims.end(),
                    [](int64_t wanted, int64_t dim) { return wanted < 0 || wanted == dim; });
}

}  // namespace

void CompareWithInference(const Definition& definition, const Binding& binding) {
  std::deque<Bytes> host_data;
  Node node = MakeNode(definition.name, binding, host_data);
  for (gert::Tensor& output : node.outputs.tensors) output.GetShape() = {};
  // They make one warning, since a line's later findings of a rule are only counted.
  std::vector<std::string> problems;
  const bool has_shapes = Infer(definition.infer_shapes, definition, "shape", node, problems);
  const bool has_types = Infer(definition.infer_types, definition, "type", node, problems);
  auto inferred = node.outputs.tensors.begin();
  for (const BoundParameter& parameter : binding.parameters) {
    if (!parameter.is_output) continue;
    for (const BoundTensor& bound : parameter.tensors) {
      const gert::Tensor& output = *inferred++;
      const auto differs = [&](const char* what, const std::string& wanted,
                               const std::string& given) {
        problems.push_back(fmt::format("{} infers the {} {} for {}, but the caller gives {}",
                                       definition.name, what, wanted,
                                       parameter.declared.name.GetString(), given));
      };
      std::vector<int64_t> dims(output.GetOriginShape().GetDimNum());
      for (size_t axis = 0; axis < dims.size(); ++axis)
        dims[axis] = output.GetOriginShape().GetDim(axis);
      if (has_shapes && !parameter.declared.shape_from_kernel &&
          !Allows(dims, bound.tensor.shape)) {
        differs("shape", fmt::format("[{}]", fmt::join(dims, ", ")),
                fmt::format("[{}]", fmt::join(bound.tensor.shape, ", ")));
      }
      if (has_types && output.GetDataType() != bound.tensor.type)
        differs("type", Describe(output.GetDataType()).name, Describe(bound.tensor.type).name);
    }
  }
  if (!problems.empty()) Warn(definition, fmt::format("{}", fmt::join(problems, "; ")));
}

}  // namespace ascsim::op
