#include "driver/clangd.h"

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <memory>

#include "driver/commands/commands.h"

namespace ascsim {
namespace {

namespace fs = std::filesystem;

struct ClangdOptions {
  std::string folder = ".";
  std::string soc;
  Command definitions;
  Command include_directories;
};

void ClangdCommand(const ClangdOptions& options) {
  Command flags;
  if (!options.soc.empty()) flags = {"--soc", options.soc};
  for (const std::string& definition : options.definitions) Append(flags, {"-D", definition});
  // clangd takes a relative path from the folder of each source.
  for (const std::string& directory : options.include_directories)
    Append(flags, {"-I", fs::absolute(directory)});
  const fs::path file = fs::path(options.folder) / ".clangd";
  WriteClangdSettings(file, CompileOptions::Parse(flags));
  fmt::print("Wrote {}. It names this machine's paths, so keep it out of version control.\n",
             file.lexically_normal().string());
}

void AddClangdCommand(CLI::App& app, const Command& /*trailing*/) {
  CLI::App* command =
      app.add_subcommand("clangd", "Write a project's .clangd, so that editors read Ascend C");
  const auto options = std::make_shared<ClangdOptions>();
  command->add_option("DIR", options->folder, "The project's folder (default: this one)")
      ->type_name("");
  command->add_option("--soc", options->soc, "The chip (default Ascend910B1)")->type_name("CHIP");
  command->add_option("-D", options->definitions, "Define a macro")
      ->type_name("NAME[=VALUE]")
      ->allow_extra_args(false);
  command->add_option("-I", options->include_directories, "Look for headers here")
      ->type_name("DIR")
      ->allow_extra_args(false);
  command->footer("The file's other settings stay.\n\nExample:\n  ascsim clangd -I include");
  command->callback([options] { ClangdCommand(*options); });
}

const Subcommand kClangd(45, AddClangdCommand);

}  // namespace
}  // namespace ascsim
