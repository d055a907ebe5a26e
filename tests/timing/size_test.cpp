// A profile's size, for recordings that no small program would give.
#include <fmt/core.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>

#include "timing/report/reports.h"
#include "timing/report/summary.h"

namespace ascsim::timing {
namespace {

namespace fs = std::filesystem;

void Append(RecordingWriter& writer, const std::string& kernel, uint64_t cycles) {
  Record record;
  RecordedLaunch& launch = record.launch;
  launch.kernel = kernel;
  launch.chip = &AllChips().front();
  launch.blocks = launch.vector_cores = 1;
  launch.lines = {{std::string(3000, 'd') + "/main.asc", 1}};
  Action work;
  work.kind = Action::Kind::kCompute;
  work.unit = Unit::kVector;
  work.cycles = cycles;
  launch.cores = {{Step{}}};
  launch.cores[0][0].action = launch.Add(work);
  writer.Append(record);
}

TEST(ProfileSize, LongNamesCostLaunchesButNeitherTheSlowestNorTheTotals) {
  const fs::path folder = fs::temp_directory_path() / fmt::format("ascsim-size-{}", getpid());
  fs::create_directory(folder);
  RecordingWriter writer(folder);
  constexpr uint64_t kLaunches = 11'000;
  constexpr uint64_t kSlowest = 10'900;
  for (uint64_t number = 1; number <= kLaunches; ++number) {
    // The two names differ only past the length that is kept.
    Append(writer, std::string(2000, 'k') + (number % 2 == 0 ? "<0>" : "<1>"),
           number == kSlowest ? 1'000'000 : number % 4000);
  }
  const fs::path assets =
      fs::canonical("/proc/self/exe").parent_path() / "../lib/ascsim/toolkit/share/profile";
  Profile profile = Predict(folder, {assets / "parameters.json"});
  WriteFolder(profile, folder / "out", assets);

  uintmax_t bytes = 0;
  for (const fs::directory_entry& file : fs::directory_iterator(folder / "out"))
    bytes += file.file_size();
  EXPECT_LT(bytes, 20'000'000U);
  const Summary summary = ReadSummary(folder / "out");
  EXPECT_EQ(summary.all.launches, kLaunches);
  EXPECT_EQ(summary.kernels.size(), 2U);
  EXPECT_LT(summary.launches.size(), kLaunches);
  EXPECT_GT(summary.launches.size(), kLaunches / 3);
  EXPECT_EQ(profile.launches.back().number, kSlowest);
  EXPECT_TRUE(profile.launches.back().Detailed());
  for (const ListedLaunch& launch : profile.launches) {
    if (!launch.twin) continue;
    EXPECT_EQ(profile.launches.at(*launch.twin).number % 4000, launch.number % 4000);
  }
  fs::remove_all(folder);
}

}  // namespace
}  // namespace ascsim::timing
