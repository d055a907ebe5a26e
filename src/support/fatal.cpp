#include "support/fatal.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>

namespace ascsim {

void ExitWithError(const std::string& message, int code) {
  std::fflush(nullptr);
  std::fputs(fmt::format("ascsim: error: {}\n", message).c_str(), stderr);
  _exit(code);
}

}  // namespace ascsim
