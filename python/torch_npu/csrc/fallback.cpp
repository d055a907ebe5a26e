// Runs PyTorch's other operators with their CPU kernels, in place on device memory.
#include <ATen/CPUGeneratorImpl.h>
#include <ATen/core/dispatch/Dispatcher.h>
#include <ATen/ops/empty_strided.h>
#include <torch/library.h>

#include <algorithm>

#include "backend.h"

namespace ascsim_torch {
namespace {

constexpr c10::DispatchKeySet kCpuKeys(c10::DispatchKey::CPU);

bool IsWritten(const c10::Argument& argument) {
  return argument.alias_info() != nullptr && argument.alias_info()->isWrite();
}

// These look at no element, so their CPU kernels serve any device.
bool TouchesOnlyMetadata(const c10::FunctionSchema& schema) {
  const auto is_view = [](const c10::Argument& result) {
    return result.alias_info() != nullptr && !result.alias_info()->isWrite();
  };
  return std::any_of(schema.returns().begin(), schema.returns().end(), is_view) ||
         schema.name() == "aten::set_" || schema.name() == "aten::is_set_to";
}

// Gives a tensor, or a list that holds tensors, with each replaced.
template <typename Replace>
c10::IValue MapTensors(const c10::IValue& value, Replace replace) {
  if (value.isTensor()) return replace(value.toTensor());
  if (!value.isTensorList() && !value.isOptionalTensorList()) return value;
  const c10::impl::GenericList list = value.toList().copy();
  for (size_t index = 0; index < list.size(); ++index)
    list.set(index, MapTensors(list.get(index), replace));
  return list;
}

// For an operator that draws random numbers, but takes no generator.
class LentGenerator {
 public:
  LentGenerator() { Swap(); }
  ~LentGenerator() { Swap(); }

 private:
  static void Swap() {
    at::Generator cpu = at::detail::getDefaultCPUGenerator();
    at::Generator device = CpuGeneratorOf(DefaultGenerator());
    const at::Tensor state = cpu.get_state();
    cpu.set_state(device.get_state());
    device.set_state(state);
  }
};

class CpuCall {
 public:
  CpuCall(const c10::OperatorHandle& op, torch::jit::Stack& stack) : op_(op), stack_(stack) {}

  void Run() {
    const c10::FunctionSchema& schema = op_.schema();
    auto value = stack_.end() - static_cast<ptrdiff_t>(schema.arguments().size());
    for (const c10::Argument& argument : schema.arguments()) {
      *value = ToCpu(argument, *value);
      ++value;
    }
    {
      std::optional<LentGenerator> lent;
      if (!takes_generator_ && op_.hasTag(at::Tag::nondeterministic_seeded)) lent.emplace();
      op_.redispatchBoxed(kCpuKeys, &stack_);
    }
    for (const Operand& operand : operands_) {
      if (operand.written) TakeBack(operand);
    }
    bool tells_host = op_.hasTag(at::Tag::dynamic_output_shape) && schema.name() != "aten::index";
    for (auto result = stack_.end() - static_cast<ptrdiff_t>(schema.returns().size());
         result != stack_.end(); ++result) {
      tells_host |= result->isScalar();
      *result = MapTensors(*result, [this](const at::Tensor& tensor) { return ToDevice(tensor); });
    }
    // Where one input decides which of the others counts, unwritten data may go no further.
    const bool selects = schema.name() == "aten::where" || schema.name() == "aten::masked_fill_";
    work_.Note(op_.hasTag(at::Tag::pointwise) && !selects);
    if (tells_host) Require(aclrtSynchronizeStream(CurrentStream()));
  }

 private:
  struct Operand {
    at::Tensor device;
    at::Tensor alias;
    bool written;
  };

