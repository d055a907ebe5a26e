// One file with its script, style and data inside. share/profile holds the parts.
#include <fmt/format.h>

#include <set>

#include "support/files.h"
#include "timing/report/label_table.h"

namespace ascsim::timing {
namespace {

constexpr uintmax_t kSourceBytes = uintmax_t{2} << 20;

// {"labels": [[kind, name, code, detail, busy share, file, line]], "cores": [[slices of a pipe]]},
// with each slice as three numbers: begin and end in picoseconds, and label.
std::string TimelineJson(const LaunchProfile& profile) {
  if (!profile.timeline) return "null";
  LabelTable table(profile.launch);
  std::vector<std::string> cores;
  for (const auto& pipes : profile.timeline->cores) {
    std::vector<int64_t> numbers[kUnitCount];
    for (int unit = 0; unit < kUnitCount; ++unit) {
      for (const Slice& slice : pipes[unit]) {
        numbers[unit].insert(numbers[unit].end(), {std::llround(profile.Us(slice.begin) * 1e6),
                                                   std::llround(profile.Us(slice.end) * 1e6),
                                                   static_cast<int64_t>(table.Find(slice))});
      }
    }
    cores.push_back(fmt::format("[[{}],[{}],[{}],[{}]]", fmt::join(numbers[0], ","),
                                fmt::join(numbers[1], ","), fmt::join(numbers[2], ","),
                                fmt::join(numbers[3], ",")));
  }
  constexpr const char* kKinds[] = {"work", "issue", "wait", "summary"};
  std::vector<std::string> labels;
  for (size_t i = 0; i < table.labels.size(); ++i) {
    const SliceLabel& label = table.labels[i];
    const Slice& slice = table.examples[i];
    const SourceLine& line = profile.launch.lines[profile.launch.actions[slice.action].line];
    labels.push_back(fmt::format(R"(["{}",{},{},{},{:.2f},{},{}])",
                                 kKinds[static_cast<int>(slice.kind)], label.name, label.code,
                                 label.detail, slice.busy / (slice.end - slice.begin),
                                 JsonString(line.file), line.line));
  }
  return fmt::format(R"({{"labels":[{}],"cores":[{}]}})", fmt::join(labels, ","),
                     fmt::join(cores, ",\n"));
}

// The text of each file that has a line in the profile, if it can still be read.
std::string SourcesJson(const Profile& profile) {
  std::set<std::string> seen;
  std::vector<std::string> entries;
  uintmax_t room = kSourceBytes;
  for (const LaunchProfile& launch : profile.launches) {
    for (const SourceLine& line : launch.launch.lines) {
      if (!seen.insert(line.file).second) continue;
      const std::filesystem::path path = std::filesystem::path(launch.directory) / line.file;
      try {
        if (file_size(path) > room) continue;
        room -= file_size(path);
        entries.push_back(
            fmt::format("[{},{}]", JsonString(line.file), JsonString(ReadFile(path))));
      } catch (const std::system_error&) {
        continue;  // The page lists the file's lines without their text.
      }
    }
  }
  return fmt::format("[{}]", fmt::join(entries, ",\n"));
}

}  // namespace

std::string HtmlPage(const Profile& profile, const std::filesystem::path& assets) {
  std::vector<std::string> timelines;
  timelines.reserve(profile.launches.size());
  for (const LaunchProfile& launch : profile.launches) timelines.push_back(TimelineJson(launch));
  std::string summary;
  for (const char c : SummaryJson(profile)) summary += c == '<' ? "\\u003c" : std::string(1, c);
  std::string script;
  for (const char* part : {"common.js", "timeline.js", "roofline.js", "page.js"})
    script += ReadFile(assets / part);
  return fmt::format(
      fmt::runtime(ReadFile(assets / "page.html")),
      fmt::arg("style", ReadFile(assets / "page.css")), fmt::arg("script", script),
      fmt::arg("data", fmt::format(R"({{"summary":{},"sources":{},"timelines":[{}]}})", summary,
                                   SourcesJson(profile), fmt::join(timelines, ",\n"))));
}

}  // namespace ascsim::timing
