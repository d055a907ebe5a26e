#pragma once

#include <ATen/ops/from_blob.h>

#include "torch_npu/csrc/core/npu/DeviceUtils.h"

namespace at_npu::native {
using at::from_blob;
}  // namespace at_npu::native
