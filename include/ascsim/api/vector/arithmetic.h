#pragma once

#include "ascsim/api/vector/lanewise.h"

namespace AscendC {

ASCSIM_BINARY_CALLS(Add)
ASCSIM_BINARY_CALLS(Sub)
ASCSIM_BINARY_CALLS(Mul)
ASCSIM_BINARY_CALLS(Div)
ASCSIM_SCALAR_CALLS(Adds)
ASCSIM_SCALAR_CALLS(Muls)

}  // namespace AscendC
