// What the parts of the backend share. `import torch_npu` compiles them as one unit, since nearly
// all of the time goes on PyTorch's headers.
#pragma once

#include <ATen/core/Generator.h>
#include <ATen/core/Tensor.h>

#include <vector>

#include "acl/acl.h"
#include "ascsim/ascsim.h"
#include "torch_npu/csrc/core/npu/NPUStream.h"

namespace ascsim_torch {

inline const c10::Device kDevice(c10::kPrivateUse1, 0);

// A line of the Python program, for findings to name.
struct Site {
  const char* file = "";
  int line = 0;
};

// device.cpp
void Require(aclError status);
void RequireDevice(c10::DeviceIndex index);
// Also gives this thread its context.
aclrtStream CurrentStream();
Site CallingSite();

// memory.cpp
c10::Allocator* DeviceAllocator();
c10::Allocator* PinnedAllocator();
bool IsPinned(const void* address);
// For when no stream has work left.
void ReleaseFreedMemory();
void ResizeStorage(const c10::Storage& storage, size_t bytes);

// generator.cpp
const at::Generator& DefaultGenerator();
at::Generator NewGenerator();
// The CPU's generator that draws for one of the device.
at::Generator CpuGeneratorOf(const at::Generator& generator);

// in_place.cpp: the CPU's operators work on device memory in place.

// CPU tensors over the memory of device tensors. Those that share a storage still do.
class CpuAliases {
 public:
  // Any other tensor stands for itself.
  at::Tensor Of(const at::Tensor& tensor);

 private:
  std::vector<std::pair<c10::StorageImpl*, c10::Storage>> storages_;
};

// Tells the checker what one such operator has touched, as work on the current stream.
class Work {
 public:
  void Reads(const at::Tensor& tensor);
  void Writes(const at::Tensor& tensor);
  // With `elementwise`, each element of the result comes from the inputs' elements at its index.
  void Note(bool elementwise) const;

 private:
  std::vector<at::Tensor> reads_;
  std::vector<at::Tensor> writes_;
};

inline bool IsOnDevice(const at::Tensor& tensor) {
  return tensor.defined() && tensor.device().is_privateuseone();
}

}  // namespace ascsim_torch
