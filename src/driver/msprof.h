// Stands in for the vendor's `msprof`, through which many scripts start their program.
#pragma once

#include "driver/process.h"

namespace ascsim {

// The arguments of the ascsim command that does the same job. Throws UsageError.
Command TranslateMsprof(const Command& arguments);

}  // namespace ascsim
