// The host's half.
#pragma once

#include "ascsim/isa/float16.h"

namespace op {
using fp16_t = ::half;
}  // namespace op
