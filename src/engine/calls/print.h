#pragma once

#include <string>

#include "ascsim/abi/print.h"

namespace ascsim {

// What the device's printf would print.
std::string Format(const char* format, const PrintArgument* next, const PrintArgument* end);

}  // namespace ascsim
