// The host's bfloat16_t.
#pragma once

#include "ascsim/isa/float16.h"

namespace op {
using bfloat16 = ::bfloat16_t;
}  // namespace op
