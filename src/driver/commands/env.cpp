// The two commands that set a shell up, and check the result.
#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <cstdlib>

#include "driver/commands/commands.h"
#include "driver/doctor.h"
#include "driver/toolkit.h"

namespace ascsim {
namespace {

void AddEnvCommand(CLI::App& app, const Command& /*trailing*/) {
  CLI::App* command = app.add_subcommand(
      "env", "Print shell lines that make existing projects use ascsim as their toolkit");
  command->footer("Example:\n  eval \"$(ascsim env)\" && cmake -B build && cmake --build build");
  command->callback([] {
    const char* earlier = std::getenv("ASCEND_HOME_PATH");
    if (earlier != nullptr && *earlier != '\0' && !IsSimulatedToolkit(earlier))
      fmt::print(stderr, "ascsim: note: these lines replace the toolkit in {}\n", earlier);
    fmt::print("{}", EnvironmentScript());
  });
}

void AddDoctorCommand(CLI::App& app, const Command& /*trailing*/) {
  CLI::App* command = app.add_subcommand(
      "doctor", "Check the compiler, CMake and the environment, and say how to mend them");
  command->footer(
      "Exits 1 if kernels cannot be built and run. Warnings concern only some projects.");
  command->callback([] {
    if (!RunDoctor()) throw CLI::RuntimeError(EXIT_FAILURE);
  });
}

const Subcommand kEnv(40, AddEnvCommand);
const Subcommand kDoctor(90, AddDoctorCommand);

}  // namespace
}  // namespace ascsim
