// The forms that a profile takes.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "support/files.h"
#include "timing/run/predict.h"

namespace ascsim::timing {

inline constexpr int kSummaryVersion = 1;
inline constexpr const char* kSummaryFile = "summary.json";
inline constexpr const char* kPageFile = "report.html";
inline constexpr const char* kTraceFile = "trace.json";
inline constexpr const char* kBasicInfoFile = "OpBasicInfo.csv";
inline constexpr const char* kUtilizationFile = "PipeUtilization.csv";
inline constexpr const char* kProfileFiles[] = {kSummaryFile, kPageFile, kTraceFile, kBasicInfoFile,
                                                kUtilizationFile};
inline constexpr size_t kMostProfileBytes = 19'500'000;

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
// The summary comes first. If the files would take more than `most_bytes`, this drops the least
// important launches from the profile.
FileSet FolderFiles(Profile& profile, const std::filesystem::path& folder,
                    const std::filesystem::path& assets, size_t most_bytes = kMostProfileBytes);
// Replaces all of an earlier profile there, or none of it.
void WriteFolder(Profile& profile, const std::filesystem::path& folder,
                 const std::filesystem::path& assets);

}  // namespace ascsim::timing
