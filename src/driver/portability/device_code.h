#pragma once

#include <vector>

#include "driver/portability/listing.h"
#include "driver/portability/refusal.h"

namespace ascsim {

// The casts and calls in device code that the device compiler refuses, in order of their lines.
std::vector<Refusal> RefusalsIn(const Listing& listing, const Outline& outline);

}  // namespace ascsim
