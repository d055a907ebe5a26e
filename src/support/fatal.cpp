#include "support/fatal.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace ascsim {
namespace {

// A test runner that captures stderr loses its text when the process ends. So it can name a
// descriptor that the user still sees, as PID:DESCRIPTOR.
int VisibleErrorStream() {
  const char* value = std::getenv("ASCSIM_UNCAPTURED_STDERR");
  const std::string own = fmt::format("{}:", getpid());
  if (value == nullptr || std::string_view(value).substr(0, own.size()) != own)
    return STDERR_FILENO;
  const auto descriptor = static_cast<int>(std::strtol(value + own.size(), nullptr, 10));
  struct stat status {};
  return fstat(descriptor, &status) == 0 ? descriptor : STDERR_FILENO;
}

}  // namespace

void ExitWithError(const std::string& message, int code) {
  std::fflush(nullptr);
  dprintf(VisibleErrorStream(), "ascsim: error: %s\n", message.c_str());
  _exit(code);
}

}  // namespace ascsim
