// Prints the chip, where the kernel wrote in its workspace and what, and 2.5 times 0, 1, 2, ...
#include <algorithm>
#include <cstdio>
#include <numeric>
#include <vector>

#include "acl/acl.h"
#include "scale.h"

#if defined(ASCENDC_CPU_DEBUG)
#include "tikicpulib.h"
extern "C" __global__ __aicore__ void scale(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, Scale tiling);
#elif defined(LAUNCH_HEADER)
#include "aclrtlaunch_scale.h"
#else
extern "C" void scale_do(uint32_t blocks, void* stream, uint8_t* x, uint8_t* y, uint8_t* workspace,
                         const Scale* tiling);
#endif

int main() {
  constexpr size_t kBytes = sizeof(float) * kBlocks * kPerBlock;
  constexpr size_t kWorkspaceBytes = 17 << 20;
  std::vector<float> values(kBytes / sizeof(float));
  std::vector<int32_t> words(kWorkspaceBytes / sizeof(int32_t));
  std::iota(values.begin(), values.end(), 0.0F);
  const Scale tiling = {kPerBlock, 2.5F};
#ifdef ASCENDC_CPU_DEBUG
  auto* x = static_cast<uint8_t*>(AscendC::GmAlloc(kBytes));
  auto* y = static_cast<uint8_t*>(AscendC::GmAlloc(kBytes));
  auto* workspace = static_cast<uint8_t*>(AscendC::GmAlloc(kWorkspaceBytes));
  memcpy(x, values.data(), kBytes);
  AscendC::SetKernelMode(KernelMode::AIV_MODE);
  ICPU_RUN_KF(scale, kBlocks, x, y, workspace, tiling);
  memcpy(values.data(), y, kBytes);
  memcpy(words.data(), workspace, kWorkspaceBytes);
  for (void* memory : {x, y, workspace}) AscendC::GmFree(memory);
#else
  aclrtSetDevice(0);
  const auto upload = [](const void* host, size_t bytes) {
    void* device = nullptr;
    aclrtMalloc(&device, bytes, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMemcpy(device, bytes, host, bytes, ACL_MEMCPY_HOST_TO_DEVICE);
    return static_cast<uint8_t*>(device);
  };
  uint8_t* x = upload(values.data(), kBytes);
  uint8_t* y = upload(values.data(), kBytes);
  uint8_t* workspace = upload(words.data(), kWorkspaceBytes);
#ifdef LAUNCH_HEADER
  if (ACLRT_LAUNCH_KERNEL(scale)(kBlocks, nullptr, x, y, workspace, &tiling) != 0) return 1;
#else
  scale_do(kBlocks, nullptr, x, y, workspace, &tiling);
#endif
  aclrtSynchronizeDevice();
  aclrtMemcpy(values.data(), kBytes, y, kBytes, ACL_MEMCPY_DEVICE_TO_HOST);
  aclrtMemcpy(words.data(), kWorkspaceBytes, workspace, kWorkspaceBytes, ACL_MEMCPY_DEVICE_TO_HOST);
#endif
  const auto mark = std::max_element(words.begin(), words.end());
  std::printf("%s %zu %d", aclrtGetSocName(), (mark - words.begin()) * sizeof(int32_t), *mark);
  for (const float value : values) std::printf(" %g", value);
  std::printf("\n");
}
