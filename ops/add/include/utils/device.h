// Owners of ACL's resources, and its error codes as exceptions.
#pragma once

#include <algorithm>
#include <string>

#include "acl/acl.h"
#include "custom_ops/types.h"

namespace custom_ops {

inline void CheckAcl(aclError code, const char* call) {
  if (code == ACL_SUCCESS) return;
  const char* recent = aclGetRecentErrMsg();
  std::string detail = recent == nullptr ? "" : std::string(": ") + recent;
  std::replace(detail.begin(), detail.end(), '\n', ' ');
  throw Error(std::string(call) + " failed with error " + std::to_string(code) + detail);
}

// ACL, device 0 and a stream on it.
class DeviceSession {
 public:
  DeviceSession() {
    CheckAcl(aclInit(nullptr), "aclInit");
    CheckAcl(aclrtSetDevice(kDevice), "aclrtSetDevice");
    CheckAcl(aclrtCreateStream(&stream_), "aclrtCreateStream");
  }
  ~DeviceSession() {
    aclrtDestroyStream(stream_);
    aclrtResetDevice(kDevice);
    aclFinalize();
  }
  DeviceSession(const DeviceSession&) = delete;
  DeviceSession& operator=(const DeviceSession&) = delete;

  aclrtStream stream() const { return stream_; }
  void Synchronize() const { CheckAcl(aclrtSynchronizeStream(stream_), "aclrtSynchronizeStream"); }

 private:
  static constexpr int32_t kDevice = 0;
  aclrtStream stream_ = nullptr;
};

class DeviceBuffer {
 public:
  // `name` says in an error what the memory was for. ACL cannot allocate 0 bytes.
  DeviceBuffer(uint64_t bytes, const std::string& name) {
    if (bytes > 0 && aclrtMalloc(&data_, bytes, ACL_MEM_MALLOC_HUGE_FIRST) != ACL_SUCCESS) {
      throw Error(name + ": not enough device memory for " + std::to_string(bytes) + " bytes");
    }
  }
  ~DeviceBuffer() {
    if (data_ != nullptr) aclrtFree(data_);
  }
  DeviceBuffer(const DeviceBuffer&) = delete;
  DeviceBuffer& operator=(const DeviceBuffer&) = delete;

  char* data() const { return static_cast<char*>(data_); }

  void Write(uint64_t offset, const void* from, uint64_t bytes) const {
    CheckAcl(aclrtMemcpy(data() + offset, bytes, from, bytes, ACL_MEMCPY_HOST_TO_DEVICE),
             "aclrtMemcpy");
  }
  void Read(uint64_t offset, void* to, uint64_t bytes) const {
    CheckAcl(aclrtMemcpy(to, bytes, data() + offset, bytes, ACL_MEMCPY_DEVICE_TO_HOST),
             "aclrtMemcpy");
  }

 private:
  void* data_ = nullptr;
};

}  // namespace custom_ops
