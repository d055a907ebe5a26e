#include "check/report/reporter.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <stdexcept>
#include <system_error>
#include <utility>

#include "check/report/formats.h"
#include "machine/debugger.h"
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

std::string WithProcessId(const std::filesystem::path& path) {
  std::string name = path.filename();
  for (size_t at = 0; (at = name.find("%p", at)) != std::string::npos;)
    name.replace(at, 2, std::to_string(getpid()));
  return name == path.filename() ? path : path.parent_path() / name;
}

void WriteReport(const std::string& path, const std::vector<Finding>& findings) {
  const bool sarif = std::filesystem::path(path).extension() == ".sarif";
  WriteFileAtomically(path, sarif ? FormatSarif(findings) : FormatJson(findings));
}

}  // namespace

void RequireRoomForReport(const std::string& path) {
  std::error_code absent;
  if (IsSpecialFile(path) || !std::filesystem::is_regular_file(path, absent)) return;
  const std::string contents = ReadFile(path);
  if (contents.find_first_not_of(" \n") == std::string::npos || IsReport(contents)) return;
  throw std::runtime_error(path +
                           " is not a report of ascsim's, and would be lost; choose another name");
}

bool Reporter::ByCause::Add(const Finding& finding) {
  const auto [entry, fresh] = places.try_emplace(CauseOf(finding), list.size());
  if (fresh) {
    list.push_back(finding);
  } else {
    list[entry->second].count += finding.count;
  }
  return fresh;
}

void Reporter::Configure(Policy policy, bool print, bool sets_exit_code) {
  policy_ = std::move(policy);
  print_ = print;
  sets_exit_code_ = sets_exit_code;
}

void Reporter::JoinAncestors() {
  ancestors_ = Journal::Inherited();
  for (const Journal& ancestor : ancestors_) {
    if (Serves(ancestor)) ancestor.Attend();
  }
}

bool Reporter::Serves(const Journal& ancestor) const {
  return ancestor.scope() == Journal::Scope::kDescendants || ancestor.report() == asked_path_;
}

bool Reporter::CoverDescendants(const std::string& report) {
  const bool shared = WithProcessId(report) == report;
  const auto journal = Journal::Create(Journal::Scope::kDescendants, shared ? report : "");
  if (journal) journals_.emplace_back(*journal).Announce();
  return journal && shared;
}

void Reporter::SaveTo(const std::string& path) {
  const auto has_it = [&](const Journal& journal) { return journal.report() == path; };
  const bool own = !path.empty() && std::none_of(ancestors_.begin(), ancestors_.end(), has_it);
  const std::string file = own ? WithProcessId(path) : "";
  // A pipe or terminal cannot be rewritten, so it gets the final report alone.
  if (own && !IsSpecialFile(file)) {
    RequireRoomForReport(file);
    WriteReport(file, all_.list);
  }
  asked_path_ = path;
  path_ = file;
  sent_causes_.clear();
  if (!own || file != path || std::any_of(journals_.begin(), journals_.end(), has_it)) return;
  if (const auto journal = Journal::Create(Journal::Scope::kSameReport, path))
    journals_.emplace_back(*journal).Announce();
}

void Reporter::PrepareFork() {
  if (!journals_.empty() && journals_.back().report() == asked_path_) return;
  if (const auto journal = Journal::Create(Journal::Scope::kSameReport, asked_path_))
    journals_.push_back(*journal);
}

void Reporter::BecomeChild() {
  Reporter child;
  child.Configure(policy_, print_, sets_exit_code_);
  child.asked_path_ = asked_path_;
  if (!path_.empty() && path_ != asked_path_) child.path_ = WithProcessId(asked_path_);
  child.ancestors_ = ancestors_;
  if (!journals_.empty()) child.ancestors_.push_back(journals_.back());
  child.forked_ = !journals_.empty();
  *this = std::move(child);
}

