#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <memory>

#include "driver/commands/commands.h"
#include "driver/commands/profiling.h"
#include "timing/report/reports.h"
#include "timing/report/wording.h"

namespace ascsim {
namespace {

void RunProfile(const Profiling& request, const Command& program_arguments) {
  request.Validate();
  Command program = request.program.FindOrBuild();
  Append(program, program_arguments);
  timing::PrepareFolder(request.folder);

  // While it exists, Ctrl-C waits, and so cannot come between the replacing of two files.
  const TemporaryDirectory holds_signals;
  const Prediction prediction = request.Run(program);
  const int status = prediction.status;
  // No shell sees this program end, so nothing else would tell of a crash.
  if (status != 0) {
    fmt::print(stderr, "ascsim: note: {}\n",
               timing::DescribeEnding(status, timing::SignalName(prediction.signal)));
  }
  // A program that failed before its first launch must not cost the user an earlier profile.
  if (status != 0 && !prediction.has_launches) throw CLI::RuntimeError(status);
  if (!prediction.has_chosen)
    fmt::print(stderr, "ascsim: warning: no launch matches --launch or --kernel\n");
  timing::PrepareFolder(request.folder);
  WriteFilesTogether(prediction.files);
  fmt::print("{}\n{}Timeline and annotated source: {}\n", prediction.text,
             request.with_checker ? "" : "Races were not checked; ascsim run does that.\n",
             (std::filesystem::path(request.folder) / timing::kPageFile).string());
  if (status != 0) throw CLI::RuntimeError(status);
}

void AddProfileCommand(CLI::App& app, const Command& program_arguments) {
  CLI::App* command = app.add_subcommand(
      "profile", "Run a program, and predict how long its kernels take on the chip, and why");
  const auto request = std::make_shared<Profiling>();
  request->AddTo(*command, "Give a timeline and advice for");
  command->add_flag("--with-checker", request->with_checker,
                    "Also look for races and unwritten data, as ascsim run does");
  command->footer(
      "Arguments after -- go to the program, and its exit code is passed on.\n\n"
      "Example:\n  ascsim profile -o profile add.asc -DTILE=8192");
  command->callback([=] { RunProfile(*request, program_arguments); });
}

const Subcommand kProfile(20, AddProfileCommand);

}  // namespace
}  // namespace ascsim
