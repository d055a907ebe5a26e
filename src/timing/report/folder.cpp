#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <future>

#include "support/files.h"
#include "timing/report/reports.h"
#include "timing/report/summary.h"

namespace ascsim::timing {
namespace {

namespace fs = std::filesystem;

constexpr int kOpeningBytes = 512;

bool HoldsProfile(const fs::path& folder) {
  if (!is_regular_file(folder / kSummaryFile)) return false;
  // Parsing a long summary takes longer than making one, and its usual opening settles the matter.
  std::string opening(kOpeningBytes, ' ');
  std::ifstream(folder / kSummaryFile).read(opening.data(), kOpeningBytes);
  if (opening.rfind(fmt::format("{{\n \"version\": {},\n \"soc\": ", kSummaryVersion), 0) == 0 &&
      opening.find("\n \"clock_mhz\": ") != std::string::npos) {
    return true;
  }
  try {
    return !ReadSummary(folder).conditions.empty();
  } catch (const std::runtime_error&) {
    return false;
  }
}

FileSet FilesOf(const Profile& profile, const fs::path& folder, const fs::path& assets) {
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

// Prediction bounds how much there is of everything, but not how long names are. Each of the next
// three makes a profile smaller, or gives false if it has nothing left to drop.

bool DropSpareLines(std::vector<ListedLaunch>& launches) {
  bool dropped = false;
  for (ListedLaunch& launch : launches) {
    if (!launch.Detailed()) dropped |= std::exchange(launch.profile, nullptr) != nullptr;
  }
  return dropped;
}

// Launches refer to earlier ones by index, so those that stay come first or have details.
bool DropLateLaunches(std::vector<ListedLaunch>& launches) {
  const auto is_plain = [](const ListedLaunch& launch) { return !launch.Detailed(); };
  const auto end = launches.rend() - std::find_if(launches.rbegin(), launches.rend(), is_plain);
  const auto kept = end * 2 / 3;
  launches.erase(std::remove_if(launches.begin() + kept, launches.end(), is_plain), launches.end());
  for (ListedLaunch& launch : launches) {
    if (launch.twin >= static_cast<size_t>(kept)) launch.twin.reset();
  }
  return end != 0;
}

bool HalveDetails(std::vector<ListedLaunch>& launches) {
  bool shrunk = false;
  for (ListedLaunch& launch : launches) {
    LaunchProfile& details = *launch.profile;
    shrunk |= details.lines.size() > 1;
    details.lines.resize((details.lines.size() + 1) / 2);
    for (auto& pipes : details.timeline.value().cores) {
      for (std::vector<Slice>& slices : pipes) {
        shrunk |= !slices.empty();
        slices.resize(slices.size() / 2);
      }
    }
  }
  return shrunk;
}

}  // namespace

void PrepareFolder(const fs::path& folder) {
  std::error_code error;
  create_directories(folder, error);
  if (!error && access(folder.c_str(), W_OK | X_OK) != 0) error = {errno, std::generic_category()};
  if (error) throw std::system_error(error, "cannot write the profile to " + folder.string());
  const bool replacing = HoldsProfile(folder);
  for (const char* name : kProfileFiles) {
    const fs::file_status status = symlink_status(folder / name);
    if (!exists(status) || (replacing && is_regular_file(status))) continue;
    throw std::runtime_error(
        fmt::format("{} is in the way, and is not part of a profile that this ascsim can read; "
                    "move it, or choose another folder",
                    (folder / name).string()));
  }
}

FileSet FolderFiles(Profile& profile, const fs::path& folder, const fs::path& assets,
                    size_t most_bytes) {
  for (;;) {
    FileSet files = FilesOf(profile, folder, assets);
    size_t bytes = 0;
    for (const auto& [path, contents] : files) bytes += contents.size();
    if (bytes <= most_bytes) return files;
    std::vector<ListedLaunch>& launches = profile.launches;
    if (!DropSpareLines(launches) && !DropLateLaunches(launches) && !HalveDetails(launches))
      return files;
  }
}

void WriteFolder(Profile& profile, const fs::path& folder, const fs::path& assets) {
  PrepareFolder(folder);
  WriteFilesTogether(FolderFiles(profile, folder, assets));
}

}  // namespace ascsim::timing
