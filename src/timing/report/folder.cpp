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

// Prediction bounds how much there is of everything, but not how long names are. This drops the
// last third of the launches that have no details, or else halves the timelines. False if there is
// nothing left to drop.
bool Shrink(Profile& profile) {
  std::vector<ListedLaunch>& launches = profile.launches;
  // Launches refer to earlier ones by index, so those that stay must not move.
  size_t in_place = 0;
  while (in_place < launches.size() && launches[in_place].number == in_place + 1) ++in_place;
  const auto plain = [](const ListedLaunch& launch) { return !launch.Detailed(); };
  if (std::any_of(launches.begin(), launches.end(), plain)) {
    const size_t kept = std::min<size_t>(
        in_place * 2 / 3,
        launches.rend() - std::find_if(launches.rbegin(), launches.rend(), plain) - 1);
    launches.erase(
        std::remove_if(launches.begin() + static_cast<ptrdiff_t>(kept), launches.end(), plain),
        launches.end());
    for (ListedLaunch& launch : launches) {
      if (launch.twin >= kept) launch.twin.reset();
    }
    return true;
  }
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
    if (bytes <= most_bytes || !Shrink(profile)) return files;
  }
}

void WriteFolder(Profile& profile, const fs::path& folder, const fs::path& assets) {
  PrepareFolder(folder);
  WriteFilesTogether(FolderFiles(profile, folder, assets));
}

}  // namespace ascsim::timing
