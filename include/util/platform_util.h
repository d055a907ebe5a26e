// Short questions about the chip, for the vendor's operator repositories. Valid C++11.
#pragma once

#include <cstdint>

#include "tiling/platform/platform_ascendc.h"

namespace Ops {
namespace Base {

// Host code passes its context to these, and kernels pass nothing.
constexpr uint32_t GetUbBlockSize(const void* /*context*/ = nullptr) { return 32; }
constexpr uint32_t GetVRegSize(const void* /*context*/ = nullptr) { return 256; }

template <typename Context>
uint32_t GetAivCoreNum(const Context* context) {
  return platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetCoreNumAiv();
}
template <typename Context>
uint32_t GetAicCoreNum(const Context* context) {
  return platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetCoreNumAic();
}
template <typename Context>
uint32_t GetUbSize(const Context* context) {
  uint64_t bytes = 0;
  platform_ascendc::PlatformAscendC(context->GetPlatformInfo())
      .GetCoreMemSize(platform_ascendc::CoreMemType::UB, bytes);
  return static_cast<uint32_t>(bytes);
}
template <typename Context>
uint32_t GetWorkspaceSize(const Context* context) {
  return platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetLibApiWorkSpaceSize();
}

}  // namespace Base
}  // namespace Ops
