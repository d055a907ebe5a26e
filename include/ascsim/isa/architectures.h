// The list of architectures, and the one that this translation unit is compiled for.
#pragma once

#include "ascsim/isa/architectures/dav_1001.h"
#include "ascsim/isa/architectures/dav_2002.h"
#include "ascsim/isa/architectures/dav_2201.h"
#include "ascsim/isa/architectures/dav_3002.h"

namespace ascsim {

inline constexpr const Architecture* kArchitectures[] = {
    &dav_2201::kArchitecture, &dav_2002::kArchitecture, &dav_3002::kArchitecture,
    &dav_1001::kArchitecture};

constexpr const Architecture& ArchitectureOf(Arch arch) {
  int index = 0;
  while (kArchitectures[index]->arch != arch) ++index;
  return *kArchitectures[index];
}

static constexpr const Architecture& kTarget = ArchitectureOf(kTargetArch);

// The one way to ask what this chip does. ASCSIM_REQUIRE turns a no into a compile error.
constexpr bool TargetHas(Feature feature) { return kTarget.Has(feature); }

}  // namespace ascsim
