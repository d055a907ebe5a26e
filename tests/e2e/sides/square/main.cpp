// Prints the square of the matrix of i % 7, through an operator, a library or the CPU twin.
#include "../../operators/device_tensor.h"
#include "op_host/search.h"

#if defined(OPERATOR)
#include "aclnn_square.h"
#elif defined(LIBRARY)
#include "aclrtlaunch_direct.h"
#else
#include "tikicpulib.h"
extern "C" void direct(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, TCubeTiling tiling);
#endif

int main() {
  constexpr size_t kCount = size_t{kSide} * kSide;
  Require(aclrtSetDevice(0));
  std::vector<float> values = Ramp<float>(kCount);
  for (float& value : values) value = static_cast<float>(static_cast<int>(value) % 7);
  const DeviceTensor<float> x(values, {kSide, kSide}, ACL_FLOAT);
  const DeviceTensor<float> y(values, {kSide, kSide}, ACL_FLOAT);
  uint64_t bytes = 16 << 20;
  void* workspace = nullptr;
  Require(aclrtMalloc(&workspace, 2 * bytes, ACL_MEM_MALLOC_HUGE_FIRST));
#ifdef OPERATOR
  aclOpExecutor* executor = nullptr;
  Require(aclnnSquareGetWorkspaceSize(x.handle, y.handle, &bytes, &executor));
  Require(aclnnSquare(workspace, bytes, executor, nullptr));
#else
  TCubeTiling tiling;
  Require(Search(tiling) ? 0 : 1);
#ifdef LIBRARY
  Require(aclrtlaunch_direct(1, nullptr, x.data, y.data, workspace, &tiling));
#else
  AscendC::SetKernelMode(KernelMode::MIX_MODE);
  ICPU_RUN_KF(direct, 1, static_cast<uint8_t*>(x.data), static_cast<uint8_t*>(y.data),
              static_cast<uint8_t*>(workspace), tiling);
#endif
#endif
  Require(aclrtSynchronizeDevice());
  Print("y", y.Read());
}
