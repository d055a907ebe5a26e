#include <CLI/CLI.hpp>
#include <algorithm>
#include <memory>

#include "driver/commands/commands.h"
#include "driver/commands/mode_flags.h"
#include "driver/commands/program_options.h"
#include "driver/compile_options.h"
#include "driver/toolkit.h"

namespace ascsim {
namespace {

struct GdbOptions : ProgramOptions {
  Command commands;
  bool batch = false;
};

[[noreturn]] void StartGdb(GdbOptions& options, const ModeFlags& modes,
                           const Command& program_arguments) {
  const std::filesystem::path gdb = FindProgram("gdb");
  if (gdb.empty()) throw std::runtime_error("there is no gdb on PATH; install it");
  std::string program = options.sources.front();
  if (options.sources.size() > 1 || IsCompilerInput(program)) {
    options.optimise = false;
    program = options.Build();
  } else if (!std::filesystem::is_regular_file(program) && FindProgram(program).empty()) {
    throw std::runtime_error("there is no program called " + program);
  }
  options.Export();
  modes.Export();
  Command command = {gdb, "-q", "-ix", ToolkitRoot() / "share/gdb/ascsim_gdb.py"};
  if (options.batch) command.emplace_back("-batch");
  for (const std::string& each : options.commands) Append(command, {"-ex", each});
  Append(command, {"--args", program});
  Append(command, program_arguments);
  ExecuteCommand(command);
}

void AddGdbCommand(CLI::App& app, const Command& program_arguments) {
  CLI::App* command = app.add_subcommand(
      "gdb", "Start gdb so that it stops at an error finding, and prints tensors and queues");
  const auto options = std::make_shared<GdbOptions>();
  options->AddTo(*command);
  const ModeFlags modes(*command);
  command->add_option("--ex", options->commands, "A command for gdb to begin with")
      ->type_name("COMMAND")
      ->allow_extra_args(false);
  command->add_flag("--batch", options->batch, "Leave gdb after those commands");
  command->footer(
      "Sources are compiled without optimisation. A built program can stand in their place.\n\n"
      "Examples:\n  ascsim gdb add.asc -- input.bin\n  ascsim gdb python3 -- -m pytest");
  command->callback([=] { StartGdb(*options, modes, program_arguments); });
}

const Subcommand kGdb(25, AddGdbCommand);

}  // namespace
}  // namespace ascsim
