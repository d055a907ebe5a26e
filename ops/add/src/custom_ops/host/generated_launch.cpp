// Launches the kernel through the function that ascendc_library generates; see older_chips.cmake.
#include "custom_ops/add_launch.h"
#include "utils/device.h"

// The generated header names the argument's struct, so it comes last. Only that build has it.
#ifdef ADD_HAS_GENERATED_LAUNCHER
#include "aclrtlaunch_custom_ops_add.h"

void custom_ops::LaunchAddKernel(void* x, void* y, void* z, const AddTiling& tiling, void* stream) {
  CustomOpsAddArgument argument = Pack(tiling);
  const uint32_t status =
      ACLRT_LAUNCH_KERNEL(custom_ops_add)(tiling.cores, stream, x, y, z, &argument);
  CheckAcl(static_cast<aclError>(status), "launching the kernel");
}
#endif
