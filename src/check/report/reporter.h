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
  // With a path, the report file exists from now on. Throws std::system_error if it cannot.
  Reporter(Policy policy, std::string path);

  // Prints the findings that are new, and counts the others.
  void Add(std::vector<Finding> findings);
  // Writes the final counts. True if there was an error, or the report could not be written.
  bool Finish();
  // For tests: hands over the findings so far and forgets them.
  std::vector<Finding> Take();

 private:
  bool Save() const;

  Policy policy_;
  std::string path_;
  std::vector<Finding> findings_;
  std::map<std::string, size_t> by_cause_;
};

}  // namespace ascsim