void Reporter::Send(const Journal::Entry& entry) {
  for (const Journal& ancestor : ancestors_) {
    if (!Serves(ancestor) || ancestor.Append(entry) || std::exchange(cut_off_, true)) continue;
    if (!ancestor.report().empty()) {
      fmt::print(stderr,
                 "ascsim: warning: {} may lack this process's findings, since an ancestor that "
                 "collects them has ended; ascsim run waits for every process\n",
                 ancestor.report());
    }
  }
}

bool Reporter::Receive() {
  bool grown = false;
  for (Journal& journal : journals_) {
    for (const Journal::Entry& entry : journal.ReadNew()) {
      if (!entry.finding) {
        descendants_.erase(entry.process);
        continue;
      }
      if (!entry.is_repeat) received_causes_.try_emplace(entry.cause, *entry.finding);
      const auto known = received_causes_.find(entry.cause);
      if (known == received_causes_.end()) continue;
      known->second.count = entry.finding->count;
      grown |= all_.Add(known->second);
      descendants_[entry.process].untaken.Add(known->second);
      descendants_[entry.process].sets_exit_code = entry.sets_exit_code;
    }
  }
  return grown;
}

bool Reporter::Collect() {
  // First, since a descendant may write and end in between.
  const bool attended = std::any_of(journals_.begin(), journals_.end(),
                                    [](const Journal& journal) { return journal.IsAttended(); });
  if (Receive() && !IsSpecialFile(path_)) Save();
  return attended;
}

bool Reporter::Save() const {
  try {
    if (forked_ && !path_.empty()) RequireRoomForReport(path_);
    if (!path_.empty()) WriteReport(path_, all_.list);
    return true;
  } catch (const std::runtime_error& error) {
    fmt::print(stderr, "ascsim: error: {}\n", error.what());
    return false;
  }
}

void Reporter::Add(std::vector<Finding> findings) {
  std::stable_sort(findings.begin(), findings.end(),
                   [](const Finding& a, const Finding& b) { return a.moment < b.moment; });
  const size_t known = untaken_.list.size();
  bool grown = Receive();
  for (Finding& finding : findings) {
    if (!policy_.Apply(finding)) continue;
    TellDebugger(finding);
    grown |= all_.Add(finding);
    untaken_.Add(finding);
    if (ancestors_.empty()) continue;
    const size_t cause = std::hash<std::string>()(CauseOf(finding));
    Send({name_, std::move(finding), cause, !sent_causes_.insert(cause).second, sets_exit_code_});
  }
  for (size_t i = known; print_ && i < untaken_.list.size(); ++i) {
    std::fflush(stdout);
    std::fputs(FormatText(untaken_.list[i], WantsColour()).c_str(), stderr);
  }
  if (grown && !IsSpecialFile(path_)) Save();  // In case the program crashes.
}

std::vector<Finding> Reporter::Open() const {
  ByCause open = untaken_;
  for (const auto& [name, descendant] : descendants_) {
    for (size_t i = 0; descendant.sets_exit_code && i < descendant.untaken.list.size(); ++i)
      open.Add(descendant.untaken.list[i]);
  }
  return open.list;
}

bool Reporter::Finish() {
  Receive();
  const bool saved = Save();
  if (forked_ && !cut_off_) return !saved;  // Its parent answers for its findings.
  const std::vector<Finding> findings = Open();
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
  const auto collects = [this](const Journal& ancestor) { return Serves(ancestor); };
  // Only the outermost process annotates: the others' output may never reach the job's log.
  if (IsOnGitHubActions() &&
      (cut_off_ || std::none_of(ancestors_.begin(), ancestors_.end(), collects))) {
    for (const Finding& finding : findings) std::fputs(FormatAnnotation(finding).c_str(), stderr);
  }
  return errors != 0 || !saved;
}

std::vector<Finding> Reporter::Take() {
  if (Receive() && !IsSpecialFile(path_)) Save();
  if (!untaken_.list.empty()) Send({name_, std::nullopt});
  for (const auto& [name, descendant] : std::exchange(descendants_, {})) {
    for (const Finding& finding : descendant.untaken.list) untaken_.Add(finding);
    Send({name, std::nullopt});
  }
  return std::exchange(untaken_, {}).list;
}

}  // namespace ascsim
