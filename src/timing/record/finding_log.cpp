#include "timing/record/finding_log.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <fstream>

#include "machine/finding.h"
#include "support/text.h"

namespace ascsim::timing {
namespace {

constexpr LaunchId kNoLaunch{-1, 0};

std::string FileIn(const std::string& folder) { return folder + "/findings"; }

}  // namespace

// An entry is three numbers, and five texts that each end in a zero byte.
bool LogFinding(const std::string& folder, const Finding& finding, std::optional<LaunchId> launch) {
  const SourceLine place = finding.places.empty()
                               ? SourceLine{}
                               : SourceLine{finding.places[0].file, finding.places[0].line};
  const auto [process, index] = launch.value_or(kNoLaunch);
  std::string entry = fmt::format("{} {} {} ", process, index, place.line);
  const std::string message = ToUtf8(finding.message);
  for (const char* text :
       {NameOf(finding.rule), finding.severity == Severity::kError ? "error" : "warning",
        finding.kernel.c_str(), message.c_str(), place.file.c_str()}) {
    entry.append(text).push_back('\0');
  }
  // One write, so that the entries of two processes cannot mix.
  const int file = open(FileIn(folder).c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  if (file < 0) return false;
  const bool written =
      write(file, entry.data(), entry.size()) == static_cast<ssize_t>(entry.size());
  return close(file) == 0 && written;
}

void ReadFindings(const std::string& folder,
                  const std::function<void(BriefFinding, std::optional<LaunchId>)>& take) {
  std::ifstream file(FileIn(folder), std::ios::binary);
  BriefFinding finding;
  for (LaunchId launch; file >> launch.first >> launch.second >> finding.place.line >> std::ws;) {
    for (std::string* text :
         {&finding.rule, &finding.severity, &finding.kernel, &finding.message, &finding.place.file})
      std::getline(file, *text, '\0');
    take(finding, launch == kNoLaunch ? std::nullopt : std::optional(launch));
  }
}

}  // namespace ascsim::timing
