#include "timing/profile.h"

#include <fmt/core.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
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

fs::path FindOrBuild(const ProgramOptions& options) {
  const std::string& name = options.sources.front();
  if (IsCompilerInput(name) || options.sources.size() > 1) return options.Build();
  if (!options.definitions.empty() || !options.include_directories.empty() ||
      !options.arch.empty() || !options.auto_sync.empty() || options.no_dcache_flush) {
    throw UsageError(name + " is already built, so options for the compiler would have no effect");
  }
  fs::path program = FindProgram(fs::is_regular_file(name) ? fs::absolute(name).string() : name);
  if (program.empty() || is_directory(program))
    throw UsageError(name + " is neither a source file nor a program that can be run");
  return program;
}

void RunProfile(const ProfileRequest& request, const Command& program_arguments) {
  const std::string& soc = request.program.soc;
  const Chip* chip = soc.empty() ? &AllChips().front() : &ChipNamed(soc);
  if (request.folder.empty()) throw UsageError("-o needs the name of a folder");
  Command program = {FindOrBuild(request.program)};
  Append(program, program_arguments);
  timing::PrepareFolder(request.folder);

  const TemporaryDirectory recording;
  request.program.Export();
  setenv("ASCSIM_RECORDING", fs::absolute(recording.path()).c_str(), 1);
  setenv("ASCSIM_FAST", request.with_checker ? "0" : "1", 1);
  const int status = RunUsersProgram(program);
  // No shell sees this program end, so nothing else would tell of a crash.
  if (status != 0) fmt::print(stderr, "ascsim: note: the program ended with status {}\n", status);

  const fs::path assets = ToolkitRoot() / "share" / "profile";
  const timing::Profile profile = timing::Predict(
      recording.path(), {assets / "parameters.json", chip, static_cast<double>(request.clock_mhz),
                         request.l2 == "cold"});
  // A program that failed before its first launch must not cost the user an earlier profile.
  if (status != 0 && profile.launches.empty()) throw CLI::RuntimeError(status);
  timing::WriteFolder(profile, request.folder, assets);
  fmt::print("{}\n{}Timeline and annotated source: {}\n", timing::TerminalReport(profile),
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
  command->get_option("SOURCES")->description("The files of one program, or a built program");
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
