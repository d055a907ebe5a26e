#pragma once

#include <vector>

#include "machine/finding.h"

namespace ascsim {

// What one core has found in a launch. A mistake in a loop is described once, and then counted.
class FindingLog {
 public:
  void Add(Finding finding, const Moment& moment);
  // A new finding to fill in, or null if there is one with this rule and these sites already.
  Finding* AddOrCount(Rule rule, Site site, Site other, const Moment& moment);
  void MoveTo(std::vector<Finding>& findings);

 private:
  struct Cause {
    Rule rule;
    Site site;
    Site other;
    size_t index;
  };

  std::vector<Finding> findings_;
  std::vector<Cause> causes_;
};

}  // namespace ascsim
