// How the plan reaches the kernel.
#pragma once

#include "custom_ops/add_tiling.h"

// ascendc_library pastes the text of this struct into the launcher that it generates. So it is
// global, and holds the tiling as plain bytes.
struct CustomOpsAddArgument {
  uint64_t alignment;
  uint8_t tiling[632];
};

namespace custom_ops {

inline CustomOpsAddArgument Pack(const AddTiling& tiling) {
  CustomOpsAddArgument argument{};
  static_assert(sizeof tiling <= sizeof argument.tiling, "CustomOpsAddArgument is too small");
  __builtin_memcpy(argument.tiling, &tiling, sizeof tiling);
  return argument;
}

// Defined beside the kernel, since only the Ascend C compiler knows <<<>>>. For the 310B and the
// 910A it is in host/generated_launch.cpp.
void LaunchAddKernel(void* x, void* y, void* z, const AddTiling& tiling, void* stream);

}  // namespace custom_ops
