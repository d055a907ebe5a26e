// What a finding gains from knowing the launch that it came from.
#pragma once

#include "machine/finding.h"
#include "machine/launch.h"

namespace ascsim {

// Names the kernel with its template arguments. With `stack`, also the calls that led to the
// finding.
void AddContext(const Launch& launch, bool stack, Finding& finding);

}  // namespace ascsim
