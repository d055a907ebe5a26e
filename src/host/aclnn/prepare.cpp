// The first half of an aclnn call: run the tiling function, and choose the kernel.
#include <fmt/format.h>

#include <deque>

#include "ascsim/op/resolve.h"
#include "host/aclnn/executor.h"
#include "host/aclnn/inference.h"
#include "host/aclnn/node.h"

namespace ascsim::op {
namespace {

constexpr size_t kTilingCapacity = size_t{256} << 10;

[[noreturn]] void TilingFailed(const Definition& definition, const std::string& how) {
  throw Error{ACLNN_ERR_INNER_TILING_ERROR,
              fmt::format("the tiling function of {} {}", definition.name, how)};
}

void RequireUsable(const Operator& op) {
  const Chip& chip = Device::Get().chip();
  const Chip* built_for = FindChip(op.soc);
  if (built_for == nullptr || built_for->arch() != chip.arch()) {
    throw Error{ACLNN_ERR_INNER_FIND_KERNEL_ERROR,
                fmt::format("{0} was built for {1}, but this program runs on {2}; set "
                            "ASCSIM_SOC={1}, or build the operator with --soc {2}",
                            op.name, op.soc, chip.name)};
  }
}

// Built afresh for each call, since its library may be unloaded and replaced between calls.
Definition DefinitionOf(const Operator& op) {
  const Registry& registry = op.registry();
  for (const auto define : registry.operators) {
    Definition definition = define();
    if (std::string_view(definition.name) == op.name)
      return Resolve(std::move(definition), registry, op.config);
  }
  throw Error{ACLNN_ERR_INNER, fmt::format("{} is called before it is registered", op.name)};
}

void WarnOfDeviceReads(const Definition& definition, Node& node) {
  for (size_t index = 0; index < definition.signature.inputs.size(); ++index) {
    const gert::Tensor* tensor = node.inputs.Of(index, 0);
    if (tensor == nullptr || !tensor->DataWasTaken() || tensor->GetPlacement() == gert::kOnHost)
      continue;
    Device::Get().Report(
        {Rule::kBadParameter,
         fmt::format("the tiling function of {} takes the data of {}, which is in device memory",
                     definition.name, definition.signature.inputs[index].name.GetString()),
         "declare that input with ValueDepend; most hosts cannot read device memory",
         {Place::OnHost({definition.file, definition.line}, "")},
         Severity::kWarning});
  }
}

void RunTiling(const Definition& definition, aclOpExecutor& executor) {
  std::deque<Bytes> host_data;
  Node node = MakeNode(definition.name, executor.binding, host_data);
  // PlatformAscendC asks the device, so any pointer but null will do.
  gert::TilingContext context(node, reinterpret_cast<fe::PlatFormInfos*>(&Device::Get()),
                              kTilingCapacity);
  ge::graphStatus status = ge::GRAPH_FAILED;
  std::vector<TiedTiling>& tied = executor.op->registry().tied;
  try {
    status = definition.tiling(&context);
  } catch (const std::exception& error) {
    tied.clear();
    TilingFailed(definition, fmt::format("failed: {}", error.what()));
  }
  for (const TiedTiling& each : std::exchange(tied, {})) each.save(each.object, each.buffer);
  WarnOfDeviceReads(definition, node);
  if (status != ge::GRAPH_SUCCESS) TilingFailed(definition, "refused these arguments");
  if (context.GetBlockDim() == 0)
    TilingFailed(definition, "left the block count at 0; see SetBlockDim");
  const gert::TilingData& data = *context.GetRawTilingData();
  if (data.GetDataSize() > data.GetCapacity()) {
    TilingFailed(definition, fmt::format("set a data size of {}, more than the capacity of {}",
                                         data.GetDataSize(), data.GetCapacity()));
  }
  const auto* first = static_cast<const uint8_t*>(data.GetData());
  executor.tiling.assign(first, first + data.GetDataSize());
  executor.key = context.GetTilingKey();
  executor.blocks = context.GetBlockDim();
  executor.initialise_outputs = context.NeedAtomic();
  const size_t workspaces = context.GetWorkspaceNum();
  const size_t* sizes = context.GetWorkspaceSizes(workspaces);
  for (size_t index = 0; index < workspaces; ++index) executor.workspace_bytes += sizes[index];
}

const Kernel& FindKernel(const Operator& op, const Element* elements, uint64_t key) {
  std::vector<uint64_t> keys;
  for (const Kernel* kernel = op.kernels; kernel != op.kernels + op.kernel_count; ++kernel) {
    if (kernel->elements != elements) continue;
    if (kernel->enter == nullptr) {
      throw Error{ACLNN_ERR_INNER_FIND_KERNEL_ERROR,
                  fmt::format("{} was built without its kernels for {}; add that type to --dtype",
                              op.name, Describe(static_cast<ge::DataType>(elements->type)).name)};
    }
    if (kernel->any_key || kernel->key == key) return *kernel;
    keys.push_back(kernel->key);
  }
  throw Error{ACLNN_ERR_INNER_FIND_KERNEL_ERROR,
              fmt::format("the tiling function of {} set the tiling key {}, but the kernel has "
                          "code only for {}",
                          op.name, key, fmt::join(keys, ", "))};
}

bool AllOutputsAreEmpty(const Binding& binding) {
  bool any = false;
  for (const BoundParameter& parameter : binding.parameters) {
    if (!parameter.is_output) continue;
    for (const BoundTensor& bound : parameter.tensors) {
      if (bound.Count() != 0) return false;
      any = true;
    }
  }
  return any;
}

}  // namespace

aclnnStatus Prepare(const Operator& op, const char* function, const void* const* arguments,
                    uint64_t* workspace_bytes, aclOpExecutor** executor) {
  return CallAloud(function, [&](acl::Session&) {
    NotNull(workspace_bytes, "workspaceSize") = 0;
    NotNull(executor, "executor") = nullptr;
    RequireUsable(op);
    const Definition definition = DefinitionOf(op);
    aclOpExecutor call{&op, Bind(op, definition, arguments)};
    if (definition.launch_when_empty || !AllOutputsAreEmpty(call.binding)) {
      RunTiling(definition, call);
      call.kernel = &FindKernel(op, call.binding.elements, call.key);
      if (!Device::Get().options().fast) CompareWithInference(definition, call.binding);
    }
    *workspace_bytes = call.workspace_bytes;
    *executor = Handles<aclOpExecutor>::Add(std::move(call));
  });
}

}  // namespace ascsim::op
