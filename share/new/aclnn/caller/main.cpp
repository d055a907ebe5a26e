// Calls the operator at several lengths, and compares it with a plain loop.
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <vector>

#include "acl/acl.h"
#include "aclnn_my_op_custom.h"

#define REQUIRE(call) Require((call), #call)

namespace {

constexpr float kScale = 2.5;

float Reference(float x) { return x * kScale; }

void Require(int status, const char* call) {
  if (status == 0) return;
  std::fprintf(stderr, "%s returned %d\n", call, status);
  std::exit(EXIT_FAILURE);
}

struct DeviceVector {
  explicit DeviceVector(int64_t length) {
    const int64_t stride = 1;
    REQUIRE(aclrtMalloc(&data, length * sizeof(float), ACL_MEM_MALLOC_HUGE_FIRST));
    tensor = aclCreateTensor(&length, 1, ACL_FLOAT, &stride, 0, ACL_FORMAT_ND, &length, 1, data);
  }
  ~DeviceVector() {
    aclDestroyTensor(tensor);
    aclrtFree(data);
  }

  void* data = nullptr;
  aclTensor* tensor = nullptr;
};

bool Passes(int64_t length, aclrtStream stream) {
  const size_t bytes = length * sizeof(float);
  std::vector<float> input(length), output(length);
  std::iota(input.begin(), input.end(), 1.0F);
  const DeviceVector x(length), y(length);
  REQUIRE(aclrtMemcpy(x.data, bytes, input.data(), bytes, ACL_MEMCPY_HOST_TO_DEVICE));

  uint64_t workspace_bytes = 0;
  void* workspace = nullptr;
  aclOpExecutor* executor = nullptr;
  REQUIRE(aclnnMyOpCustomGetWorkspaceSize(x.tensor, kScale, y.tensor, &workspace_bytes, &executor));
  if (workspace_bytes != 0)
    REQUIRE(aclrtMalloc(&workspace, workspace_bytes, ACL_MEM_MALLOC_HUGE_FIRST));
  REQUIRE(aclnnMyOpCustom(workspace, workspace_bytes, executor, stream));
  REQUIRE(aclrtSynchronizeStream(stream));
  if (workspace != nullptr) REQUIRE(aclrtFree(workspace));

  REQUIRE(aclrtMemcpy(output.data(), bytes, y.data, bytes, ACL_MEMCPY_DEVICE_TO_HOST));
  int64_t wrong = 0;
  for (int64_t i = 0; i < length; ++i) wrong += output[i] != Reference(input[i]) ? 1 : 0;
  std::printf("%s: %ld of %ld elements differ\n", wrong == 0 ? "PASS" : "FAIL", wrong, length);
  return wrong == 0;
}

}  // namespace

int main() {
  aclrtStream stream = nullptr;
  REQUIRE(aclInit(nullptr));
  REQUIRE(aclrtSetDevice(0));
  REQUIRE(aclrtCreateStream(&stream));
  bool passed = true;
  for (const int64_t length : {1, 4097, 1000003}) passed = Passes(length, stream) && passed;
  REQUIRE(aclrtDestroyStream(stream));
  REQUIRE(aclrtResetDevice(0));
  REQUIRE(aclFinalize());
  return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
