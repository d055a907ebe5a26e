#include <fmt/core.h>
#include <unistd.h>

#include <nlohmann/json.hpp>

#include "support/files.h"
#include "timing/report/json_writer.h"
#include "timing/report/reports.h"
#include "timing/report/wording.h"
#include "timing/tuning/tuning.h"

namespace ascsim::timing {
namespace {

namespace fs = std::filesystem;

constexpr int kTuningVersion = 1;

std::vector<const char*> FilesOfARun() {
  std::vector<const char*> names(std::begin(kProfileFiles), std::end(kProfileFiles));
  names.push_back(kOutputFile);
  return names;
}

[[noreturn]] void InTheWay(const fs::path& path) {
  throw std::runtime_error(
      fmt::format("{} is in the way, and is not part of a tuning that this ascsim can read; move "
                  "it, or choose another folder",
                  path.string()));
}

size_t EarlierRuns(const fs::path& folder) {
  const fs::path file = folder / kTuningFile;
  if (!exists(symlink_status(file))) return 0;
  if (!is_regular_file(symlink_status(file))) InTheWay(file);
  auto json = nlohmann::json::parse(ReadFile(file), nullptr, false);
  if (!json.is_object() || json["version"] != kTuningVersion || !json.contains("best") ||
      !json["runs"].is_array()) {
    InTheWay(file);
  }
  return json["runs"].size();
}

void WriteValues(JsonWriter& json, const Values& values) {
  json.Open('{');
  for (const auto& [name, value] : values) json.Field(name, value);
  json.Close();
}

std::string TuningJson(const std::vector<TuningRun>& runs) {
  JsonWriter json(true);
  json.Open('{').Break().Field("version", kTuningVersion).Break().Key("best");
  if (const std::optional<size_t> best = BestOf(runs)) {
    WriteValues(json, runs[*best].values);
    json.Break().Field("note", runs[*best].note);
  } else {
    json.Raw("null");
  }
  json.Break().Key("runs").Open('[');
  for (size_t i = 0; i < runs.size(); ++i) {
    const TuningRun& run = runs[i];
    WriteValues(json.Break().Open('{').Key("values"), run.values);
    if (run.ok()) {
      json.Field("task_us", run.task_us).Field("ok", true).Key("warnings").Open('[');
      for (const std::string& rule : run.warnings) json.Value(rule);
      json.Close();
    } else {
      json.Key("task_us").Raw("null").Field("ok", false).Field("cause", run.cause);
    }
    json.Field("folder", FolderOfRun(i)).Close();
  }
  return json.Close().Close().text + "\n";
}

}  // namespace

void PrepareTuningFolder(const fs::path& folder, size_t runs) {
  std::error_code error;
  create_directories(folder, error);
  if (!error && access(folder.c_str(), W_OK | X_OK) != 0) error = {errno, std::generic_category()};
  if (error) throw std::system_error(error, "cannot write the tuning to " + folder.string());
  const size_t earlier = EarlierRuns(folder);
  for (size_t i = 0; i < std::max(runs, earlier); ++i) {
    const fs::path run = folder / FolderOfRun(i);
    if (exists(symlink_status(run)) && !is_directory(symlink_status(run))) InTheWay(run);
    for (const char* name : FilesOfARun()) {
      const fs::file_status status = symlink_status(run / name);
      if (exists(status) && !(i < earlier && is_regular_file(status))) InTheWay(run / name);
    }
  }
}

void PublishTuning(const std::vector<TuningRun>& runs, const fs::path& draft,
                   const fs::path& folder) {
  PrepareTuningFolder(folder, runs.size());
  WriteFileAtomically(draft / kTuningFile, TuningJson(runs));
  for (size_t i = 0; i < runs.size(); ++i) create_directory(folder / FolderOfRun(i));
  const size_t earlier = EarlierRuns(folder);
  for (size_t i = 0; i < std::max(runs.size(), earlier); ++i) {
    for (const char* name : FilesOfARun()) {
      const fs::path from = draft / FolderOfRun(i) / name;
      const fs::path to = folder / FolderOfRun(i) / name;
      if (exists(from)) {
        fs::rename(from, to);
      } else {
        fs::remove(to);
      }
    }
    rmdir((folder / FolderOfRun(i)).c_str());  // It stays if anything is left in it.
  }
  fs::rename(draft / kTuningFile, folder / kTuningFile);
}

std::optional<std::string> WhyVariantHasNoProfile(fs::path path) {
  if (path.filename() == kSummaryFile) path = path.parent_path();
  try {
    path = fs::weakly_canonical(fs::absolute(path / "."));
    if (!path.has_filename()) path = path.parent_path();
    if (exists(path / kSummaryFile)) return std::nullopt;
    const auto tuning = nlohmann::json::parse(ReadFile(path.parent_path() / kTuningFile));
    for (const auto& run : tuning.at("runs")) {
      if (run.at("folder") == path.filename().string())
        return Printable(run.at("cause").get<std::string>());
    }
  } catch (const std::exception&) {
    // It is no variant's folder, and whoever reads it will say what is missing.
  }
  return std::nullopt;
}

}  // namespace ascsim::timing
