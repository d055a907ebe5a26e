// Compile errors for calls that a chip lacks, or that ascsim does. They fire only if the call is
// used, so each sits in a template and depends on one of its parameters.
#pragma once

#include "ascsim/isa/arch.h"

namespace ascsim {

// A type to depend on, for templates that have only values.
template <auto value>
struct Constant;

template <typename Dependent, int... archs>
inline constexpr bool kTargetIsOneOf = ((ASCSIM_ARCH == archs) || ...);

}  // namespace ascsim

// ASCSIM_ONLY_ON(T, "IBSet", 2201, 2002)
#define ASCSIM_ONLY_ON(Dependent, name, ...)                      \
  static_assert(::ascsim::kTargetIsOneOf<Dependent, __VA_ARGS__>, \
                name " is not supported on " ASCSIM_CHIP_LABEL)
