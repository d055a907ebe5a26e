// Collects the findings of a process and its descendants: one per cause, in order of first
// occurrence.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "check/report/journal.h"
#include "check/report/policy.h"
#include "machine/finding.h"

namespace ascsim {

// Throws std::runtime_error if writing a report there would replace a file that is none.
void RequireRoomForReport(const std::string& path);

class Reporter {
 public:
  void Configure(Policy policy, bool print, bool sets_exit_code);
  // From now on findings also go to the ancestors that have asked for them.
  void JoinAncestors();
  // The report file exists from now on, and covers the descendants that are given the same one.
  // `%p` in its name is the process id. Empty for none. Throws std::runtime_error.
  void SaveTo(const std::string& path);
  // Asks for the findings of all descendants. True if they leave `report` to this process, which
  // should then call SaveTo.
  bool CoverDescendants(const std::string& report);

  // A forked child starts with no findings, and sends its own to its parent.
  void PrepareFork();
  void BecomeChild();

  // Prints the findings that are new, and counts the others.
  void Add(std::vector<Finding> findings);
  // Brings the report file up to date with the descendants. True if one of them is still running.
  bool Collect();
  // Hands over the findings since the last call. They stay in the report file.
  std::vector<Finding> Take();
  // Those that nobody has taken, and that count towards the exit code.
  std::vector<Finding> Open() const;
  // Writes the final counts and annotations. True if an error is open, or the report could not be
  // written.
  bool Finish();

 private:
  struct ByCause {
    // False if it was only counted.
    bool Add(const Finding& finding);

    std::vector<Finding> list;
    std::map<std::string, size_t> places;  // In the list.
  };
  struct Descendant {
    ByCause untaken;
    bool sets_exit_code = true;
  };

  bool Serves(const Journal& ancestor) const;
  void Send(const Journal::Entry& entry);
  // True if there is a new cause.
  bool Receive();
  bool Save() const;

  Policy policy_;
  bool print_ = true;
  bool sets_exit_code_ = true;
  std::string asked_path_;
  std::string path_;  // Empty if no report is this process's to write.
  ByCause all_;
  ByCause untaken_;

  std::string name_ = NewProcessName();
  std::vector<Journal> ancestors_;
  std::set<size_t> sent_causes_;
  bool forked_ = false;
  bool cut_off_ = false;  // An ancestor ended before a finding reached it.

  std::vector<Journal> journals_;  // Its own. The last is the current one.
  std::map<size_t, Finding> received_causes_;
  std::map<std::string, Descendant> descendants_;
};

}  // namespace ascsim
