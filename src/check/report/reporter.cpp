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
    const bool incidental = place.block == kHostBlock && finding.rule == Rule::kHostPointer;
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

Reporter::Reporter(Policy policy, std::string path)
    : policy_(std::move(policy)), path_(std::move(path)) {
  // A pipe or terminal cannot be rewritten, so it gets the final report alone.
  if (!path_.empty() && !IsSpecialFile(path_)) WriteFileAtomically(path_, FormatJson({}));
}

bool Reporter::Save() const {
  try {
    if (!path_.empty()) WriteFileAtomically(path_, FormatJson(findings_));
    return true;
  } catch (const std::system_error& error) {
    fmt::print(stderr, "ascsim: error: {}\n", error.what());
    return false;
  }
}

void Reporter::Add(std::vector<Finding> findings) {
  std::stable_sort(findings.begin(), findings.end(),
                   [](const Finding& a, const Finding& b) { return a.moment < b.moment; });
  const size_t known = findings_.size();
  for (Finding& finding : findings) {
    if (!policy_.Apply(finding)) continue;
    const auto [entry, fresh] = by_cause_.try_emplace(CauseOf(finding), findings_.size());
    if (fresh) {
      findings_.push_back(std::move(finding));
    } else {
      findings_[entry->second].count += finding.count;
    }
  }
  if (known == findings_.size()) return;
  std::fflush(stdout);
  for (size_t i = known; i < findings_.size(); ++i) {
    std::fputs(FormatText(findings_[i], WantsColour()).c_str(), stderr);
  }
  if (!IsSpecialFile(path_)) Save();  // In case the program crashes.
}

bool Reporter::Finish() {
  const bool saved = Save();
  const auto errors = static_cast<size_t>(
      std::count_if(findings_.begin(), findings_.end(),
                    [](const Finding& finding) { return finding.severity == Severity::kError; }));
  const size_t warnings = findings_.size() - errors;
  if (!findings_.empty()) {
    std::fflush(stdout);
    std::fputs(fmt::format("ascsim: {} error{}, {} warning{}\n", errors, errors == 1 ? "" : "s",
                           warnings, warnings == 1 ? "" : "s")
                   .c_str(),
               stderr);
  }
  return errors != 0 || !saved;
}

std::vector<Finding> Reporter::Take() {
  by_cause_.clear();
  return std::exchange(findings_, {});
}

}  // namespace ascsim
