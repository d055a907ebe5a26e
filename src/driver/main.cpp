#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "driver/commands/commands.h"
#include "driver/compiler.h"
#include "driver/msprof.h"
#include "driver/npu_smi.h"
#include "driver/rewrite/source.h"

using namespace ascsim;

namespace {

constexpr int kUsageStatus = 2;

int Dispatch(const std::string& program_name, Command arguments) {
  // The toolkit folder links the vendor's compiler names to this program.
  const bool as_compiler = program_name == "bisheng" || program_name == "ccec";
  if (as_compiler || (!arguments.empty() && arguments.front() == "cc")) {
    CompileCommand({arguments.begin() + (as_compiler ? 0 : 1), arguments.end()});
    return 0;
  }
  if (program_name == "npu-smi") {
    fmt::print("{}", NpuSmi(arguments));
    return 0;
  }
  if (program_name == "op_build") {
    throw UsageError(
        "an operator project's build.sh needs the vendor's generators; in its place, run: "
        "ascsim op build DIR -o OUT && ascsim op install OUT");
  }
  if (program_name == "msprof") arguments = TranslateMsprof(arguments);
  const auto dashes = std::find(arguments.begin(), arguments.end(), "--");
  const Command program_arguments(dashes == arguments.end() ? dashes : dashes + 1, arguments.end());
  arguments.erase(dashes, arguments.end());

  CLI::App app(
      "Runs Ascend C kernels on an ordinary CPU, and reports what would go wrong on the chip.",
      "ascsim");
  app.set_version_flag("--version", "ascsim " ASCSIM_VERSION);
  app.require_subcommand(0, 1);
  app.footer(
      "Start with: ascsim run my_kernel.asc, or ascsim new my_op\nEach command has its own "
      "--help.");
  for (const auto& [rank, add] : Subcommand::All()) add(app, program_arguments);
  app.add_subcommand("cc", "Compile and link, like a C++ compiler");
  try {
    std::reverse(arguments.begin(), arguments.end());
    app.parse(arguments);
  } catch (const CLI::RuntimeError& error) {
    return error.get_exit_code();
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kUsageStatus;
  }
  if (!app.get_subcommands().empty()) return 0;
  fmt::print(stderr, "{}", app.help());
  return kUsageStatus;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return Dispatch(std::filesystem::path(argv[0]).filename(), {argv + 1, argv + argc});
  } catch (const CompilerFailure& failure) {
    return failure.status;
  } catch (const Interruption& interruption) {
    return 128 + interruption.signal;
  } catch (const SourceError& error) {
    std::fprintf(stderr, "%s\n", error.what());
  } catch (const UsageError& error) {
    std::fprintf(stderr, "ascsim: error: %s\n", error.what());
    return kUsageStatus;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "ascsim: error: %s\n", error.what());
  }
  return 1;
}
