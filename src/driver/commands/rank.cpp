// What `ascsim.tune` runs in Python, which profiles the variants itself.
#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <memory>

#include "driver/commands/commands.h"
#include "support/files.h"
#include "timing/tuning/tuning.h"

namespace ascsim {
namespace {

namespace fs = std::filesystem;

struct RankRequest {
  std::string folder;
  size_t runs = 0;
  std::string draft;
  bool is_temporary = false;
};

// Names and values take turns in the file, and each ends in a zero byte.
timing::Values ReadValues(const fs::path& file) {
  timing::Values values;
  std::istringstream texts(ReadFile(file));
  for (std::string name, value; getline(texts, name, '\0') && getline(texts, value, '\0');)
    values.emplace_back(name, value);
  return values;
}

void Rank(const RankRequest& request) {
  timing::PrepareTuningFolder(request.folder, request.runs);
  if (request.draft.empty()) return;
  std::vector<timing::TuningRun> runs;
  for (size_t i = 0; i < request.runs; ++i) {
    const fs::path folder = fs::path(request.draft) / timing::FolderOfRun(i);
    runs.push_back(timing::JudgeRun(folder, ReadValues(folder / "values")));
  }
  const TemporaryDirectory holds_signals;
  timing::PublishTuning(runs, request.draft, request.folder);
  fmt::print("{}", timing::TuningReport(runs, request.is_temporary ? "" : request.folder));
}

void AddRankCommand(CLI::App& app, const Command& /*trailing*/) {
  CLI::App* command = app.add_subcommand("rank", "Make a tuning of the profiles of variants");
  command->group("");  // It is not for people, so the help leaves it out.
  const auto request = std::make_shared<RankRequest>();
  command->add_option("--output", request->folder, "The tuning's folder")->required();
  command->add_option("--runs", request->runs, "How many variants there are")->required();
  command->add_option("--draft", request->draft, "Their folders; without it, only check --output");
  command->add_flag("--temporary", request->is_temporary, "Name no file in the table");
  command->callback([=] { Rank(*request); });
}

const Subcommand kRank(96, AddRankCommand);

}  // namespace
}  // namespace ascsim
