// The warning for a call on a type that the chip lacks.
#pragma once

#include "ascsim/api/availability.h"

namespace ascsim {

template <auto call, typename... Types>
[[deprecated(ASCSIM_CHIP_LABEL " lacks this call for these types, so it must never run")]] void
MissingType() {}

// Compilers keep quiet about system headers, and this line marker says that the rest is none. The
// pragma keeps -Werror from refusing what builds for the chip.
# 15 "ascsim/api/missing_type.h"
#pragma GCC diagnostic push
#pragma GCC diagnostic warning "-Wdeprecated-declarations"
template <auto call, typename... Types>
void WarnOfMissingType() {
  MissingType<call, Types...>();
}
#pragma GCC diagnostic pop

}  // namespace ascsim
