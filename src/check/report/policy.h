// Which rules are errors, warnings or off, as ASCSIM_CHECKS says.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "machine/finding.h"

namespace ascsim {

class Policy {
 public:
  Policy() = default;
  // A comma-separated list of RULE=LEVEL or RULE=LEVEL@FILE. Throws std::invalid_argument.
  explicit Policy(std::string_view text);

  // Sets the finding's severity. False if it is switched off.
  bool Apply(Finding& finding) const;

 private:
  enum class Level : uint8_t { kOff, kWarning, kError };
  struct Setting {
    std::optional<Rule> rule;  // None stands for all.
    Level level;
    std::string file;
  };
  static Setting Parse(std::string_view item);

  std::vector<Setting> settings_;
};

}  // namespace ascsim
