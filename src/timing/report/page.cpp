// One file with its script, style and data inside. share/profile holds the parts.
#include <cmath>
#include <map>

#include "support/files.h"
#include "support/text.h"
#include "timing/report/fields.h"
#include "timing/report/labels.h"
#include "timing/report/reports.h"

namespace ascsim::timing {
namespace {

namespace fs = std::filesystem;

constexpr size_t kSourceBytes = size_t{2} << 20;
constexpr const char* kScripts[] = {"common.js", "timeline.js", "roofline.js", "source.js",
                                    "launch.js", "tables.js",   "page.js"};

// The texts of the files that launches name. Two programs may each have a main.asc.
class Sources {
 public:
  // Writes a list of [name, index of its text, whether it is newer than the program].
  void WriteFilesOf(JsonWriter& json, const LaunchProfile& profile) {
    std::map<std::string_view, const File*> files;
    for (const SourceLine& line : profile.launch.lines) {
      const File*& file = files[line.file];
      if (file == nullptr) file = &Find(fs::path(profile.provenance.directory) / line.file);
    }
    json.Open('[');
    for (const auto& [name, file] : files) {
      const bool is_newer =
          profile.provenance.built != 0 && file->modified > profile.provenance.built;
      json.Open('[').Value(name).Value(file->index).Value(is_newer).Close();
    }
    json.Close();
  }

  // As JSON, with null for a file that is missing or too long.
  std::vector<std::string> texts;

 private:
  struct File {
    size_t index;
    int64_t modified;
  };

  const File& Find(const fs::path& path) {
    const auto [known, is_new] = files_.try_emplace(path.native());
    if (is_new) {
      known->second = {texts.size(), ModifiedAt(path)};
      texts.push_back(Read(path));
    }
    return known->second;
  }

  std::string Read(const fs::path& path) {
    try {
      if (file_size(path) > room_) return "null";
      std::string text = ScriptSafe(JsonString(ToUtf8(ReadFile(path))));
      if (text.size() > room_) return "null";
      room_ -= text.size();
      return text;
    } catch (const std::system_error&) {
      return "null";  // The page lists the file's lines without their text.
    }
  }

  std::map<std::string, File> files_;
  size_t room_ = kSourceBytes;
};

// {"cores": [{"name", "block", "end_us", "pipes": {NAME: slices}}], "lines": [[file, line]],
//  "labels": [[kind, name, code, detail, busy share, index into lines]]}
// A slice is three numbers: its begin and end in picoseconds, and its label.
void WriteTimeline(JsonWriter& json, const LaunchProfile& profile) {
  LabelTable table(profile.launch);
  const auto& cores = profile.timeline.value().cores;
  json.Open('{').Key("cores").Open('[');
  for (size_t core = 0; core < cores.size(); ++core) {
    const CoreTimes& times = profile.outcome.cores[core];
    const bool is_cube = times.kind == CoreKind::kCube;
    const size_t number = is_cube ? core - profile.launch.vector_cores : core;
    const std::string kind = profile.launch.cube_cores == 0 ? "core" : NameOf(times.kind);
    json.Break().Open('{').Field("name", kind + " " + std::to_string(number));
    json.Field("block", is_cube ? number : number / profile.launch.sub_blocks);
    json.Field("end_us", profile.Us(times.end)).Key("pipes").Open('{');
    for (const PipeInfo& pipe : kPipes) {
      if (!pipe.IsShown(times.kind, times.busy[IndexOf(pipe.unit)])) continue;
      json.Key(pipe.name()).Open('[');
      for (const Slice& slice : cores[core][IndexOf(pipe.unit)]) {
        json.Value(std::llround(profile.Us(slice.begin) * 1e6));
        json.Value(std::llround(profile.Us(slice.end) * 1e6)).Value(table.Find(slice));
      }
      json.Close();
    }
    json.Close().Close();
  }
  constexpr const char* kKinds[] = {"work", "issue", "wait", "summary"};
  std::map<uint32_t, size_t> indexes;
  std::vector<uint32_t> lines;
  json.Close().Key("labels").Open('[');
  for (const auto& [name, code, detail, slice] : table.labels) {
    const auto [line, is_new] =
        indexes.try_emplace(profile.launch.actions[slice.action].line, lines.size());
    if (is_new) lines.push_back(line->first);
    json.Open('[').Value(kKinds[static_cast<int>(slice.kind)]).Raw(name).Raw(code).Raw(detail);
    json.Value(slice.busy / (slice.end - slice.begin)).Value(line->second).Close();
  }
  json.Close().Key("lines").Open('[');
  for (const uint32_t index : lines) {
    const SourceLine& line = profile.launch.lines[index];
    json.Open('[').Value(line.file).Value(line.line).Close();
  }
  json.Close().Close();
}

// There may be thousands, so a launch is a list of the values that "columns" names, and then an
// object with its other fields.
void WriteLaunch(JsonWriter& json, const Profile& profile, const ListedLaunch& launch,
                 Sources& sources) {
  const Figures& figures = launch.figures;
  json.Break().Open('[');
  ForEachFigure(launch, [&](const char* /*key*/, const auto& value) { json.Value(value); });
  json.Value(figures.start_us).Value(figures.gm_limit_gb_per_s).Open('{');
  WriteRareFigures(json, launch);
  if (launch.twin) json.Field("twin", profile.launches[*launch.twin].number);
  if (!launch.twin || launch.profile) json.Field("explanation", figures.explanation);
  if (launch.chosen) json.Field("chosen", true);
  if (launch.profile) {
    WriteLinesAndAdvice(json, *launch.profile);
    sources.WriteFilesOf(json.Key("files"), *launch.profile);
  }
  if (launch.Detailed()) WriteTimeline(json.Key("timeline"), *launch.profile);
  json.Close().Close();
}

std::string PageData(const Profile& profile) {
  JsonWriter json;
  WriteRun(json.Open('{'), profile);
  json.Field("unmeasured", profile.all.UnmeasuredNote());
  json.Field("slowest_detailed", kSlowestDetailed).Key("pipes").Open('[');
  for (const PipeInfo& pipe : kPipes) {
    json.Open('{').Field("name", pipe.name()).Field("key", pipe.key).Field("role", pipe.role);
    json.Field("usual", pipe.on_vector_cores).Close();
  }
  json.Close().Key("columns").Open('[');
  ForEachFigure({}, [&](const char* key, const auto& /*value*/) { json.Value(key); });
  json.Value("start_us").Value("gm_limit_gb_per_s").Close().Key("launches").Open('[');
  Sources sources;
  for (const ListedLaunch& launch : profile.launches) WriteLaunch(json, profile, launch, sources);
  json.Close().Key("sources").Open('[');
  for (const std::string& text : sources.texts) json.Break().Raw(text);
  return ScriptSafe(json.Close().Close().text);
}

}  // namespace

std::string HtmlPage(const Profile& profile, const fs::path& assets) {
  std::string script;
  for (const char* part : kScripts) script += ReadFile(assets / part);
  std::string page = ReadFile(assets / "page.html");
  const auto fill = [&](std::string_view slot, const std::string& text) {
    const size_t at = page.find(slot);
    if (at == std::string::npos)
      throw std::runtime_error((assets / "page.html").string() + " is damaged");
    page.replace(at, slot.size(), text);
  };
  fill("{style}", ReadFile(assets / "page.css"));
  fill("{script}", script);
  fill("{data}", PageData(profile));  // Last, since the user's source may hold the name of a slot.
  return page;
}

}  // namespace ascsim::timing
