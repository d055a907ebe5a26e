// What the callers share. They print what they get, and the test compares that with NumPy.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <vector>

#include "acl/acl_op_compiler.h"
#include "aclnn/acl_meta.h"

inline void Require(int status) {
  if (status == 0) return;
  std::printf("failed: %d\n", status);
  std::exit(1);
}

template <typename T>
struct DeviceTensor {
  DeviceTensor(const std::vector<T>& values, const std::vector<int64_t>& shape, aclDataType type,
               const int64_t* strides = nullptr, int64_t offset = 0)
      : count(values.size()) {
    Require(aclrtMalloc(&data, count * sizeof(T), ACL_MEM_MALLOC_HUGE_FIRST));
    Require(aclrtMemcpy(data, count * sizeof(T), values.data(), count * sizeof(T),
                        ACL_MEMCPY_HOST_TO_DEVICE));
    handle = aclCreateTensor(shape.data(), shape.size(), type, strides, offset, ACL_FORMAT_ND,
                             shape.data(), shape.size(), data);
  }

  std::vector<T> Read() const {
    std::vector<T> values(count);
    Require(aclrtMemcpy(values.data(), count * sizeof(T), data, count * sizeof(T),
                        ACL_MEMCPY_DEVICE_TO_HOST));
    return values;
  }

  size_t count;
  void* data = nullptr;
  aclTensor* handle;
};

template <typename T>
void Print(const char* label, const std::vector<T>& values) {
  std::printf("%s:", label);
  for (const T value : values) std::printf(" %g", static_cast<double>(value));
  std::printf("\n");
}

// first, first + 1, ...
template <typename T>
std::vector<T> Ramp(size_t count, int first = 0) {
  std::vector<T> values(count);
  for (T& value : values) value = static_cast<T>(first++);
  return values;
}
