// Programs that `ascsim run` has built, by everything that went into them.
#pragma once

#include <filesystem>

#include "driver/compiler.h"

namespace ascsim {

// The path of the program, built now or found in the user's cache. An entry appears whole or not
// at all, and stays for at least a minute after this call.
std::filesystem::path BuildCached(Compiler& compiler);

}  // namespace ascsim
