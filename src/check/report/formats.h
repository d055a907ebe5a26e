// The forms of a report: text for people, JSON and SARIF for programs, annotations for CI.
#pragma once

#include <string>
#include <vector>

#include "machine/finding.h"

namespace ascsim {

inline const char* NameOf(Severity severity) {
  return severity == Severity::kError ? "error" : "warning";
}

// Such as "block 3, pipe V".
std::string ActorOf(const Place& place);
std::string FormatText(const Finding& finding, bool colour);
std::string FormatJson(const std::vector<Finding>& findings);
std::string FormatSarif(const std::vector<Finding>& findings);
// Whether the text came from one of those two.
bool IsReport(const std::string& text);
bool IsOnGitHubActions();
std::string FormatAnnotation(const Finding& finding);

}  // namespace ascsim
