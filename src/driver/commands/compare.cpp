#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <cmath>
#include <memory>

#include "driver/commands/commands.h"
#include "driver/compile_options.h"
#include "timing/report/comparison.h"
#include "timing/tuning/tuning.h"

namespace ascsim {
namespace {

struct CompareRequest {
  Command profiles;
  std::optional<double> max_slowdown;
};

// Exit code 1 is kept for a slowdown, so that a CI job can tell it from a bad profile.
timing::Summary Read(const std::string& path) {
  if (const std::optional<std::string> cause = timing::WhyVariantHasNoProfile(path))
    throw UsageError(fmt::format("{} has no profile, since that variant failed: {}", path, *cause));
  try {
    return timing::ReadSummary(path);
  } catch (const std::runtime_error& error) {
    throw UsageError(error.what());
  }
}

void RunCompare(const CompareRequest& request) {
  const std::optional<double> limit = request.max_slowdown;
  if (limit && (!std::isfinite(*limit) || *limit < 0))
    throw UsageError("--max-slowdown takes a percentage from 0");
  if (request.profiles.size() < 2) throw UsageError("compare needs at least two profiles");
  std::vector<timing::NamedSummary> profiles;
  for (const std::string& path : request.profiles) profiles.push_back({path, Read(path)});
  const timing::Comparison comparison = timing::Compare(profiles, limit);
  fmt::print("{}", comparison.table);
  std::fflush(stdout);
  for (const std::string& failure : comparison.failures)
    fmt::print(stderr, "ascsim: error: {}\n", failure);
  if (!comparison.failures.empty()) throw CLI::RuntimeError(1);
}

void AddCompareCommand(CLI::App& app, const Command& /*trailing*/) {
  CLI::App* command = app.add_subcommand("compare", "Set profiles side by side");
  const auto request = std::make_shared<CompareRequest>();
  command
      ->add_option("PROFILES", request->profiles,
                   "The baseline, and those to judge: each a profile's folder or its summary.json")
      ->required()
      ->type_name("");
  command
      ->add_option_function<double>(
          "--max-slowdown", [=](double percent) { request->max_slowdown = percent; },
          "Exit 1 if a launch, a kernel or the total is slower by more than this")
      ->type_name("PERCENT");
  command->footer("Example:\n  ascsim compare before after --max-slowdown 5");
  command->callback([=] { RunCompare(*request); });
}

const Subcommand kCompare(21, AddCompareCommand);

}  // namespace
}  // namespace ascsim
