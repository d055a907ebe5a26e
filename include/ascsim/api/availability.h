// Compile errors for calls that a chip lacks, or that ascsim does. They fire only if the call is
// used, so each sits in a template and depends on one of its parameters.
#pragma once

#include "ascsim/isa/arch.h"

namespace ascsim {

template <typename... Dependent>
inline constexpr bool kNever = false;

template <typename Dependent, Arch... archs>
inline constexpr bool kTargetIsOneOf = ((kTargetArch == archs) || ...);

}  // namespace ascsim

// ASCSIM_ONLY_ON(T, "SyncAll", ascsim::Arch::k2201, ...)
#define ASCSIM_ONLY_ON(Dependent, name, ...)                      \
  static_assert(::ascsim::kTargetIsOneOf<Dependent, __VA_ARGS__>, \
                name " is not supported on " ASCSIM_CHIP_LABEL)
