// What makes ascsim a tool for plain programs: options come from the environment, and findings turn
// exit code 0 into 66. It is one client of the C interface, and uses nothing else.
#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "ascsim/ascsim.h"
#include "support/fatal.h"

namespace ascsim {
namespace {

struct Variable {
  const char* name;
  const char* option;
};

constexpr Variable kVariables[] = {
    {"ASCSIM_FAST", "fast"},
    {"ASCSIM_THREADS", "threads"},
    {"ASCSIM_SOC", "soc"},
    {"ASCSIM_CHECKS", "checks"},
    {"ASCSIM_TIMEOUT", "timeout"},
    {"ASCSIM_RECORDING", "recording"},
    {"ASCSIM_REPORT", "report"},
    {"ASCSIM_COARSE_MATH", "coarse_math"},
    {"ASCSIM_TRACE_NAN", "trace_nan"},
};

void OnExit(int status, void* /*unused*/) {
  const int code = ascsim_finish();
  if (code == 0 || (status & 0xFF) != 0) return;
  std::fflush(nullptr);
  _exit(code);
}

// At load time, so that the report exists and the exit code is watched whatever the program does.
[[gnu::constructor]] void OnLoad() {
  for (const auto& [name, option] : kVariables) {
    const char* value = std::getenv(name);
    if (value != nullptr && ascsim_configure(option, value) != 0)
      ExitWithError(fmt::format("{}='{}': {}", name, value, ascsim_last_error()), kUsageExitCode);
  }
  on_exit(OnExit, nullptr);
}

}  // namespace
}  // namespace ascsim
