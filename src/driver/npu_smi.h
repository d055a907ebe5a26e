// Stands in for the vendor's `npu-smi`, from which build scripts read the chip's name.
#pragma once

#include <string>

#include "driver/process.h"

namespace ascsim {

// What the command prints. Throws UsageError.
std::string NpuSmi(const Command& arguments);

}  // namespace ascsim
