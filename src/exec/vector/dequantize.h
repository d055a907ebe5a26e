// CastDequant and AddDeqRelu, which have operands beside their lanes.
#pragma once

#include "exec/executor.h"

namespace ascsim {

void RegisterDequantize(HandlerTable& handlers);

}  // namespace ascsim
