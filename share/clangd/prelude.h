// What clangd reads ahead of every file, by the settings of `ascsim clangd`. Only clang's CUDA mode
// parses <<<>>>, so a kernel is a CUDA kernel here, and any function may call any other.
#pragma once
#pragma clang system_header
#pragma clang force_cuda_host_device begin

#include "ascsim/prelude.h"

#undef __global__
#define __global__ __attribute__((global))

namespace ascsim {

// The second argument of a launch is a null pointer or a number.
struct AnyLaunchArgument {
  template <typename Argument>
  AnyLaunchArgument(Argument /*unused*/) {}
};

}  // namespace ascsim

// clang passes a launch's configuration to this.
int cudaConfigureCall(int64_t blocks, ascsim::AnyLaunchArgument = nullptr, void* stream = nullptr);