  c10::IValue ToCpu(const c10::Argument& argument, const c10::IValue& value) {
    if (value.isDevice()) return c10::Device(c10::kCPU);
    if (argument.name() == "generator") {
      takes_generator_ = true;
      return CpuGeneratorOf(value.isNone() ? DefaultGenerator() : value.toGenerator());
    }
    const bool holds_indices = value.isOptionalTensorList();
    return MapTensors(value, [&](const at::Tensor& tensor) {
      if (!IsOnDevice(tensor)) {
        TORCH_CHECK(
            !tensor.defined() || holds_indices || (tensor.dim() == 0 && !IsWritten(argument)),
            "Expected all tensors to be on the same device, but ", op_.schema().name(), " got '",
            argument.name(), "' on ", tensor.device(), " and others on npu:0");
        return tensor;
      }
      if (!argument.is_out() && !(IsWritten(argument) && IsFill())) work_.Reads(tensor);
      operands_.push_back({tensor, aliases_.Of(tensor), IsWritten(argument)});
      return operands_.back().alias;
    });
  }

  // Whether it overwrites its tensor without a look at it.
  bool IsFill() const {
    const std::string& name = op_.schema().name();
    return name == "aten::fill_" || name == "aten::zero_" ||
           op_.hasTag(at::Tag::nondeterministic_seeded);
  }

  // The kernel may have given an output another shape, or other memory.
  void TakeBack(const Operand& operand) {
    const at::Tensor& device = operand.device;
    const at::Tensor& alias = operand.alias;
    if (alias.storage().data() == device.storage().data()) {
      device.unsafeGetTensorImpl()->set_sizes_and_strides(alias.sizes(), alias.strides(),
                                                          alias.storage_offset());
    } else {
      device.resize_(alias.sizes());
      CpuAliases().Of(device).copy_(alias);
    }
    work_.Writes(device);
  }

  at::Tensor ToDevice(const at::Tensor& result) {
    if (!result.defined()) return result;
    for (const Operand& operand : operands_) {
      if (operand.alias.is_same(result)) return operand.device;
    }
    const at::Tensor dense = result.is_non_overlapping_and_dense() ? result : result.contiguous();
    at::Tensor device =
        at::empty_strided(dense.sizes(), dense.strides(), dense.options().device(kDevice));
    CpuAliases().Of(device).copy_(dense);
    work_.Writes(device);
    return device;
  }

  const c10::OperatorHandle& op_;
  torch::jit::Stack& stack_;
  CpuAliases aliases_;
  std::vector<Operand> operands_;
  Work work_;
  bool takes_generator_ = false;
};

void RunOnCpu(const c10::OperatorHandle& op, torch::jit::Stack* stack) {
  if (TouchesOnlyMetadata(op.schema())) return op.redispatchBoxed(kCpuKeys, stack);
  CpuCall(op, *stack).Run();
}

void RunSparseKernel(const c10::OperatorHandle& op, torch::jit::Stack* stack) {
  op.redispatchBoxed(c10::DispatchKeySet(c10::DispatchKey::SparseCPU), stack);
}

}  // namespace

TORCH_LIBRARY_IMPL(_, PrivateUse1, library) {
  library.fallback(torch::CppFunction::makeFromBoxedFunction<&RunOnCpu>());
}

// PyTorch has its own kernels of these for any device, which would fail, warn, or round otherwise.
TORCH_LIBRARY_IMPL(aten, PrivateUse1, library) {
  for (const char* name : {"convolution", "convolution_backward", "mse_loss", "smooth_l1_loss",
                           "native_layer_norm", "native_group_norm"})
    library.impl(name, torch::CppFunction::makeFromBoxedFunction<&RunOnCpu>());
}

// A sparse tensor is two dense ones. These only hold, give out and copy the two, on any device.
TORCH_LIBRARY_IMPL(aten, SparsePrivateUse1, library) {
  for (const char* name :
       {"_sparse_coo_tensor_with_dims", "_sparse_coo_tensor_with_dims_and_tensors",
        "empty.memory_format", "clone", "copy_", "copy_sparse_to_sparse_", "resize_as_sparse_",
        "sparse_resize_", "sparse_resize_and_clear_", "indices", "values", "_indices", "_values",
        "_nnz", "sparse_dim", "dense_dim", "is_coalesced", "_coalesced_"})
    library.impl(name, torch::CppFunction::makeFromBoxedFunction<&RunSparseKernel>());
}

}  // namespace ascsim_torch
