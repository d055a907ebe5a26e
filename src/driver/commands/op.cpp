#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <memory>
#include <thread>

#include "driver/commands/commands.h"
#include "driver/op/package.h"

namespace ascsim {
namespace {

void AddBuild(CLI::App& parent, const Command& kernel_flags) {
  struct Options {
    std::string project;
    std::string output;
    std::string soc;
    Command defines;
    Command includes;
    std::vector<std::string> types;
    unsigned jobs = std::max(1U, std::thread::hardware_concurrency());
  };
  const auto options = std::make_shared<Options>();
  CLI::App* command = parent.add_subcommand(
      "build", "Build op_host and op_kernel into aclnn_<name>.h and libcust_opapi.so");
  command->add_option("DIR", options->project, "The folder that holds op_host and op_kernel")
      ->required();
  command->add_option("-o,--output", options->output, "The folder for include and lib")
      ->type_name("OUT")
      ->required();
  command->add_option("--soc", options->soc, "The chip (default: one that AddConfig names)")
      ->type_name("CHIP");
  command
      ->add_option("--dtype", options->types,
                   "Build only the kernels whose first input has this type")
      ->type_name("TYPE")
      ->allow_extra_args(false)
      ->delimiter(',');
  command->add_option("-D", options->defines, "Define a macro")
      ->type_name("NAME[=VALUE]")
      ->allow_extra_args(false);
  command->add_option("-I", options->includes, "Look for headers here")
      ->type_name("DIR")
      ->allow_extra_args(false);
  command->add_option("-j,--jobs", options->jobs, "Compilers to run at once")
      ->check(CLI::Range(1U, 1024U));
  command->footer(
      "Arguments after -- go to the kernel's compiler, as with `ascsim cc`.\n\n"
      "Example:\n  ascsim op build AddCustom -o out && ascsim op install out");
  command->callback([=] {
    op::BuildRequest request{options->project, options->output, options->soc, options->jobs, {},
                             kernel_flags,     options->types};
    for (const std::string& each : options->defines)
      Append(request.preprocessor_flags, {"-D", each});
    for (const std::string& each : options->includes)
      Append(request.preprocessor_flags, {"-I", each});
    for (const op::PackagedOperator& each : op::Build(request).operators) {
      fmt::print("built {} for {}: {}\n", each.name, each.soc,
                 (request.output / "include" / each.header).string());
    }
  });
}

void AddInstall(CLI::App& parent) {
  const auto built = std::make_shared<std::string>();
  const auto vendor = std::make_shared<std::string>();
  CLI::App* command =
      parent.add_subcommand("install", "Put built operators where aclnn callers look for them");
  command->add_option("OUT", *built, "The folder that `op build` wrote")->required();
  command
      ->add_option(
          "--vendor", *vendor,
          "The folder under opp/vendors (default: the project's vendor_name, or customize)")
      ->type_name("NAME");
  command->footer("Other installed operators stay. Callers need `eval \"$(ascsim env)\"`.");
  command->callback(
      [=] { fmt::print("installed in {}\n", op::Install(*built, *vendor).string()); });
}

void AddOpCommand(CLI::App& app, const Command& trailing) {
  CLI::App* command =
      app.add_subcommand("op", "Build and install operator projects made by msopgen");
  command->require_subcommand(1);
  AddBuild(*command, trailing);
  AddInstall(*command);
}

const Subcommand kOp(45, AddOpCommand);

}  // namespace
}  // namespace ascsim
