#pragma once

#include <string>

#include "ascsim/abi/launch.h"

namespace ascsim {

// The kernel's name, with its template arguments if it has any: "scale<float, 3>".
std::string InstanceName(const KernelInfo& kernel);

}  // namespace ascsim
