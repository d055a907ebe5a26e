// What the driver rewrites launches and kernel bodies to.
#pragma once

#include <cstddef>
#include <cstdint>

#include "ascsim/abi/guard.h"
#include "ascsim/isa/arch.h"
#include "ascsim/isa/core_state.h"
#include "ascsim/isa/cores.h"
#include "ascsim/isa/site.h"

namespace ascsim {

struct KernelInfo {
  const char* name;
  Site site;
  Arch arch;
  KernelKind kind;
  bool auto_sync;              // False under --cce-auto-sync=off.
  bool dcache_flush;           // False under --cce-no-dcache-flush.
  const char* signature = "";  // As __PRETTY_FUNCTION__ gives it.
  bool raw_pointers = true;    // Its source may load or store through pointers.
};

// `k<<<blocks, l2, stream>>>(args)` becomes `(LaunchConfig(blocks, l2, stream), k(args))`: the
// temporary offers itself to the next kernel that this thread calls.
class ASCSIM_EXPORT LaunchConfig {
 public:
  explicit LaunchConfig(int64_t block_count, const void* l2_control = nullptr,
                        void* launch_stream = nullptr, Site launch_site = {});
  // The second argument is also spelled as a number.
  template <typename Number, typename = decltype(Number{} % 2)>
  LaunchConfig(int64_t block_count, Number /*unused*/, void* launch_stream = nullptr,
               Site launch_site = {})
      : LaunchConfig(block_count, nullptr, launch_stream, launch_site) {}
  ~LaunchConfig();
  LaunchConfig(const LaunchConfig&) = delete;
  LaunchConfig& operator=(const LaunchConfig&) = delete;

  int64_t blocks;
  void* stream;
  Site site;
  LaunchConfig* outer;
};

using BodyFunction = void (*)(const void* closure);

// A kernel's body for each kind of core, with its arguments. A kind whose body is null stays idle.
struct KernelBody {
  BodyFunction run[kCoreKindCount];
  const void* closure;
  size_t closure_bytes;
};

ASCSIM_EXPORT void RunKernelBody(const KernelInfo& kernel, const KernelBody& body);

template <typename Closure>
void RunClosure(const void* shared) {
  Closure own = *static_cast<const Closure*>(shared);  // A block may change its arguments.
  own();
}

// For a kernel that is compiled once, so that every kind of core runs the same code.
template <typename Closure>
void RunKernel(const KernelInfo& kernel, const Closure& closure) {
  RunKernelBody(kernel, {{RunClosure<Closure>, RunClosure<Closure>}, &closure, sizeof(Closure)});
}

// Swaps a host address for one that traps, so that even a raw access through it is reported.
ASCSIM_EXPORT uintptr_t ScreenArgument(uintptr_t address, const char* name);

template <typename T>
T* DevicePointer(T* pointer, const char* name) {
  return reinterpret_cast<T*>(ScreenArgument(reinterpret_cast<uintptr_t>(pointer), name));
}

// Records the chip that a program was compiled for. `soc` is empty if only `arch` was given.
ASCSIM_EXPORT bool DeclareChip(Arch arch, const char* soc);

ASCSIM_GUARD_LAYOUTS(Launch, KernelInfo, LaunchConfig, KernelBody, CoreState, Site);

}  // namespace ascsim
