// The CPU twin: kernels that the project's own C++ compiler builds, launched by ICPU_RUN_KF.
#pragma once

#include <type_traits>

#include "ascsim/abi/tiling.h"
#include "ascsim/api/builtins.h"
#include "ascsim/isa/architectures.h"
#include "ascsim/twin_prelude.h"

enum class KernelMode { MIX_MODE = 0, AIC_MODE, AIV_MODE, MIX_AIC_1_1 };

namespace ascsim {

// Until a program says otherwise, its kernels run as a vector kernel does on the chip.
inline KernelMode twin_mode = KernelMode::AIV_MODE;

constexpr KernelKind KindOf(KernelMode mode) {
  switch (mode) {
    case KernelMode::MIX_MODE:
      return KernelKind::kMixTwoVectors;
    case KernelMode::MIX_AIC_1_1:
      return KernelKind::kMixOneVector;
    case KernelMode::AIC_MODE:
      return KernelKind::kCube;
    case KernelMode::AIV_MODE:
      break;
  }
  return KernelKind::kVector;
}

template <typename T>
T TwinArgument(T value) {
  if constexpr (std::is_pointer_v<T>) {
    return DevicePointer(value, "an argument of ICPU_RUN_KF");
  } else {
    return value;
  }
}

// `call` passes its arguments on to the kernel. Each block gets its own copy of them.
template <typename Call>
auto TwinLaunch(const char* name, int64_t blocks, Call call, Site site = {}) {
  return [=](auto... arguments) {
    const KernelKind kind = kTarget.SplitsCores() ? KindOf(twin_mode) : KernelKind::kVector;
    ((arguments = TwinArgument(arguments)), ...);
    const auto closure = [call, arguments...] { call(arguments...); };
    const BodyFunction run = RunClosure<decltype(closure)>;
    RunTwinKernel({name, site, kTargetArch, kind, true, true},
                  {{run, run}, &closure, sizeof(closure)}, blocks);
  };
}

}  // namespace ascsim

namespace AscendC {

using ::KernelMode;

inline void* GmAlloc(size_t size, ascsim::Site site = {}) {
  return ascsim::AllocateShared(size, site);
}
inline void GmFree(void* ptr, ascsim::Site site = {}) { ascsim::FreeShared(ptr, site); }
inline void SetKernelMode(KernelMode mode) { ascsim::twin_mode = mode; }

}  // namespace AscendC

#define ICPU_RUN_KF(func, numBlocks, ...) \
  ::ascsim::TwinLaunch(#func, numBlocks,  \
                       [&](auto... ascsim_values) { func(ascsim_values...); })(__VA_ARGS__)
#define ICPU_SET_TILING_KEY(tilingKey) static_cast<void>(::ascsim::TilingKey() = (tilingKey))
