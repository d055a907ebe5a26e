#pragma once

#include <c10/core/Device.h>

#include "torch_npu/csrc/core/npu/NPUMacros.h"

namespace c10_npu {

C10_NPU_API c10::DeviceIndex device_count() noexcept;
C10_NPU_API c10::DeviceIndex current_device();
C10_NPU_API void set_device(c10::DeviceIndex device);
C10_NPU_API void device_synchronize();
C10_NPU_API aclError GetDevice(int32_t* device);
C10_NPU_API aclError SetDevice(c10::DeviceIndex device);

}  // namespace c10_npu
