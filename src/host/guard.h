#pragma once

namespace ascsim {

// Ends the process with a line that says to rebuild the program or library that holds `caller`.
[[noreturn]] void RefuseOtherVersion(const void* caller);

}  // namespace ascsim
