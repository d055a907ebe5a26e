// The findings of a recorded run. All its processes append them to one file of the recording.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "timing/record/recording.h"

namespace ascsim {
struct Finding;
}

namespace ascsim::timing {

struct BriefFinding {
  std::string rule;
  std::string severity;
  std::string kernel;
  std::string message;
  SourceLine place;

  bool IsError() const { return severity == "error"; }
};

// False if it could not be written.
bool LogFinding(const std::string& folder, const Finding& finding, std::optional<LaunchId> launch);
void ReadFindings(const std::string& folder,
                  const std::function<void(BriefFinding, std::optional<LaunchId>)>& take);

}  // namespace ascsim::timing
