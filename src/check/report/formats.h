// The two forms of a report: text for people, JSON for programs.
#pragma once

#include <string>
#include <vector>

#include "machine/finding.h"

namespace ascsim {

inline const char* NameOf(Severity severity) {
  return severity == Severity::kError ? "error" : "warning";
}

std::string FormatText(const Finding& finding, bool colour);
std::string FormatJson(const std::vector<Finding>& findings);

}  // namespace ascsim
