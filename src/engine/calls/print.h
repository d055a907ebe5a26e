#pragma once

#include <string>
#include <string_view>

#include "ascsim/abi/print.h"

namespace ascsim {

class Core;

// What the device's printf would print.
std::string Format(const char* format, const PrintArgument* next, const PrintArgument* end);
void Print(Core& core, std::string_view text);

}  // namespace ascsim
