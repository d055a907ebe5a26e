#include <string>

#include "aclnn_affine.h"
#include "aclnn_sum_list.h"
#include "device_tensor.h"

namespace {

using Floats = DeviceTensor<float>;
aclrtStream stream;
uint64_t bytes;
aclOpExecutor* executor;

Floats MakeFloats(int first = 0, const std::vector<int64_t>& shape = {4, 8}) {
  return {Ramp<float>(32, first), shape, ACL_FLOAT};
}

int PrepareAffine(const aclTensor* x, const aclTensor* y, std::string mode = "plain") {
  return aclnnAffineGetWorkspaceSize(x, nullptr, 0.5, false, &mode[0], y, &bytes, &executor);
}

void Finish(const char* label, const Floats& y) {
  Require(aclrtSynchronizeStream(stream));
  Print(label, y.Read());
}

int RunSumList(const Floats& sum, bool reserve) {
  const aclTensor* members[] = {MakeFloats(0).handle, MakeFloats(100).handle,
                                MakeFloats(1000).handle};
  const aclTensorList* list = aclCreateTensorList(members, 3);
  const float terms[] = {0.5, 100, 1};
  const bool chosen[] = {true, false, true};
  Require(aclnnSumListGetWorkspaceSize(list, reserve, -4, aclCreateFloatArray(terms, 3),
                                       aclCreateBoolArray(chosen, 3), sum.handle, &bytes,
                                       &executor));
  Require(aclDestroyTensorList(list));
  void* workspace = nullptr;
  Require(aclrtMalloc(&workspace, bytes, ACL_MEM_MALLOC_HUGE_FIRST));
  std::printf("workspace: %zu\n", static_cast<size_t>(bytes));
  std::printf("small workspace: %d\n", aclnnSumList(workspace, bytes - 1, executor, stream));
  std::printf("no workspace: %d\n", aclnnSumList(nullptr, bytes, executor, stream));
  return aclnnSumList(workspace, bytes, executor, stream);
}

void Results() {
  const Floats x = MakeFloats(), bias = MakeFloats(100), y = MakeFloats(), other = MakeFloats();
  // Two calls with different tilings, and no wait between them.
  Require(PrepareAffine(x.handle, y.handle));
  Require(aclnnAffine(nullptr, bytes, executor, stream));
  const int64_t shifts[] = {10, 20, -5};
  Require(aclnnAffineV1GetWorkspaceSize(x.handle, bias.handle, 2, true, nullptr,
                                        aclCreateIntArray(shifts, 3), other.handle, &bytes,
                                        &executor));
  Require(aclSetAclOpExecutorRepeatable(executor));
  Require(aclnnAffineV1(nullptr, bytes, executor, stream));
  Finish("defaults", y);
  Finish("everything", other);
  Require(aclSetInputTensorAddr(executor, 1, bias.handle, x.data));
  Require(aclnnAffineV1(nullptr, bytes, executor, stream));
  Require(aclDestroyAclOpExecutor(executor));
  Finish("repeated", other);

  const int64_t strides[] = {1, 4};
  const Floats transposed(Ramp<float>(40), {4, 8}, ACL_FLOAT, strides, 8);
  Require(PrepareAffine(transposed.handle, y.handle));
  Require(aclnnAffine(nullptr, bytes, executor, stream));
  Finish("transposed", y);

  std::vector<aclFloat16> bits;
  for (const float value : Ramp<float>(64)) bits.push_back(aclFloatToFloat16(value));
  const DeviceTensor<aclFloat16> halves(bits, {64}, ACL_FLOAT16);
  Require(PrepareAffine(halves.handle, halves.handle));
  Require(aclnnAffine(nullptr, bytes, executor, stream));
  Require(aclrtSynchronizeStream(stream));
  std::vector<float> widened;
  for (const aclFloat16 value : halves.Read()) widened.push_back(aclFloat16ToFloat(value));
  Print("halves", widened);

  Require(RunSumList(y, true));
  Finish("sum", y);
}

void Errors() {
  const Floats x = MakeFloats(), y = MakeFloats();
  const DeviceTensor<int32_t> integers(Ramp<int32_t>(32), {4, 8}, ACL_INT32);
  const int64_t strides[] = {1, 4};
  const Floats strided(Ramp<float>(32), {4, 8}, ACL_FLOAT, strides);
  const auto show = [](const char* label, int status) { std::printf("%s: %d\n", label, status); };
  show("null input", PrepareAffine(nullptr, y.handle));
  show("unsupported type", PrepareAffine(integers.handle, integers.handle));
  show("mixed types", PrepareAffine(x.handle, integers.handle));
  show("strided output", PrepareAffine(x.handle, strided.handle));
  show("nine dimensions",
       PrepareAffine(MakeFloats(0, std::vector<int64_t>(9, 1)).handle, y.handle));
  show("negative dimension", PrepareAffine(MakeFloats(0, {-4}).handle, y.handle));
  show("other shape", PrepareAffine(MakeFloats(0, {8, 4}).handle, y.handle));
  show("no blocks", PrepareAffine(x.handle, y.handle, "no blocks"));
  show("unknown key", PrepareAffine(x.handle, y.handle, "unknown key"));
  const Floats empty = MakeFloats(0, {0, 8});
  Require(PrepareAffine(empty.handle, empty.handle));
  show("empty", aclnnAffine(nullptr, 0, executor, stream));
  show("used executor", aclnnAffine(nullptr, 0, executor, stream));
  Require(PrepareAffine(x.handle, y.handle));
  show("foreign executor", aclnnSumList(nullptr, 0, executor, stream));
  Require(aclDestroyTensor(x.handle));
  show("destroyed tensor", PrepareAffine(x.handle, y.handle));
}

void Descriptors() {
  const int64_t dims[] = {3, 5};
  aclTensorDesc* desc = aclCreateTensorDesc(ACL_FLOAT16, 2, dims, ACL_FORMAT_ND);
  int64_t last = 0;
  Require(aclGetTensorDescDimV2(desc, 1, &last));
  aclDataBuffer* buffer = aclCreateDataBuffer(&last, aclGetTensorDescSize(desc));
  Print<size_t>("descriptor", {aclGetTensorDescNumDims(desc), aclGetTensorDescElementCount(desc),
                               static_cast<size_t>(last), aclGetDataBufferSizeV2(buffer)});
  Require(aclDestroyDataBuffer(buffer));
  aclDestroyTensorDesc(desc);
}

}  // namespace

int main(int argc, char** argv) {
  const std::string scenario = argc > 1 ? argv[1] : "";
  Require(aclnnInit(nullptr));
  Require(aclrtSetDevice(0));
  Require(aclrtCreateStream(&stream));
  if (scenario == "results") Results();
  if (scenario == "errors") Errors();
  if (scenario == "descriptors") Descriptors();
  if (scenario == "short input") {
    Require(PrepareAffine(MakeFloats(0, {256}).handle,
                          Floats(Ramp<float>(256), {256}, ACL_FLOAT).handle));
    Require(aclnnAffine(nullptr, 0, executor, stream));
  }
  if (scenario == "unreserved") Require(RunSumList(MakeFloats(), false));
  std::printf("synchronize: %d\n", aclrtSynchronizeStream(stream));
  std::printf("chip %s:\n", aclrtGetSocName());
  Require(aclrtDestroyStream(stream));
  Require(aclrtResetDevice(0));
  return aclnnFinalize();
}
