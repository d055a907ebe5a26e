// Host-side helpers shared by the cases. Nothing in here runs on the device.
//
// Every case starts with "// rule: ID" and is correct for dav-2201 under default auto-sync.
// With -DBUG it holds one bug: the FIRST finding should carry that rule and name the marked
// line (for a race, as either of its two accesses). Later findings may follow from the first.
// Exit status: 0 right, 1 wrong numbers, 2 an ACL call failed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "acl/acl.h"

#define CHECK_ACL(call)                                                          \
  do {                                                                           \
    const aclError status = (call);                                              \
    if (status != ACL_SUCCESS) {                                                 \
      std::fprintf(stderr, "%s:%d: %s returned %d\n", __FILE__, __LINE__, #call, \
                   static_cast<int>(status));                                    \
      std::exit(2);                                                              \
    }                                                                            \
  } while (0)

namespace harness {

// Device 0 and one stream. Declare it before any DeviceArray so that it is destroyed last.
struct Device {
  aclrtStream stream = nullptr;

  Device() {
    CHECK_ACL(aclInit(nullptr));
    CHECK_ACL(aclrtSetDevice(0));
    CHECK_ACL(aclrtCreateStream(&stream));
  }
  ~Device() {
    CHECK_ACL(aclrtDestroyStream(stream));
    CHECK_ACL(aclrtResetDevice(0));
    CHECK_ACL(aclFinalize());
  }
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
};

// A device allocation of exactly the size of the vector it is filled from.
class DeviceArray {
 public:
  explicit DeviceArray(const std::vector<float>& values) : count_(values.size()) {
    CHECK_ACL(aclrtMalloc(&memory_, Bytes(), ACL_MEM_MALLOC_HUGE_FIRST));
    CHECK_ACL(aclrtMemcpy(memory_, Bytes(), values.data(), Bytes(), ACL_MEMCPY_HOST_TO_DEVICE));
  }
  ~DeviceArray() { CHECK_ACL(aclrtFree(memory_)); }
  DeviceArray(const DeviceArray&) = delete;
  DeviceArray& operator=(const DeviceArray&) = delete;

  uint8_t* Address() const { return static_cast<uint8_t*>(memory_); }
  size_t Bytes() const { return count_ * sizeof(float); }

  std::vector<float> Download() const {
    std::vector<float> values(count_);
    CHECK_ACL(aclrtMemcpy(values.data(), Bytes(), memory_, Bytes(), ACL_MEMCPY_DEVICE_TO_HOST));
    return values;
  }

 private:
  size_t count_;
  void* memory_ = nullptr;
};

// Small positive multiples of 0.5: every sum and product in the cases is exact in float.
inline std::vector<float> Pattern(size_t count) {
  std::vector<float> values(count);
  for (size_t i = 0; i < count; ++i) {
    values[i] = 0.5f * static_cast<float>(1 + (i * i + 7 * i) % 251);
  }
  return values;
}

// A value that no case produces, so an element the kernel skipped is noticed.
inline std::vector<float> Unwritten(size_t count) { return std::vector<float>(count, -777.0f); }

template <typename Expected>
int Verify(const std::vector<float>& got, size_t count, Expected expected) {
  for (size_t i = 0; i < count; ++i) {
    const float want = expected(i);
    if (got[i] != want) {
      std::printf("FAIL: element %zu is %g, expected %g\n", i, got[i], want);
      return 1;
    }
  }
  std::printf("PASS\n");
  return 0;
}

}  // namespace harness
