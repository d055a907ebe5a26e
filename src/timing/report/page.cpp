// One file with its script, style and data inside. share/profile holds the parts.
#include <fmt/format.h>

#include <set>

#include "support/files.h"
#include "support/text.h"
#include "timing/report/label_table.h"

namespace ascsim::timing {
namespace {

constexpr uintmax_t kSourceBytes = uintmax_t{2} << 20;

// {"labels": [[kind, name, code, detail, busy share, file, line]], "cores": [[slices of a pipe]]},
// with each slice as three numbers: begin and end in picoseconds, and label.
std::string TimelineJson(const LaunchProfile& profile) {
  if (!profile.timeline) return "null";
  LabelTable table(profile.launch);
  std::string cores;
  for (const auto& pipes : profile.timeline->cores) {
    cores += cores.empty() ? "[" : ",\n[";
    for (const Unit unit : {Unit::kScalar, Unit::kVector, Unit::kLoad, Unit::kStore}) {
      const std::vector<Slice>& slices = pipes[IndexOf(unit)];
      cores += cores.back() == '[' ? "[" : ",[";
      for (const Slice& slice : slices) {
        AppendAll(cores, cores.back() == '[' ? "" : ",",
                  std::llround(profile.Us(slice.begin) * 1e6), ",",
                  std::llround(profile.Us(slice.end) * 1e6), ",", table.Find(slice));
      }
      cores += "]";
    }
    cores += "]";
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
  return fmt::format(R"({{"labels":[{}],"cores":[)", fmt::join(labels, ",")) + cores + "]}";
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
            fmt::format("[{},{}]", JsonString(line.file), JsonString(ToUtf8(ReadFile(path)))));
      } catch (const std::system_error&) {
        continue;  // The page lists the file's lines without their text.
      }
    }
  }
  return fmt::format("[{}]", fmt::join(entries, ",\n"));
}

}  // namespace

std::string HtmlPage(const Profile& profile, const std::filesystem::path& assets) {
  std::string data = R"({"summary":)" + ScriptSafe(SummaryJson(profile));
  AppendAll(data, R"(,"sources":)", SourcesJson(profile), R"(,"timelines":[)");
  for (const LaunchProfile& launch : profile.launches)
    AppendAll(data, data.back() == '[' ? "" : ",\n", TimelineJson(launch));
  data += "]}";
  std::string script;
  for (const char* part : {"common.js", "timeline.js", "roofline.js", "page.js"})
    script += ReadFile(assets / part);
  std::string page = ReadFile(assets / "page.html");
  const auto fill = [&](std::string_view slot, const std::string& text) {
    const size_t at = page.find(slot);
    if (at == std::string::npos)
      throw std::runtime_error((assets / "page.html").string() + " is damaged");
    page.replace(at, slot.size(), text);
  };
  fill("{style}", ReadFile(assets / "page.css"));
  fill("{script}", script);
  fill("{data}", data);  // Last, since the user's source may hold the name of a slot.
  return page;
}

}  // namespace ascsim::timing
