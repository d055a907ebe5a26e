#include <fmt/core.h>
#include <unistd.h>

#include <future>

#include "support/files.h"
#include "timing/report/reports.h"
#include "timing/report/summary.h"

namespace ascsim::timing {
namespace {

namespace fs = std::filesystem;

constexpr const char* kTraceFile = "trace.json";
constexpr const char* kBasicInfoFile = "OpBasicInfo.csv";
constexpr const char* kUtilizationFile = "PipeUtilization.csv";

bool HoldsProfile(const fs::path& folder) {
  try {
    return is_regular_file(folder / kSummaryFile) && !ReadSummary(folder).conditions.empty();
  } catch (const std::runtime_error&) {
    return false;
  }
}

}  // namespace

void PrepareFolder(const fs::path& folder) {
  std::error_code error;
  create_directories(folder, error);
  if (!error && access(folder.c_str(), W_OK | X_OK) != 0) error = {errno, std::generic_category()};
  if (error) throw std::system_error(error, "cannot write the profile to " + folder.string());
  const bool replacing = HoldsProfile(folder);
  for (const char* name : {kSummaryFile, kPageFile, kTraceFile, kBasicInfoFile, kUtilizationFile}) {
    const fs::file_status status = symlink_status(folder / name);
    if (!exists(status) || (replacing && is_regular_file(status))) continue;
    throw std::runtime_error(
        fmt::format("{} is in the way, and is not part of a profile that this ascsim can read; "
                    "move it, or choose another folder",
                    (folder / name).string()));
  }
}

FileSet FolderFiles(const Profile& profile, const fs::path& folder, const fs::path& assets) {
  auto trace = std::async(std::launch::async, [&] { return ChromeTrace(profile); });
  FileSet files;
  // First, since it marks the other files as a profile's.
  files.emplace_back(folder / kSummaryFile, SummaryJson(profile));
  files.emplace_back(folder / kPageFile, HtmlPage(profile, assets));
  files.emplace_back(folder / kBasicInfoFile, OpBasicInfoCsv(profile));
  files.emplace_back(folder / kUtilizationFile, PipeUtilizationCsv(profile));
  files.emplace_back(folder / kTraceFile, trace.get());
  return files;
}

void WriteFolder(const Profile& profile, const fs::path& folder, const fs::path& assets) {
  PrepareFolder(folder);
  WriteFilesTogether(FolderFiles(profile, folder, assets));
}

}  // namespace ascsim::timing
