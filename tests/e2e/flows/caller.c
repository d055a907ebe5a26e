/* Launches the library's kernel from C, through its generated header. */
#include <stdio.h>

#include "acl/acl.h"
#include "aclrtlaunch_scale.h"

int main(void) {
  const struct {
    uint32_t per_block;
    float factor;
  } tiling = {8, -2};
  float values[8] = {1, 2, 3, 4, 5, 6, 7, 8};
  void* data = NULL;
  void* workspace = NULL;
  const uint32_t without_device = aclrtlaunch_scale(1, NULL, NULL, NULL, NULL, &tiling);
  aclrtSetDevice(0);
  aclrtMalloc(&data, sizeof(values), ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMalloc(&workspace, 4, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemcpy(data, sizeof(values), values, sizeof(values), ACL_MEMCPY_HOST_TO_DEVICE);
  aclrtlaunch_scale(1, NULL, data, data, workspace, &tiling);
  aclrtSynchronizeDevice();
  aclrtMemcpy(values, sizeof(values), data, sizeof(values), ACL_MEMCPY_DEVICE_TO_HOST);
  printf("%d %g %g\n", without_device != 0, values[0], values[7]);
  return 0;
}
