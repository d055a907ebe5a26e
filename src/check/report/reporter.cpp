#include "check/report/reporter.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <set>
#include <system_error>
#include <utility>

#include "check/report/formats.h"
#include "support/files.h"

namespace ascsim {
namespace {

// Two accesses that race do so in either order, so the places form a set.
std::string CauseOf(const Finding& finding) {
  std::set<std::string> lines;
  for (const Place& place : finding.places) {
    // One kernel launched from several lines still has one bug.
    const bool incidental = place.task == kHost && finding.rule == Rule::kHostPointer;
    if (!incidental) lines.insert(fmt::format("{}:{}", place.file, place.line));
  }
  return fmt::format("{} {} {} {}", NameOf(finding.rule), NameOf(finding.severity), finding.kernel,
                     fmt::join(lines, " "));
}

bool WantsColour() {
  const char* term = std::getenv("TERM");
  const char* no_colour = std::getenv("NO_COLOR");
  return isatty(STDERR_FILENO) != 0 && (no_colour == nullptr || *no_colour == '\0') &&
         (term == nullptr || std::string_view(term) != "dumb");
}

}  // namespace

bool Reporter::ByCause::Add(const Finding& finding) {
  const auto [entry, fresh] = places.try_emplace(CauseOf(finding), list.size());
  if (fresh) {
    list.push_back(finding);
  } else {
    list[entry->second].count += finding.count;
  }
  return fresh;
}

void Reporter::Configure(Policy policy, bool print) {
  policy_ = std::move(policy);
  print_ = print;
}

void Reporter::SaveTo(const std::string& path) {
  // A pipe or terminal cannot be rewritten, so it gets the final report alone.
  if (!path.empty() && !IsSpecialFile(path)) WriteFileAtomically(path, FormatJson(all_.list));
  path_ = path;
}

bool Reporter::Save() const {
  try {
    if (!path_.empty()) WriteFileAtomically(path_, FormatJson(all_.list));
    return true;
  } catch (const std::system_error& error) {
    fmt::print(stderr, "ascsim: error: {}\n", error.what());
    return false;
  }
}

void Reporter::Add(std::vector<Finding> findings) {
  std::stable_sort(findings.begin(), findings.end(),
                   [](const Finding& a, const Finding& b) { return a.moment < b.moment; });
  const size_t known = untaken_.list.size();
  bool grown = false;
  for (Finding& finding : findings) {
    if (!policy_.Apply(finding)) continue;
    grown |= all_.Add(finding);
    untaken_.Add(finding);
  }
  for (size_t i = known; print_ && i < untaken_.list.size(); ++i) {
    std::fflush(stdout);
    std::fputs(FormatText(untaken_.list[i], WantsColour()).c_str(), stderr);
  }
  if (grown && !IsSpecialFile(path_)) Save();  // In case the program crashes.
}

bool Reporter::Finish() {
  const bool saved = Save();
  const std::vector<Finding>& findings = untaken_.list;
  const auto errors = static_cast<size_t>(
      std::count_if(findings.begin(), findings.end(),
                    [](const Finding& finding) { return finding.severity == Severity::kError; }));
  const size_t warnings = findings.size() - errors;
  if (!findings.empty() && print_) {
    std::fflush(stdout);
    std::fputs(fmt::format("ascsim: {} error{}, {} warning{}\n", errors, errors == 1 ? "" : "s",
                           warnings, warnings == 1 ? "" : "s")
                   .c_str(),
               stderr);
  }
  return errors != 0 || !saved;
}

std::vector<Finding> Reporter::Take() { return std::exchange(untaken_, {}).list; }

}  // namespace ascsim
