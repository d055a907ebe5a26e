#include "aclnn_keep_above.h"
#include "device_tensor.h"

int main(int /*argc*/, char** argv) {
  Require(aclInit(nullptr));
  Require(aclrtSetDevice(0));
  const DeviceTensor<int32_t> x(Ramp<int32_t>(12), {3, 4}, ACL_INT32);
  const DeviceTensor<int32_t> kept(Ramp<int32_t>(12), {12}, ACL_INT32);
  double limit = 4;
  const int64_t step = std::atoi(argv[1]);
  uint64_t bytes = 0;
  aclOpExecutor* executor = nullptr;
  Require(aclnnKeepAboveGetWorkspaceSize(x.handle, aclCreateScalar(&limit, ACL_DOUBLE),
                                         aclCreateIntArray(&step, 1), kept.handle, &bytes,
                                         &executor));
  Require(aclnnKeepAbove(nullptr, bytes, executor, nullptr));
  Require(aclrtSynchronizeStream(nullptr));
  Print("x", x.Read());
  Print("kept", kept.Read());
  int64_t* dims = nullptr;
  uint64_t rank = 0;
  Require(aclGetViewShape(kept.handle, &dims, &rank));
  Print("shape", std::vector<int64_t>(dims, dims + rank));
  delete[] dims;
  std::printf("chip %s:\n", aclrtGetSocName());
  return aclFinalize();
}
