// The runtime's entry points for what only some programs use: other ways to launch, and tables.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "ascsim/abi/launch.h"
#include "ascsim/abi/system.h"

namespace ascsim {

// Precedes a kernel's clock(), so that a wait for the host's clock counts as progress.
inline void NoteClockRead() {
  if (core_state.on_core) ReadCycleCounter();
}

// The ACL error for a launch that was refused at once, or 0. Faults surface later.
ASCSIM_EXPORT uint32_t LaunchStatus(const LaunchConfig& config);

// aclrtlaunch_<kernel> takes pointers as void*, and whatever is not a scalar as const void*.
template <typename Parameter, typename Argument>
std::decay_t<Parameter> FromCArgument(Argument argument) {
  using Value = std::decay_t<Parameter>;
  if constexpr (std::is_same_v<Argument, const void*>) {
    return *static_cast<const Value*>(argument);
  } else {
    return (Value)argument;  // NOLINT: the pointer may be to a function.
  }
}

template <typename... Parameters, typename... Arguments>
uint32_t LaunchFromC(void (*kernel)(Parameters...), uint32_t blocks, void* stream, Site site,
                     Arguments... arguments) {
  const LaunchConfig config(blocks, nullptr, stream, site);
  [&](std::decay_t<Parameters>... values) {
    kernel(values...);
  }(FromCArgument<Parameters>(arguments)...);
  return LaunchStatus(config);
}

// Device memory for an array that is declared __gm__, with its initial value. It is never freed.
ASCSIM_EXPORT void* PlaceInGlobalMemory(const void* image, size_t bytes, Site site = {});

// The CPU twin: device memory that the host also uses directly, and launches that wait.
ASCSIM_EXPORT void* AllocateShared(size_t bytes, Site site);
ASCSIM_EXPORT void FreeShared(void* pointer, Site site);
ASCSIM_EXPORT void RunTwinKernel(const KernelInfo& kernel, const KernelBody& body, int64_t blocks);

}  // namespace ascsim
