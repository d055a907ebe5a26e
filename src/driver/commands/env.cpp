#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "driver/commands/commands.h"
#include "driver/toolkit.h"

namespace ascsim {
namespace {

void AddEnvCommand(CLI::App& app, const Command& /*trailing*/) {
  CLI::App* command = app.add_subcommand(
      "env", "Print shell lines that make existing projects use ascsim as their toolkit");
  command->footer("Example:\n  eval \"$(ascsim env)\" && cmake -B build && cmake --build build");
  command->callback([] {
    const std::filesystem::path root = ToolkitRoot();
    for (const char* name : {"ASCEND_HOME_PATH", "ASCEND_HOME"})
      fmt::print("export {}={}\n", name, ShellQuote(root));
    for (const auto& [name, folder] :
         {std::pair("PATH", "bin"), std::pair("LD_LIBRARY_PATH", "lib64"),
          std::pair("CMAKE_PREFIX_PATH", "cmake")}) {
      fmt::print("export {0}={1}\"${{{0}:+:${0}}}\"\n", name, ShellQuote(root / folder));
    }
  });
}

const Subcommand kEnv(40, AddEnvCommand);

}  // namespace
}  // namespace ascsim
