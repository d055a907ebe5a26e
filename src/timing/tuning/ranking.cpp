#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "support/files.h"
#include "timing/report/reports.h"
#include "timing/report/summary.h"
#include "timing/report/wording.h"
#include "timing/tuning/tuning.h"

namespace ascsim::timing {
namespace {

namespace fs = std::filesystem;

constexpr size_t kLongestQuote = 200;

std::string LastLineOf(const fs::path& file) {
  std::string text = exists(file) ? ReadFile(file) : "";
  text.erase(text.find_last_not_of(" \r\n") + 1);
  return text.substr(text.rfind('\n') + 1, kLongestQuote);
}

// A name has no effect if the runs that differ in it alone all take the same time.
bool HasNoEffect(const std::vector<TuningRun>& runs, size_t name) {
  std::map<Values, double> times;
  for (const TuningRun& run : runs) {
    Values others = run.values;
    others[name].second.clear();
    const double time = run.ok() ? run.task_us : -1;
    if (times.try_emplace(others, time).first->second != time) return false;
  }
  return times.size() < runs.size();
}

std::string Doubts(const std::vector<TuningRun>& runs, const TuningRun& best) {
  std::string text;
  for (size_t name = 0; name < best.values.size(); ++name) {
    if (!HasNoEffect(runs, name)) continue;
    text += fmt::format(
        "note: {} makes no difference here; if it should, check that the program uses it\n",
        Printable(best.values[name].first));
  }
  if (!best.unmeasured_note.empty()) text += "note: in the best, " + best.unmeasured_note + "\n";
  uint64_t most = 0;
  for (const TuningRun& run : runs) most = std::max(most, run.ok() ? run.stored_bytes : 0);
  if (best.stored_bytes == most) return text;
  return text + fmt::format(
                    "note: the best stores {} bytes and another {}; check that it does all the "
                    "work\n",
                    best.stored_bytes, most);
}

std::string RankedTable(const std::vector<TuningRun>& runs, const TuningRun& best) {
  std::vector<const TuningRun*> ranked;
  for (const TuningRun& run : runs) {
    if (run.ok()) ranked.push_back(&run);
  }
  std::stable_sort(ranked.begin(), ranked.end(),
                   [](const auto* a, const auto* b) { return a->task_us < b->task_us; });
  std::vector<std::vector<std::string>> rows = {{"rank"}};
  for (const auto& [name, value] : best.values) rows[0].push_back(name);
  rows[0].insert(rows[0].end(), {"time (us)", "x best", "launches", "bottleneck", "folder"});
  for (const TuningRun* run : ranked) {
    std::vector<std::string> row = {std::to_string(rows.size())};
    for (const auto& [name, value] : run->values) row.push_back(value);
    row.insert(
        row.end(),
        {fmt::format("{:.2f}", run->task_us), fmt::format("{:.2f}", run->task_us / best.task_us),
         std::to_string(run->launches), run->bottleneck, FolderOfRun(run - runs.data())});
    if (!run->warnings.empty())
      row.push_back(fmt::format("warning: {}", fmt::join(run->warnings, ", ")));
    rows.push_back(std::move(row));
  }
  return Table(rows, std::string(best.values.size() + 4, '>') + "<<<");
}

}  // namespace

std::string FolderOfRun(size_t index) { return fmt::format("run-{}", index + 1); }

std::string Describe(const Values& values) {
  std::string text;
  for (const auto& [name, value] : values)
    text += fmt::format("{}{}={}", text.empty() ? "" : " ", name, value);
  return Printable(text);
}

TuningRun JudgeRun(const fs::path& folder, Values values) {
  TuningRun run{std::move(values), LastLineOf(folder / kCauseFile)};
  if (!exists(folder / kSummaryFile)) {
    if (run.ok()) run.cause = "it left no profile";
    return run;
  }
  const Summary summary = ReadSummary(folder);
  const Totals& totals = summary.chosen ? *summary.chosen : summary.all;
  run.note = summary.note;
  run.unmeasured_note = totals.UnmeasuredNote();
  run.task_us = totals.task_us;
  run.launches = totals.launches;
  run.stored_bytes = totals.stored_bytes;
  run.bottleneck = totals.bottleneck;
  std::set<std::string> rules;
  for (const BriefFinding& finding : summary.findings) {
    if (!finding.IsError() && rules.insert(finding.rule).second)
      run.warnings.push_back(finding.rule);
  }
  if (const std::vector<std::string> faults = summary.Faults(); !faults.empty()) {
    run.cause = faults.front();
    // Nothing but the program can say why it has failed.
    const bool is_its_own = summary.all.failed == 0 && summary.findings.empty();
    const std::string last_words = is_its_own ? LastLineOf(folder / kOutputFile) : "";
    if (!last_words.empty()) run.cause += ": " + last_words;
  }
  if (run.ok() && totals.launches == 0)
    run.cause = summary.chosen ? "it made none of the chosen launches" : "it launched no kernel";
  return run;
}

std::optional<size_t> BestOf(const std::vector<TuningRun>& runs) {
  std::optional<size_t> best;
  for (size_t i = 0; i < runs.size(); ++i) {
    if (runs[i].ok() && (!best || runs[i].task_us < runs[*best].task_us)) best = i;
  }
  return best;
}

std::string TuningReport(const std::vector<TuningRun>& runs, const fs::path& folder) {
  const std::optional<size_t> best = BestOf(runs);
  std::string text;
  if (best) text = fmt::format("{}\n\n{}\n", runs[*best].note, RankedTable(runs, runs[*best]));
  std::string failures;
  for (size_t i = 0; i < runs.size(); ++i) {
    if (runs[i].ok()) continue;
    failures += fmt::format("  {} ({}): {}\n", Describe(runs[i].values), FolderOfRun(i),
                            Printable(runs[i].cause));
  }
  if (!failures.empty()) text += "Failed:\n" + failures + "\n";
  text += best ? fmt::format("{}Best: {}, {:.2f} us\n", Doubts(runs, runs[*best]),
                             Describe(runs[*best].values), runs[*best].task_us)
               : "No variant works.\n";
  if (folder.empty()) return text;
  const fs::path file =
      best ? folder / FolderOfRun(*best) / kPageFile : folder / FolderOfRun(0) / kOutputFile;
  return text +
         fmt::format("{}: {}\n", best ? "Its profile" : "The first one's output", Printable(file));
}

}  // namespace ascsim::timing
