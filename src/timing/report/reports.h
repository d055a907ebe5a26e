// The forms that a profile takes.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "support/files.h"
#include "timing/profile.h"

namespace ascsim::timing {

inline constexpr int kSummaryVersion = 1;
inline constexpr const char* kSummaryFile = "summary.json";
inline constexpr const char* kPageFile = "report.html";

std::string TerminalReport(const Profile& profile);
std::string SummaryJson(const Profile& profile);
std::string ChromeTrace(const Profile& profile);
std::string OpBasicInfoCsv(const Profile& profile);
std::string PipeUtilizationCsv(const Profile& profile);
// `assets` holds the page's parts.
std::string HtmlPage(const Profile& profile, const std::filesystem::path& assets);

// Creates the folder. Throws if writing a profile there would replace a file that is not part of
// one.
void PrepareFolder(const std::filesystem::path& folder);
FileSet FolderFiles(const Profile& profile, const std::filesystem::path& folder,
                    const std::filesystem::path& assets);
// Replaces all of an earlier profile there, or none of it.
void WriteFolder(const Profile& profile, const std::filesystem::path& folder,
                 const std::filesystem::path& assets);

// The same JSON, with nothing in it that could end a script element.
std::string ScriptSafe(const std::string& json);
// Quoted and script-safe. Invalid UTF-8 is replaced.
std::string JsonString(std::string_view text);
// With control characters made harmless to a terminal.
std::string Printable(std::string text);

// What the trace and the page say about a slice.
struct SliceLabel {
  std::string name;
  std::string code;  // "add.asc:31"
  std::string detail;
};
SliceLabel LabelOf(const RecordedLaunch& launch, const Slice& slice);
std::string ShortName(const SourceLine& line);

}  // namespace ascsim::timing
