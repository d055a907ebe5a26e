// For mistakes in how a program was built or started, after which it cannot go on.
#pragma once

#include <string>

namespace ascsim {

// The exit code of a program that had an error finding and would have exited 0.
inline constexpr int kFindingsExitCode = 66;
inline constexpr int kUsageExitCode = 2;

[[noreturn]] void ExitWithError(const std::string& message, int code);

}  // namespace ascsim
