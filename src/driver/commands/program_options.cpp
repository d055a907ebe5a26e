#include "driver/commands/program_options.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cstdlib>

#include "driver/cache.h"

namespace ascsim {
namespace {

// Empty for a plain decimal number, and otherwise what is wrong with the text.
std::string CheckSeconds(const std::string& text) {
  const bool sound = text.find_first_not_of("0123456789.") == std::string::npos &&
                     text.find_first_not_of('.') != std::string::npos &&
                     text.find('.') == text.rfind('.');
  return sound ? "" : "expected a number of seconds, such as 30 or 0.5, or 0 for no limit";
}

}  // namespace

void ProgramOptions::AddTo(CLI::App& command) {
  const auto repeatable = [&](const char* name, Command& values, const char* type,
                              const char* help) {
    command.add_option(name, values, help)->type_name(type)->allow_extra_args(false);
  };
  command.add_option("SOURCES", sources, "The .asc and .cpp files of one program")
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
  command.add_option("--report", report, "Also write the findings here, as JSON")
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

void ProgramOptions::Export() const {
  if (!soc.empty()) setenv("ASCSIM_SOC", ChipNamed(soc).name, 1);
  if (!report.empty()) setenv("ASCSIM_REPORT", report.c_str(), 1);
  if (!timeout.empty()) setenv("ASCSIM_TIMEOUT", timeout.c_str(), 1);
  if (threads != 0) setenv("ASCSIM_THREADS", std::to_string(threads).c_str(), 1);
  if (checks.empty()) return;
  const char* inherited = std::getenv("ASCSIM_CHECKS");
  const std::string earlier = inherited != nullptr ? std::string(inherited) + "," : "";
  setenv("ASCSIM_CHECKS", fmt::format("{}{}", earlier, fmt::join(checks, ",")).c_str(), 1);
}

}  // namespace ascsim
