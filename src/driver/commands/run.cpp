#include <CLI/CLI.hpp>
#include <memory>

#include "driver/commands/commands.h"
#include "driver/commands/mode_flags.h"
#include "driver/commands/program_options.h"

namespace ascsim {
namespace {

void AddRunCommand(CLI::App& app, const Command& program_arguments) {
  CLI::App* command = app.add_subcommand(
      "run", "Compile a program (cached), run it, and report what would go wrong on the chip");
  const auto options = std::make_shared<ProgramOptions>();
  options->AddTo(*command);
  const ModeFlags modes(*command);
  command->footer(
      "Arguments after -- go to the program. If any of its processes has an error finding,\n"
      "it exits 66, not 0.\n\n"
      "Examples:\n  ascsim run add.asc -DTILE=256 -- input.bin\n"
      "  ascsim run --report findings.sarif ./test.sh");
  command->callback([=] {
    options->check_pointers = !modes.IsFast();
    Command program = options->FindOrBuild();
    Append(program, program_arguments);
    options->Export();
    modes.Export();
    const Ending ending = options->Run(program);
    if (ending.signal != 0) DieOf(ending.signal);
    if (ending.status != 0) throw CLI::RuntimeError(ending.status);
  });
}

const Subcommand kRun(10, AddRunCommand);

}  // namespace
}  // namespace ascsim
