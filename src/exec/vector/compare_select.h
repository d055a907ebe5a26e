// The operations between lanes and bits: comparisons, Select, and the compare mask register.
#pragma once

#include "exec/executor.h"

namespace ascsim {

void RegisterCompareAndSelect(HandlerTable& handlers);

}  // namespace ascsim
