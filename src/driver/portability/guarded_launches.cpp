#include "driver/portability/guarded_launches.h"

#include <algorithm>
#include <fstream>
#include <set>

#include "driver/flag_text.h"
#include "driver/portability/line_map.h"
#include "driver/rewrite/launches.h"
#include "support/files.h"

namespace ascsim {
namespace {

std::vector<std::string> LinesOf(const std::string& file) {
  std::vector<std::string> lines;
  if (IsSpecialFile(file)) return lines;
  std::ifstream text(file);
  for (std::string line; std::getline(text, line);) lines.push_back(line);
  return lines;
}

bool NamesAny(const std::string& line, const Command& macros) {
  return std::any_of(macros.begin(), macros.end(), [&](const std::string& macro) {
    return line.find(macro) != std::string::npos;
  });
}

std::set<FileLine> LaunchesIn(std::string_view preprocessed) {
  const Source source(preprocessed);
  const LineMap lines(preprocessed);
  std::set<FileLine> launches;
  for (size_t at = 0; at < source.size(); ++at) {
    if (StartsLaunch(source, at)) launches.insert(lines.Find(source[at].text.data()));
  }
  return launches;
}

// The line of the nearest condition around the launch that names one of the macros, or 0.
int GuardOf(const FileLine& launch, const Command& macros) {
  const std::vector<std::string> lines = LinesOf(launch.file);
  int closed = 0;
  for (int number = std::min(launch.line, static_cast<int>(lines.size())); number > 0; --number) {
    const std::string& line = lines[number - 1];
    const size_t hash = line.find_first_not_of(" \t");
    if (hash == std::string::npos || line[hash] != '#') continue;
    const std::string directive =
        line.substr(std::min(line.find_first_not_of("# \t"), line.size()));
    if (StartsWith(directive, "endif")) ++closed;
    const bool opens = StartsWith(directive, "if");
    if (closed == 0 && (opens || StartsWith(directive, "elif")) && NamesAny(line, macros))
      return number;
    if (opens && closed > 0) --closed;
  }
  return 0;
}

}  // namespace

std::vector<Refusal> GuardedLaunches(std::string_view preprocessed, Command preprocessor,
                                     const Command& device_macros) {
  if (preprocessed.find("<<<") == std::string_view::npos) return {};
  const std::vector<std::string> files = LineMap(preprocessed).UsersFiles();
  const bool may_be_guarded = std::any_of(files.begin(), files.end(), [&](const std::string& file) {
    const std::vector<std::string> lines = LinesOf(file);
    return std::any_of(lines.begin(), lines.end(),
                       [&](const std::string& line) { return NamesAny(line, device_macros); });
  });
  if (!may_be_guarded) return {};
  // Only the driver's own definitions go, which come first. A user's -D holds for the host too.
  for (const std::string& macro : device_macros) {
    const auto own = std::find_if(preprocessor.begin(), preprocessor.end(), [&](const auto& flag) {
      return flag.substr(0, flag.find('=')) == "-D" + macro;
    });
    if (own != preprocessor.end()) preprocessor.erase(own);
  }
  preprocessor.emplace_back("-w");
  const std::optional<std::string> for_host = OutputOf(preprocessor);
  if (!for_host) return {};
  const std::set<FileLine> kept = LaunchesIn(*for_host);
  std::vector<Refusal> refusals;
  for (const FileLine& launch : LaunchesIn(preprocessed)) {
    if (kept.count(launch) != 0) continue;
    refusals.push_back(
        {launch.file, launch.line,
         "this launch depends on a macro that only device code has, so a real host never makes it",
         "move the #if into the kernel; on the host, choose by aclrtGetSocName() or by a -D of "
         "your own",
         "", true, GuardOf(launch, device_macros)});
  }
  return refusals;
}

}  // namespace ascsim
