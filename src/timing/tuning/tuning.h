// Judges and ranks the profiles of a program's variants. Whoever runs them, the command or Python,
// leaves each one's profile and output in a folder of its own.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace ascsim::timing {

inline constexpr const char* kTuningFile = "tuning.json";
inline constexpr const char* kOutputFile = "output.txt";
// If a variant's folder has this file, the variant failed, and the file says why.
inline constexpr const char* kCauseFile = "cause.txt";

using Values = std::vector<std::pair<std::string, std::string>>;

struct TuningRun {
  Values values;
  std::string cause{};  // Why it cannot win. Empty if it can.
  double task_us = 0;
  uint64_t launches = 0;
  uint64_t stored_bytes = 0;
  std::string bottleneck{};             // Of its slowest launch.
  std::vector<std::string> warnings{};  // Their rules.
  std::string note{};                   // The profile's disclaimer.
  std::string unmeasured_note{};

  bool ok() const { return cause.empty(); }
};

// "run-1" for the first.
std::string FolderOfRun(size_t index);
// "TILE=4096 CORES=8"
std::string Describe(const Values& values);
TuningRun JudgeRun(const std::filesystem::path& folder, Values values);
// The first of the fastest.
std::optional<size_t> BestOf(const std::vector<TuningRun>& runs);
// With the folder empty, it names no files.
std::string TuningReport(const std::vector<TuningRun>& runs, const std::filesystem::path& folder);

// Creates the folder. Throws if so many runs would replace a file that is not part of a tuning.
void PrepareTuningFolder(const std::filesystem::path& folder, size_t runs);
// Writes tuning.json, and moves it and the runs' files from `draft` over any earlier tuning. Both
// folders must be on one disk, so that nothing is replaced unless there is room for everything.
void PublishTuning(const std::vector<TuningRun>& runs, const std::filesystem::path& draft,
                   const std::filesystem::path& folder);
// Nothing unless `path` is the folder of a tuning's variant that left no profile, or its summary.
std::optional<std::string> WhyVariantHasNoProfile(std::filesystem::path path);

}  // namespace ascsim::timing
