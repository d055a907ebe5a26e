// Makes the kernel the PyTorch operator torch.ops.my_op_ops.my_op_custom.
#include <ATen/core/Tensor.h>
#include <ATen/ops/empty_like.h>
#include <torch/library.h>

#include "acl/acl.h"
#include "my_op_launch.h"
#include "torch_npu/csrc/core/npu/NPUStream.h"
#include "torch_npu/csrc/framework/OpCommand.h"

namespace {

// This alone serves the "meta" device, on which torch.compile works out shapes.
at::Tensor EmptyResult(const at::Tensor& x, const at::Tensor& y) {
  TORCH_CHECK(x.scalar_type() == at::kFloat && y.scalar_type() == at::kFloat, "expected float32");
  TORCH_CHECK(x.sym_sizes() == y.sym_sizes(), "the two inputs differ in shape");
  TORCH_CHECK(x.device() == y.device(), "the two inputs are on different devices");
  return at::empty_like(x, {}, at::MemoryFormat::Contiguous);
}

uint8_t* AddressOf(const at::Tensor& tensor) { return static_cast<uint8_t*>(tensor.data_ptr()); }

at::Tensor RunMyOp(const at::Tensor& x, const at::Tensor& y) {
  at::Tensor z = EmptyResult(x, y);
  if (z.numel() == 0) return z;
  int64_t cores = 0;
  TORCH_CHECK(aclrtGetDeviceInfo(x.get_device(), ACL_DEV_ATTR_VECTOR_CORE_NUM, &cores) == 0);
  const MyOpTilingData tiling = ComputeMyOpTiling(z.numel(), cores);
  void* stream = c10_npu::getCurrentNPUStream().stream(false);
  // torch_npu queues its operators, and this takes the launch's place among them.
  at_npu::native::OpCommand::RunOpApi("MyOp", [=, x = x.contiguous(), y = y.contiguous()] {
    LaunchMyOpKernel(stream, AddressOf(x), AddressOf(y), AddressOf(z), tiling);
    return 0;
  });
  return z;
}

}  // namespace

TORCH_LIBRARY(my_op_ops, library) { library.def("my_op_custom(Tensor x, Tensor y) -> Tensor"); }
TORCH_LIBRARY_IMPL(my_op_ops, PrivateUse1, library) { library.impl("my_op_custom", RunMyOp); }
TORCH_LIBRARY_IMPL(my_op_ops, Meta, library) { library.impl("my_op_custom", EmptyResult); }
