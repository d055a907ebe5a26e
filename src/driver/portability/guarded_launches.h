// The vendor's compiler reads a source once for the host, without the device's macros. Here host
// and device are one pass, so a launch under such a macro would run here and never there.
#pragma once

#include <string_view>
#include <vector>

#include "driver/portability/refusal.h"
#include "driver/process.h"

namespace ascsim {

// `preprocessor` is the command that gave the text. It runs again without `device_macros`, if the
// text has a launch and one of the user's files names such a macro.
std::vector<Refusal> GuardedLaunches(std::string_view preprocessed, Command preprocessor,
                                     const Command& device_macros);

}  // namespace ascsim
