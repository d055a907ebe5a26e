// The first pass replays every launch for its figures. Only then is it known which are the slowest,
// so a second pass goes back to those that deserve details.
#include "timing/run/predict.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_map>

#include "timing/run/details.h"

namespace ascsim::timing {
namespace {

constexpr size_t kListedLaunches = 12'000;
constexpr size_t kListedKernels = 1'000;
constexpr size_t kListedFindings = 50;  // Of each severity.
// A line of source or a core is one row. Detailed launches have theirs whatever is left.
constexpr size_t kListedRows = 10'000;
constexpr size_t kLongestName = 300;
// After so many steps, or their like in bytes, a copy of L2 costs little beside the replay.
constexpr uint64_t kStepsPerCheckpoint = 20'000;
constexpr uint64_t kBytesPerStep = 4096;

size_t Mix(size_t hash, size_t more) { return hash * 1'000'003 ^ more; }
size_t Hash(std::string_view text) { return std::hash<std::string_view>()(text); }

// The arguments of a template can run to pages. The digest keeps two instances apart.
std::string Shortened(const std::string& kernel) {
  if (kernel.size() <= kLongestName) return kernel;
  return fmt::format("{}... #{:08x}", kernel.substr(0, kLongestName), Hash(kernel) & 0xFFFFFFFF);
}

// Launches do the same work if the same lines do the same things equally often.
size_t WorkOf(const Record& record) {
  const RecordedLaunch& launch = record.launch;
  size_t hash = Hash({reinterpret_cast<const char*>(launch.actions.data()),
                      launch.actions.size() * sizeof(Action)});
  hash = Mix(Mix(hash, Hash(launch.kernel)), Hash(record.provenance.directory));
  for (const SourceLine& line : launch.lines) hash = Mix(Mix(hash, Hash(line.file)), line.line);
  for (const std::vector<Step>& steps : launch.cores) hash = Mix(hash, steps.size());
  return hash;
}

class Predictor {
 public:
  Predictor(const std::string& recording, const ProfileOptions& options)
      : recording_(recording), options_(options) {}

  Profile Run() && {
    profile_.chip = options_.chip;
    profile_.cold_l2 = options_.cold_l2;
    if (!options_.choice.empty()) profile_.chosen.emplace();
    ListFindings();
    ReplayAll();
    profile_.parameters = ParametersOf(profile_.chip);
    const std::vector<Candidate> shortlist = std::move(shortlist_).Finish();
    AddDetails(recording_, options_.cold_l2, shortlist);
    for (const Candidate& candidate : shortlist) {
      const uint64_t number = candidate.launch.number;
      if (number > kListedLaunches) profile_.launches.push_back(candidate.launch);
      if (number <= kListedLaunches)
        profile_.launches[number - 1].profile = candidate.launch.profile;
    }
    return std::move(profile_);
  }

 private:
  struct Flaws {
    bool has_error = false;
    std::vector<size_t> findings;
  };
  struct Work {
    size_t first;
    uint64_t launches;
  };

  const Parameters& ParametersOf(const Chip* chip) {
    const auto [known, is_new] = parameters_.try_emplace(chip);
    if (is_new) known->second = LoadParameters(options_.parameters_file, *chip);
    if (options_.clock_mhz != 0) known->second.clock_mhz = options_.clock_mhz;
    return known->second;
  }

  void ListFindings() {
    std::map<std::string, size_t> indexes;
    std::map<std::string, size_t> of_severity;
    ReadFindings(recording_, [&](BriefFinding finding, std::optional<LaunchId> launch) {
      if (launch) flaws_[*launch].has_error |= finding.IsError();
      const std::string key = fmt::format("{} {} {} {} {}", finding.rule, finding.severity,
                                          finding.kernel, finding.place.file, finding.place.line);
      if (indexes.count(key) == 0) {
        if (++of_severity[finding.severity] > kListedFindings) return;
        indexes[key] = profile_.findings.size();
        finding.kernel = Shortened(finding.kernel);
        profile_.findings.push_back(std::move(finding));
      }
      if (!launch) return;
      std::vector<size_t>& list = flaws_[*launch].findings;
      if (std::count(list.begin(), list.end(), indexes[key]) == 0) list.push_back(indexes[key]);
    });
  }

