// Which messages of an operator's host code are printed. Valid C++11.
#pragma once

#include <cstdlib>

namespace ascsim {
namespace op {

// The values of ASCEND_GLOBAL_LOG_LEVEL.
enum class LogLevel { kDebug, kInfo, kWarning, kError };

inline bool Logs(LogLevel level) {
  const char* chosen = std::getenv("ASCEND_GLOBAL_LOG_LEVEL");
  const bool valid = chosen != nullptr && *chosen >= '0' && *chosen <= '4';
  return level >= (valid ? static_cast<LogLevel>(*chosen - '0') : LogLevel::kError);
}

inline const char* NameOf(LogLevel level) {
  const char* const names[] = {"DEBUG", "INFO", "WARNING", "ERROR"};
  return names[static_cast<int>(level)];
}

}  // namespace op
}  // namespace ascsim
