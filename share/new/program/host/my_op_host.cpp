// Runs the kernel on two files of raw floats, and writes a third.
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "acl/acl.h"
#include "my_op_launch.h"

#define CHECK_ACL(call) Check((call), #call)

namespace {

using Bytes = std::vector<char>;
using DeviceMemory = std::unique_ptr<uint8_t, aclError (*)(void*)>;

void Check(aclError status, const std::string& call) {
  if (status != ACL_SUCCESS) throw std::runtime_error(call + " returned " + std::to_string(status));
}

[[noreturn]] void FailOn(const std::string& path) {
  throw std::runtime_error(path + ": " + std::strerror(errno));
}

Bytes ReadInput(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  Bytes bytes;
  for (char chunk[1 << 16]; file;) {
    file.read(chunk, sizeof(chunk));
    bytes.insert(bytes.end(), chunk, chunk + file.gcount());
  }
  if (!file.eof()) FailOn(path);
  if (bytes.size() % sizeof(float) != 0) throw std::runtime_error(path + ": ends inside a float");
  return bytes;
}

void WriteOutput(const std::string& path, const Bytes& bytes) {
  std::ofstream file(path, std::ios::binary);
  file.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  file.close();
  if (!file) FailOn(path);
}

// Device 0 and a stream on it.
struct DeviceSession {
  DeviceSession() {
    CHECK_ACL(aclInit(nullptr));
    CHECK_ACL(aclrtSetDevice(0));
    CHECK_ACL(aclrtGetDeviceInfo(0, ACL_DEV_ATTR_VECTOR_CORE_NUM, &cores));
    if (cores == 0) CHECK_ACL(aclrtGetDeviceInfo(0, ACL_DEV_ATTR_AICORE_CORE_NUM, &cores));
    CHECK_ACL(aclrtCreateStream(&stream));
  }
  ~DeviceSession() {
    aclrtDestroyStream(stream);
    aclrtResetDevice(0);
    aclFinalize();
  }

  int64_t cores = 0;
  aclrtStream stream = nullptr;
};

DeviceMemory Allocate(size_t size) {
  void* memory = nullptr;
  CHECK_ACL(aclrtMalloc(&memory, size, ACL_MEM_MALLOC_HUGE_FIRST));
  return {static_cast<uint8_t*>(memory), aclrtFree};
}

DeviceMemory Upload(const Bytes& bytes) {
  const size_t size = bytes.size();
  DeviceMemory memory = Allocate(size);
  CHECK_ACL(aclrtMemcpy(memory.get(), size, bytes.data(), size, ACL_MEMCPY_HOST_TO_DEVICE));
  return memory;
}

Bytes RunOnDevice(const Bytes& x, const Bytes& y) {
  const size_t size = x.size();
  if (y.size() != size) throw std::runtime_error("the two inputs differ in length");
  if (size == 0) return {};

  const DeviceSession device;
  const DeviceMemory x_device = Upload(x), y_device = Upload(y), z_device = Allocate(size);
  const MyOpTilingData tiling = ComputeMyOpTiling(size / sizeof(float), device.cores);
  LaunchMyOpKernel(device.stream, x_device.get(), y_device.get(), z_device.get(), tiling);
  CHECK_ACL(aclrtSynchronizeStream(device.stream));

  Bytes z(size);
  CHECK_ACL(aclrtMemcpy(z.data(), size, z_device.get(), size, ACL_MEMCPY_DEVICE_TO_HOST));
  return z;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 4) {
    std::fprintf(stderr, "usage: my_op_host X.bin Y.bin Z.bin\n");
    return 2;
  }
  try {
    const Bytes x = ReadInput(argv[1]);
    const Bytes y = ReadInput(argv[2]);
    WriteOutput(argv[3], RunOnDevice(x, y));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "my_op_host: %s\n", error.what());
    return 1;
  }
}
