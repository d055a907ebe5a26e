// Registers a tiling function to run on the device. Only a graph does that: an aclnn call runs the
// one that SetTiling names. Valid C++11.
#pragma once

#include "register/op_impl_registry.h"

namespace optiling {

class DeviceOpImplRegister {
 public:
  DeviceOpImplRegister& Tiling(ascsim::op::TilingFunction) { return *this; }
};

}  // namespace optiling

#define DEVICE_IMPL_OP_OPTILING(op_type)                                                          \
  static const ::optiling::DeviceOpImplRegister ascsim_device_##op_type __attribute__((unused)) = \
      ::optiling::DeviceOpImplRegister()
