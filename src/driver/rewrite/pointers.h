#pragma once

#include <vector>

#include "driver/rewrite/declarations.h"

namespace ascsim {

// Whether device code may load or store through a pointer to GM or UB. Tokens cannot tell for sure,
// and a wrong yes costs only time.
bool MayUseRawPointers(const Source& source, const std::vector<Function>& device_functions,
                       const std::vector<Function>& kernels);

}  // namespace ascsim
