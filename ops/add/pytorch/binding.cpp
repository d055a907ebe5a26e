// torch.ops.custom_ops.add(x, y, alpha=1): the operator, with the rules of torch.add.
#include <ATen/ExpandUtils.h>
#include <ATen/core/Tensor.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/result_type.h>
#include <torch/library.h>

#include "custom_ops/add.h"
#include "torch_npu/csrc/core/npu/NPUGuard.h"
#include "torch_npu/csrc/core/npu/NPUStream.h"
#include "torch_npu/csrc/framework/OpCommand.h"

namespace custom_ops {
namespace {

DataType TypeOf(at::ScalarType type) {
  constexpr std::pair<at::ScalarType, DataType> kPairs[] = {
      {at::kHalf, DataType::kFloat16},      {at::kFloat, DataType::kFloat32},
      {at::kBFloat16, DataType::kBfloat16}, {at::kChar, DataType::kInt8},
      {at::kByte, DataType::kUint8},        {at::kShort, DataType::kInt16},
      {at::kInt, DataType::kInt32},         {at::kLong, DataType::kInt64},
      {at::kBool, DataType::kBool},         {at::kComplexFloat, DataType::kComplex64}};
  for (const auto& [theirs, ours] : kPairs) {
    if (theirs == type) return ours;
  }
  C10_THROW_ERROR(TypeError, c10::str("custom_ops::add cannot compute in ", type));
}

Tensor View(const at::Tensor& tensor) {
  return {tensor.data_ptr(),
          {TypeOf(tensor.scalar_type()), Shape(tensor.sizes().begin(), tensor.sizes().end())},
          tensor.is_contiguous() ? Strides() : tensor.strides().vec()};
}

// This alone serves the "meta" device, on which torch.compile works out shapes.
at::Tensor EmptyResult(const at::Tensor& x, const at::Tensor& y, const at::Scalar& alpha) {
  const at::ScalarType type = at::result_type(x, y);
  const auto is_host_scalar = [](const at::Tensor& each) {
    return each.is_cpu() && each.dim() == 0;
  };
  TORCH_CHECK(x.device() == y.device() || is_host_scalar(x) || is_host_scalar(y),
              "the inputs are on ", x.device(), " and on ", y.device());
  TORCH_CHECK(!alpha.isComplex(), "alpha must be real");
  TORCH_CHECK(!alpha.isFloatingPoint() || !at::isIntegralType(type, true),
              "for integers, alpha must be an integer");
  constexpr int64_t kExactInDouble = int64_t{1} << 53;
  TORCH_CHECK(alpha.isFloatingPoint() ||
                  (alpha.toLong() >= -kExactInDouble && alpha.toLong() <= kExactInDouble),
              "an integer alpha has at most 53 bits");
  return at::empty_symint(at::infer_size_symdimvector(x.sym_sizes(), y.sym_sizes()),
                          (x.is_cpu() ? y : x).options().dtype(type));
}

at::Tensor Add(const at::Tensor& x, const at::Tensor& y, const at::Scalar& alpha) {
  at::Tensor z = EmptyResult(x, y, alpha);
  const c10_npu::NPUGuard guard(z.device());
  // LaunchAdd would promote as NumPy does. Views of the result's type pass as they are.
  const at::Tensor first = x.to(z.options());
  const at::Tensor second = y.to(z.options());
  const AddOptions options{Op::kAdd, alpha.toDouble()};
  // On a device the launch is made later, by another thread, so errors are raised here.
  ResultLayout(View(first).layout, View(second).layout, options);
  const aclrtStream stream = c10_npu::getCurrentNPUStream().stream(false);
  at_npu::native::OpCommand::RunOpApi("CustomAdd", [=] {
    LaunchAdd(View(first), View(second), View(z), stream, options);
    return 0;
  });
  return z;
}

}  // namespace

TORCH_LIBRARY(custom_ops, library) {
  library.def("add(Tensor x, Tensor y, *, Scalar alpha=1) -> Tensor");
}
TORCH_LIBRARY_IMPL(custom_ops, PrivateUse1, library) { library.impl("add", Add); }
TORCH_LIBRARY_IMPL(custom_ops, Meta, library) { library.impl("add", EmptyResult); }

}  // namespace custom_ops
