// The host's half.
#pragma once

// Programs rely on the vendor's header for these.
#include <algorithm>
#include <cmath>

#include "ascsim/isa/float16.h"

namespace op {
using fp16_t = ::half;
}  // namespace op

namespace Ops::Base {
using fp16_t = ::half;
}  // namespace Ops::Base
