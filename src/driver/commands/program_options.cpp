#include "driver/commands/program_options.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cstdlib>
#include <fstream>

#include "check/report/reporter.h"
#include "driver/cache.h"
#include "support/fatal.h"

namespace ascsim {
namespace {

namespace fs = std::filesystem;

// Empty for a plain decimal number, and otherwise what is wrong with the text.
std::string CheckSeconds(const std::string& text) {
  const bool sound = text.find_first_not_of("0123456789.") == std::string::npos &&
                     text.find_first_not_of('.') != std::string::npos &&
                     text.find('.') == text.rfind('.');
  return sound ? "" : "expected a number of seconds, such as 30 or 0.5, or 0 for no limit";
}

// Absolute, since the program may change its directory. Empty for none.
std::string ReportPath(const std::string& option) {
  const char* inherited = std::getenv("ASCSIM_REPORT");
  const std::string path = option.empty() && inherited != nullptr ? inherited : option;
  return path.empty() ? "" : fs::absolute(path).string();
}

// For a script that the system would not start by itself. Empty for any other file.
Command InterpreterOf(const fs::path& file) {
  std::string line;
  if (std::ifstream text(file); text.get() == '#' && text.get() == '!') std::getline(text, line);
  line = CLI::detail::trim_copy(line);
  if (!line.empty() && !FindProgram(file).empty()) return {};
  if (const size_t space = line.find_first_of(" \t"); space != std::string::npos)
    return {line.substr(0, space), CLI::detail::trim_copy(line.substr(space))};
  if (!line.empty()) return {line};
  if (file.extension() == ".py") return {"python3"};
  return file.extension() == ".sh" ? Command{"bash"} : Command{};
}

void SayWhyItFails(const std::vector<Finding>& findings) {
  for (const Finding& finding : findings) {
    if (finding.severity != Severity::kError) continue;
    const Place& place = finding.places.front();
    fmt::print(stderr,
               "ascsim: note: the program exits 0, but one of its processes had an error: {} at "
               "{}:{}\n",
               NameOf(finding.rule), place.file, place.line);
    return;
  }
}

void CoverDescendants(Reporter& reporter, const std::string& path) {
  reporter.Configure({}, false, true);
  reporter.JoinAncestors();
  try {
    if (reporter.CoverDescendants(path)) reporter.SaveTo(path);
  } catch (const std::runtime_error& error) {
    throw UsageError(error.what());
  }
}

}  // namespace

void ProgramOptions::AddTo(CLI::App& command) {
  const auto repeatable = [&](const char* name, Command& values, const char* type,
                              const char* help) {
    command.add_option(name, values, help)->type_name(type)->allow_extra_args(false);
  };
  command
      .add_option("SOURCES", sources,
                  "The .asc and .cpp files of one program, or a built program or a script")
      ->required()
      ->type_name("");
  repeatable("-D", definitions, "NAME[=VALUE]", "Define a macro");
  repeatable("-I", include_directories, "DIR", "Look for headers here");
  command.add_option("--soc", soc, "The chip (default Ascend910B1; see ascsim chips)")
      ->type_name("CHIP");
  command.add_option("--npu-arch", arch, "The chip by architecture, such as dav-2201")
      ->type_name("ARCH");
  command
      .add_option("--cce-auto-sync", auto_sync,
                  "off: assume that the device compiler adds no synchronisation")
      ->check(CLI::IsMember({"on", "off"}).description(""))
      ->type_name("on|off");
  command.add_flag("--cce-no-dcache-flush", no_dcache_flush,
                   "Assume that it does not flush the data cache after a kernel");
  command
      .add_option("--report", report,
                  "Also write the findings here, as JSON, or as SARIF if it ends in .sarif")
      ->type_name("FILE");
  repeatable("--check", checks, "RULE=LEVEL[@FILE]", "Make a rule, or all, off, warning or error");
  command.add_option("--threads", threads, "Host threads (default: all)")
      ->check(CLI::Range(1, 65535).description(""))
      ->type_name("N");
  command.add_option("--timeout", timeout, "The limit for one launch (default 600; 0 for none)")
      ->check(CheckSeconds)
      ->type_name("SECONDS");
}

std::filesystem::path ProgramOptions::Build() const {
  for (const std::string& source : sources) {
    if (IsCompilerInput(source)) continue;
    throw UsageError(source + " is no source file; put a program's arguments after --");
  }
  Command arguments = sources;
  if (!optimise) arguments.emplace_back("-O0");
  for (const std::string& definition : definitions) Append(arguments, {"-D", definition});
  for (const std::string& directory : include_directories) Append(arguments, {"-I", directory});
  if (!soc.empty()) Append(arguments, {"--soc", soc});
  if (!arch.empty()) Append(arguments, {"--npu-arch", arch});
  if (!auto_sync.empty()) arguments.push_back("--cce-auto-sync=" + auto_sync);
  if (no_dcache_flush) arguments.emplace_back("--cce-no-dcache-flush");
  if (!check_pointers) arguments.emplace_back("--no-pointer-checks");
  Compiler compiler(CompileOptions::Parse(arguments));
  return BuildCached(compiler);
}

Command ProgramOptions::FindOrBuild() const {
  try {
    RequireRoomForReport(ReportPath(report));
  } catch (const std::runtime_error& error) {
    throw UsageError(error.what());
  }
  const std::string& name = sources.front();
  if (IsCompilerInput(name) || sources.size() > 1) return {Build()};
  if (!definitions.empty() || !include_directories.empty() || !arch.empty() || !auto_sync.empty() ||
      no_dcache_flush) {
    throw UsageError(name + " is already built, so options for the compiler would have no effect");
  }
  const bool is_here = fs::is_regular_file(name);
  const fs::path file = is_here ? fs::absolute(name) : fs::path(name);
  Command command = is_here ? InterpreterOf(file) : Command{};
  command.push_back(command.empty() ? FindProgram(file) : file);
  if (command.back().empty() || fs::is_directory(command.back()))
    throw UsageError(name + " is neither a source file nor a program that can be run");
  return command;
}

Ending ProgramOptions::Run(const Command& program) const {
  Reporter reporter;
  CoverDescendants(reporter, ReportPath(report));
  Ending ending = Supervise(program, [&] { return reporter.Collect(); });
  if (reporter.Finish() && ending.status == 0) {
    SayWhyItFails(reporter.Open());
    ending.status = kFindingsExitCode;
  }
  return ending;
}

void ProgramOptions::ShareReport(const std::function<void()>& work) const {
  const std::string path = ReportPath(report);
  if (path.empty()) return work();
  Reporter reporter;
  CoverDescendants(reporter, path);
  work();
  reporter.Finish();
}

void ProgramOptions::Export() const {
  if (!soc.empty()) setenv("ASCSIM_SOC", ChipNamed(soc).name, 1);
  if (const std::string path = ReportPath(report); !path.empty())
    setenv("ASCSIM_REPORT", path.c_str(), 1);
  if (!timeout.empty()) setenv("ASCSIM_TIMEOUT", timeout.c_str(), 1);
  if (threads != 0) setenv("ASCSIM_THREADS", std::to_string(threads).c_str(), 1);
  if (checks.empty()) return;
  const char* inherited = std::getenv("ASCSIM_CHECKS");
  const std::string earlier = inherited != nullptr ? std::string(inherited) + "," : "";
  setenv("ASCSIM_CHECKS", fmt::format("{}{}", earlier, fmt::join(checks, ",")).c_str(), 1);
}

}  // namespace ascsim
