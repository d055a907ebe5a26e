// @FILE arguments, which build tools use for long command lines.
#pragma once

#include "driver/process.h"

namespace ascsim {

// Replaces each @FILE by the words in it. Throws UsageError.
Command ExpandResponseFiles(const Command& arguments);

}  // namespace ascsim
