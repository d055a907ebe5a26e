#include <CLI/CLI.hpp>
#include <cstdlib>
#include <memory>

#include "driver/commands/commands.h"
#include "driver/commands/program_options.h"

namespace ascsim {
namespace {

void AddRunCommand(CLI::App& app, const Command& program_arguments) {
  CLI::App* command = app.add_subcommand(
      "run", "Compile a program (cached), run it, and report what would go wrong on the chip");
  const auto options = std::make_shared<ProgramOptions>();
  options->AddTo(*command);
  const CLI::Option* fast = command->add_flag("--fast", "Run at memory speed, without the checker");
  const CLI::Option* coarse =
      command->add_flag("--coarse-math", "Make Rsqrt and Reciprocal as coarse as the chip's");
  const CLI::Option* trace = command->add_flag(
      "--trace-nan", "Name the calls that make the first NaN and the first infinity");
  command->footer(
      "Arguments after -- go to the program. If any of its processes has an error finding,\n"
      "it exits 66, not 0.\n\n"
      "Examples:\n  ascsim run add.asc -DTILE=256 -- input.bin\n"
      "  ascsim run --report findings.sarif ./test.sh");
  command->callback([=] {
    options->check_pointers = fast->count() == 0;
    Command program = options->FindOrBuild();
    Append(program, program_arguments);
    options->Export();
    if (fast->count() != 0) setenv("ASCSIM_FAST", "1", 1);
    if (coarse->count() != 0) setenv("ASCSIM_COARSE_MATH", "1", 1);
    if (trace->count() != 0) setenv("ASCSIM_TRACE_NAN", "1", 1);
    const Ending ending = options->Run(program);
    if (ending.signal != 0) DieOf(ending.signal);
    if (ending.status != 0) throw CLI::RuntimeError(ending.status);
  });
}

const Subcommand kRun(10, AddRunCommand);

}  // namespace
}  // namespace ascsim
