// Compile errors for calls that a chip lacks. They fire only if the call is used, so each sits in a
// template and depends on one of its parameters.
#pragma once

#include "ascsim/isa/architectures.h"

namespace ascsim {

// A type to depend on, for templates that have only values.
template <auto value>
struct Constant;

template <typename Dependent, Feature feature>
inline constexpr bool kTargetHas = TargetHas(feature);

}  // namespace ascsim

// ASCSIM_REQUIRE(T, kSyncThroughMemory, "IBSet")
#define ASCSIM_REQUIRE(Dependent, feature, name)                             \
  static_assert(::ascsim::kTargetHas<Dependent, ::ascsim::Feature::feature>, \
                name " is not supported on " ASCSIM_CHIP_LABEL)
