// The host side that the Add examples share: the device, its memory, test data and the verdict.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "acl/acl.h"

#define CHECK_ACL(call) CheckAcl((call), #call)

inline void CheckAcl(aclError status, const char* call) {
  if (status == ACL_SUCCESS) return;
  std::fprintf(stderr, "%s failed with error %d\n", call, static_cast<int>(status));
  std::exit(EXIT_FAILURE);
}

// Device 0 and one stream. Declare it before any DeviceArray, so that it outlives them.
class Device {
 public:
  Device() {
    CHECK_ACL(aclInit(nullptr));
    CHECK_ACL(aclrtSetDevice(0));
    CHECK_ACL(aclrtCreateStream(&stream_));
  }
  ~Device() {
    aclrtDestroyStream(stream_);
    aclrtResetDevice(0);
    aclFinalize();
  }
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;

  aclrtStream Stream() const { return stream_; }
  void Synchronize() const { CHECK_ACL(aclrtSynchronizeStream(stream_)); }

  uint32_t VectorCores() const {
    int64_t cores = 0;
    CHECK_ACL(aclrtGetDeviceInfo(0, ACL_DEV_ATTR_VECTOR_CORE_NUM, &cores));
    // A chip without separate vector cores runs vector code on its AI cores.
    if (cores == 0) CHECK_ACL(aclrtGetDeviceInfo(0, ACL_DEV_ATTR_AICORE_CORE_NUM, &cores));
    return static_cast<uint32_t>(cores);
  }

 private:
  aclrtStream stream_ = nullptr;
};

// At least one element in the device's global memory.
template <typename T>
class DeviceArray {
 public:
  explicit DeviceArray(size_t length) : bytes_(length * sizeof(T)) {
    CHECK_ACL(aclrtMalloc(&memory_, bytes_, ACL_MEM_MALLOC_HUGE_FIRST));
  }
  explicit DeviceArray(const std::vector<T>& values) : DeviceArray(values.size()) {
    CHECK_ACL(aclrtMemcpy(memory_, bytes_, values.data(), bytes_, ACL_MEMCPY_HOST_TO_DEVICE));
  }
  ~DeviceArray() { aclrtFree(memory_); }
  DeviceArray(const DeviceArray&) = delete;
  DeviceArray& operator=(const DeviceArray&) = delete;

  uint8_t* Address() const { return static_cast<uint8_t*>(memory_); }

  std::vector<T> Download() const {
    std::vector<T> values(bytes_ / sizeof(T));
    CHECK_ACL(aclrtMemcpy(values.data(), bytes_, memory_, bytes_, ACL_MEMCPY_DEVICE_TO_HOST));
    return values;
  }

 private:
  size_t bytes_;
  void* memory_ = nullptr;
};

// Whole numbers, whose sums are exact even in half. The periods are prime, so a tile that lands in
// the wrong place cannot go unnoticed.
struct AddInputs {
  explicit AddInputs(size_t length) : x(length), y(length) {
    for (size_t i = 0; i < length; ++i) {
      x[i] = static_cast<float>(1 + i % 1021);
      y[i] = static_cast<float>(1 + i % 1019);
    }
  }

  // Prints whether z is x + y, and returns the program's exit code.
  int Verify(const std::vector<float>& z) const {
    for (size_t i = 0; i < x.size(); ++i) {
      if (z.at(i) == x[i] + y[i]) continue;
      std::printf("FAIL: z[%zu] is not %g + %g\n", i, x[i], y[i]);
      return EXIT_FAILURE;
    }
    std::printf("PASS: %zu sums\n", x.size());
    return EXIT_SUCCESS;
  }

  std::vector<float> x;
  std::vector<float> y;
};
