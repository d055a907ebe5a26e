// Projects' flags are meant for the device compiler, which is a clang. These fit them to the
// host's.
#pragma once

#include "driver/compiler.h"

namespace ascsim {

// `flags` with what the host compiler needs around them to accept what the device compiler does.
Command FitToHost(const Command& flags, const HostCompiler& host);

}  // namespace ascsim
