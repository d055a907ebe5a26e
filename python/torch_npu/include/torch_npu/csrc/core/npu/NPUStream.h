#pragma once

#include <c10/core/Stream.h>

#include "torch_npu/csrc/core/npu/NPUFunctions.h"

namespace c10_npu {

class C10_NPU_API NPUStream {
 public:
  explicit NPUStream(c10::Stream stream) : stream_(stream) {}

  // On a device, torch_npu first empties its queue of operators unless told not to. Here every
  // operator is issued at once.
  aclrtStream stream(bool empties_queue = true) const;
  operator aclrtStream() const { return stream(); }
  operator c10::Stream() const { return stream_; }
  c10::Stream unwrap() const { return stream_; }
  c10::StreamId id() const { return stream_.id(); }
  c10::Device device() const { return stream_.device(); }
  c10::DeviceIndex device_index() const { return stream_.device_index(); }
  c10::DeviceType device_type() const { return stream_.device_type(); }
  bool query() const { return stream_.query(); }
  void synchronize() const { stream_.synchronize(); }
  bool operator==(const NPUStream& other) const { return stream_ == other.stream_; }
  bool operator!=(const NPUStream& other) const { return stream_ != other.stream_; }

 private:
  c10::Stream stream_;
};

C10_NPU_API NPUStream getCurrentNPUStream(c10::DeviceIndex device = -1);
C10_NPU_API NPUStream getDefaultNPUStream(c10::DeviceIndex device = -1);
C10_NPU_API NPUStream getNPUStreamFromPool(c10::DeviceIndex device = -1);
C10_NPU_API void setCurrentNPUStream(NPUStream stream);

inline NPUStream getStreamFromPool(bool /*high_priority*/ = false, c10::DeviceIndex device = -1) {
  return getNPUStreamFromPool(device);
}

}  // namespace c10_npu
