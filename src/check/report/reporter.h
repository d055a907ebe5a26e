// Collects a process's findings: one per cause, in order of first occurrence.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "check/report/policy.h"
#include "machine/finding.h"

namespace ascsim {

class Reporter {
 public:
  void Configure(Policy policy, bool print);
  // The report file exists from now on. Throws std::system_error if it cannot. Empty for none.
  void SaveTo(const std::string& path);

  // Prints the findings that are new, and counts the others.
  void Add(std::vector<Finding> findings);
  // Hands over the findings since the last call. They stay in the report file.
  std::vector<Finding> Take();
  // Writes the final counts. True if an error has not been taken, or the report could not be
  // written.
  bool Finish();

 private:
  struct ByCause {
    // False if it was only counted.
    bool Add(const Finding& finding);

    std::vector<Finding> list;
    std::map<std::string, size_t> places;  // In the list.
  };

  bool Save() const;

  Policy policy_;
  bool print_ = true;
  std::string path_;
  ByCause all_;
  ByCause untaken_;
};

}  // namespace ascsim
