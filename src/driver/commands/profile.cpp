#include "timing/profile.h"

#include <fmt/core.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <csignal>
#include <cstdlib>
#include <memory>

#include "driver/commands/commands.h"
#include "driver/commands/program_options.h"
#include "driver/compile_options.h"
#include "driver/toolkit.h"
#include "timing/report/reports.h"

namespace ascsim {
namespace {

namespace fs = std::filesystem;

struct ProfileRequest {
  ProgramOptions program;
  std::string folder;
  std::string l2 = "warm";
  unsigned clock_mhz = 0;
  bool with_checker = false;
};

struct Prediction {
  bool has_launches = false;
  FileSet files;
  std::string text;
};

// A long run takes minutes, and until they are over Ctrl-C must leave the earlier profile alone.
Prediction Predict(const fs::path& recording, const ProfileRequest& request, const Chip* chip) {
  const fs::path assets = ToolkitRoot() / "share" / "profile";
  const timing::ProfileOptions options{assets / "parameters.json", chip,
                                       static_cast<double>(request.clock_mhz),
                                       request.l2 == "cold"};
  const auto prediction = std::make_shared<Prediction>();
  RunInterruptibly([=, folder = request.folder] {
    const timing::Profile profile = timing::Predict(recording, options);
    *prediction = {!profile.launches.empty(), timing::FolderFiles(profile, folder, assets),
                   timing::TerminalReport(profile)};
  });
  return std::move(*prediction);
}

void RunProfile(const ProfileRequest& request, const Command& program_arguments) {
  const std::string& soc = request.program.soc;
  const Chip* chip = soc.empty() ? &AllChips().front() : &ChipNamed(soc);
  if (request.folder.empty()) throw UsageError("-o needs the name of a folder");
  Command program = request.program.FindOrBuild();
  Append(program, program_arguments);
  timing::PrepareFolder(request.folder);

  const TemporaryDirectory recording;
  request.program.Export();
  setenv("ASCSIM_RECORDING", fs::absolute(recording.path()).c_str(), 1);
  setenv("ASCSIM_FAST", request.with_checker ? "0" : "1", 1);
  const Ending ending = request.program.Run(program);
  if (ending.was_stopped) {
    raise(ending.signal);  // It takes effect once the recording has been removed.
    throw Interruption{ending.signal};
  }
  const int status = ending.status;
  // No shell sees this program end, so nothing else would tell of a crash.
  if (status != 0) fmt::print(stderr, "ascsim: note: the program ended with status {}\n", status);

  const Prediction prediction = Predict(recording.path(), request, chip);
  // A program that failed before its first launch must not cost the user an earlier profile.
  if (status != 0 && !prediction.has_launches) throw CLI::RuntimeError(status);
  timing::PrepareFolder(request.folder);
  WriteFilesTogether(prediction.files);
  fmt::print("{}\n{}Timeline and annotated source: {}\n", prediction.text,
             request.with_checker ? "" : "Races were not checked; ascsim run does that.\n",
             (fs::path(request.folder) / timing::kPageFile).string());
  if (status != 0) throw CLI::RuntimeError(status);
}

void AddProfileCommand(CLI::App& app, const Command& program_arguments) {
  CLI::App* command = app.add_subcommand(
      "profile", "Run a program, and predict how long its kernels take on the chip, and why");
  const auto request = std::make_shared<ProfileRequest>();
  command->add_option("-o,--output", request->folder, "The folder for the reports")
      ->required()
      ->type_name("DIR");
  request->program.AddTo(*command);
  command->add_option("--clock-mhz", request->clock_mhz, "The cores' clock (default: the chip's)")
      ->check(CLI::Range(1, 100'000).description(""))
      ->type_name("N");
  command
      ->add_option("--l2", request->l2,
                   "warm (default): L2 keeps what earlier launches left; cold: it starts empty")
      ->check(CLI::IsMember({"warm", "cold"}))
      ->type_name("");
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