  void ReplayAll() {
    RecordingReader reader(recording_);
    L2Cache l2;
    std::shared_ptr<const Checkpoint> checkpoint;
    for (uint64_t number = 1, steps = 0;; ++number) {
      const bool is_due = !checkpoint || steps >= kStepsPerCheckpoint;
      const RecordingReader::Bookmark here = is_due ? reader.Here() : RecordingReader::Bookmark{};
      std::optional<Record> record = reader.Next();
      if (!record) return;
      if (is_due) {
        checkpoint = std::make_shared<Checkpoint>(Checkpoint{here, number, l2});
        steps = 0;
      }
      if (number == 1) profile_.chip = record->launch.chip;
      l2.Prepare(*record, options_.cold_l2);
      const size_t work = WorkOf(*record);
      const auto profile = std::make_shared<LaunchProfile>();
      profile->launch = std::move(record->launch);
      profile->launch.kernel = Shortened(profile->launch.kernel);
      profile->provenance = std::move(record->provenance);
      profile->parameters = ParametersOf(profile->launch.chip);
      if (number == 1 && reader.AtEnd()) {
        ReplayOnlyLaunch(*profile, l2);
      } else {
        profile->outcome = Replay(profile->launch, profile->parameters, l2);
      }
      profile->lines = CostLines(*profile);
      steps += profile->GmBytes() / kBytesPerStep;
      for (const auto& core : std::exchange(profile->launch.cores, {})) steps += core.size();
      Candidate candidate{Describe(number, record->id, profile), 0, checkpoint};
      Add(std::move(candidate), work);
    }
  }

  ListedLaunch Describe(uint64_t number, LaunchId id, std::shared_ptr<LaunchProfile> profile) {
    ListedLaunch launch;
    launch.number = number;
    launch.begin_us = profile_.all.task_us;
    launch.figures = FiguresOf(*profile);
    launch.chosen = options_.choice.Has(number, launch.figures.kernel);
    launch.profile = std::move(profile);
    if (const auto flaws = flaws_.find(id); flaws != flaws_.end()) {
      launch.has_error = flaws->second.has_error;
      launch.findings = std::move(flaws->second.findings);
    }
    return launch;
  }

  void Add(Candidate candidate, size_t work) {
    ListedLaunch& launch = candidate.launch;
    candidate.identity =
        Mix(Mix(work, std::llround(launch.figures.task_us * 1e4)), launch.Failed());
    if (const auto known = works_.find(work); known != works_.end() && ++known->second.launches > 2)
      launch.like = known->second.first;
    if (const auto known = identities_.find(candidate.identity); known != identities_.end()) {
      launch.twin = known->second;
      ++profile_.launches[known->second].later_twins;
    }
    Totals& kernel = TotalsOf(launch.figures.kernel);
    kernel.Add(launch);
    profile_.all.Add(launch);
    if (launch.chosen) profile_.chosen.value().Add(launch);
    shortlist_.Consider(candidate, kernel.launches == 1);
    if (launch.number > kListedLaunches) return;

    works_.try_emplace(work, Work{profile_.launches.size(), 1});
    identities_.try_emplace(candidate.identity, profile_.launches.size());
    if (!launch.like) rows_ += launch.profile->lines.size() + launch.figures.all.cores;
    if (launch.like || rows_ > kListedRows) launch.profile.reset();
    profile_.launches.push_back(std::move(launch));
  }

  Totals& TotalsOf(const std::string& kernel) {
    const bool fits = kernels_.size() < kListedKernels || kernels_.count(kernel) != 0;
    const auto [known, is_new] =
        kernels_.try_emplace(fits ? kernel : "other kernels", profile_.kernels.size());
    if (is_new) profile_.kernels.emplace_back(known->first, Totals{});
    return profile_.kernels[known->second].second;
  }

  const std::string& recording_;
  const ProfileOptions& options_;
  Profile profile_;
  Shortlist shortlist_;
  std::map<const Chip*, Parameters> parameters_;
  std::map<LaunchId, Flaws> flaws_;
  std::unordered_map<size_t, Work> works_;
  std::unordered_map<size_t, size_t> identities_;  // The first launch that has each.
  std::unordered_map<std::string, size_t> kernels_;
  size_t rows_ = 0;
};

}  // namespace

void Totals::Add(const ListedLaunch& launch) {
  const Figures& figures = launch.figures;
  least_us = launches++ == 0 ? figures.task_us : std::min(least_us, figures.task_us);
  if (figures.task_us > most_us) bottleneck = figures.bottleneck;
  most_us = std::max(most_us, figures.task_us);
  failed += launch.Failed() ? 1 : 0;
  task_us += figures.task_us;
  unmeasured_us += figures.unmeasured_share * figures.task_us;
  stored_bytes += figures.stored_bytes;
  for (int unit = 0; unit < kUnitCount; ++unit) busy_us[unit] += figures.all.busy_us[unit];
}

std::string Totals::UnmeasuredNote() const {
  if (unmeasured_us == 0 || unmeasured_us < kMuchUnmeasured * task_us) return "";
  return fmt::format("{:.0f}% of the time rests on costs that no measurement backs",
                     100 * unmeasured_us / task_us);
}

std::string Profile::Disclaimer() const {
  return fmt::format("Times are predictions for {} at {:g} MHz{}, not measurements.{}", chip->name,
                     parameters.clock_mhz, cold_l2 ? " with a cold L2" : "",
                     parameters.calibrated
                         ? ""
                         : " This chip is uncalibrated: the model has no measurements of it.");
}

Profile Predict(const std::string& recording, const ProfileOptions& options) {
  return Predictor(recording, options).Run();
}

}  // namespace ascsim::timing
