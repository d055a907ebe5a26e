#include "timing/profile.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>

namespace ascsim::timing {
namespace {

// These keep a profile's files under 20 MB, however long the run.
constexpr size_t kSlicesPerProfile = 80'000;
constexpr size_t kSummariesPerPipe = 32;
// A resource that is busy for this share of the time is the limit.
constexpr double kSaturated = 0.8;

std::vector<LineCost> CostLines(const LaunchProfile& profile) {
  const RecordedLaunch& launch = profile.launch;
  const auto cores = static_cast<double>(profile.outcome.cores.size());
  std::map<uint32_t, LineCost> by_line;
  std::map<uint32_t, double> costliest;
  for (size_t i = 0; i < launch.actions.size(); ++i) {
    const Action& action = launch.actions[i];
    const ActionTimes& times = profile.outcome.actions[i];
    LineCost& cost =
        by_line.try_emplace(action.line, LineCost{action.line, {}, "", 0, 0, 0}).first->second;
    cost.calls += times.calls;
    cost.busy_us += profile.Us(times.busy) / cores;
    cost.waiting_us += profile.Us(times.waiting) / cores;
    if (times.busy < costliest[action.line]) continue;
    costliest[action.line] = times.busy;
    cost.unit = action.Copies() || action.kind == Action::Kind::kCompute ? action.unit : Unit{};
    cost.what = action.Name();
  }
  std::vector<LineCost> lines;
  lines.reserve(by_line.size());
  for (const auto& [line, cost] : by_line) lines.push_back(cost);
  std::stable_sort(lines.begin(), lines.end(),
                   [](const LineCost& a, const LineCost& b) { return a.busy_us > b.busy_us; });
  return lines;
}

// Gives the launch up to half of the slices that are left, so that later ones get some too.
void DrawTimeline(LaunchProfile& profile, L2Cache l2, size_t& slices_left) {
  const Outcome& outcome = profile.outcome;
  const size_t cores = outcome.cores.size();
  const size_t budget = slices_left / 2;
  const size_t summaries = cores * kUnitCount * kSummariesPerPipe;
  if (outcome.slices <= budget) {
    profile.timeline.emplace(cores, outcome.cycles, budget, outcome.cycles);
  } else if (budget > summaries) {
    const size_t detailed = budget - summaries;
    const double share = static_cast<double>(detailed) / static_cast<double>(outcome.slices);
    const double until = outcome.cores.back().begin + outcome.cycles * share;
    profile.timeline.emplace(cores, until, detailed / cores / 2,
                             outcome.cycles / kSummariesPerPipe);
  } else {
    return;
  }
  Replay(profile.launch, profile.parameters, l2, {false, &*profile.timeline});
  for (const auto& pipes : profile.timeline->cores) {
    // The names of a core and its pipes take about as much room as a slice each.
    for (const auto& slices : pipes) slices_left -= std::min(slices_left, slices.size() + 2);
  }
}

// Launches are alike if they do the same things equally often.
size_t Fingerprint(const RecordedLaunch& launch) {
  const std::string_view actions(reinterpret_cast<const char*>(launch.actions.data()),
                                 launch.actions.size() * sizeof(Action));
  size_t hash = std::hash<std::string_view>()(actions);
  for (const std::vector<Step>& steps : launch.cores) hash = hash * 31 + steps.size();
  return hash;
}

}  // namespace

double LaunchProfile::CoreUs(std::optional<CoreKind> kind) const {
  double total = 0;
  double count = 0;
  for (const CoreTimes& core : outcome.cores) {
    if (core.kind != kind.value_or(core.kind)) continue;
    total += core.end - core.begin;
    ++count;
  }
  return count == 0 ? 0 : Us(total) / count;
}

Arithmetic LaunchProfile::ArithmeticOf(Unit unit) const {
  Arithmetic arithmetic;
  double least_cycles = 0;
  for (size_t i = 0; i < launch.actions.size(); ++i) {
    const Action& action = launch.actions[i];
    const uint64_t operations = action.elements * outcome.actions[i].calls;
    if (action.unit != unit || operations == 0) continue;
    arithmetic.operations += operations;
    least_cycles += static_cast<double>(operations) / action.lanes;
  }
  if (arithmetic.operations == 0) return arithmetic;
  const uint32_t cores = unit == Unit::kCube ? launch.chip->cube_cores : launch.chip->vector_cores;
  arithmetic.limit_gop_per_s = static_cast<double>(arithmetic.operations) / least_cycles * cores *
                               parameters.clock_mhz / 1000;
  return arithmetic;
}

double LaunchProfile::UnmeasuredShare() const {
  return outcome.cycles == 0 ? 0 : std::min(outcome.unmeasured_cycles / outcome.cycles, 1.0);
}

std::string LaunchProfile::UnmeasuredNote() const {
  constexpr double kMuch = 0.2;
  if (UnmeasuredShare() < kMuch) return "";
  std::map<std::string_view, double> busy;
  for (size_t i = 0; i < launch.actions.size(); ++i) {
    if (launch.actions[i].unmeasured) busy[launch.actions[i].Name()] += outcome.actions[i].busy;
  }
  const auto most = std::max_element(
      busy.begin(), busy.end(), [](const auto& a, const auto& b) { return a.second < b.second; });
  return fmt::format("{:.0f}% of this time rests on costs that no measurement backs, chiefly {}",
                     100 * UnmeasuredShare(), most->first);
}

double LaunchProfile::L2HitRate() const {
  const uint64_t read = outcome.traffic.hit_bytes + outcome.traffic.missed_bytes;
  return read == 0 ? 0 : static_cast<double>(outcome.traffic.hit_bytes) / static_cast<double>(read);
}

std::pair<const char*, std::string> LaunchProfile::Bottleneck() const {
  const auto percent = [](double share) { return fmt::format("{:.0f}%", 100 * share); };
  const double hbm = outcome.traffic.hbm_cycles / outcome.cycles;
  const double l2 = outcome.traffic.l2_cycles / outcome.cycles;
  if (hbm >= kSaturated) return {"hbm", "HBM bandwidth, in use " + percent(hbm) + " of the time"};
  if (l2 >= kSaturated) return {"l2", "L2 bandwidth, in use " + percent(l2) + " of the time"};
  const CoreTimes& last =
      *std::max_element(outcome.cores.begin(), outcome.cores.end(),
                        [](const CoreTimes& a, const CoreTimes& b) { return a.end < b.end; });
  if (last.begin * 2 >= outcome.cycles)
    return {"launch", "launch cost, " + percent(last.begin / outcome.cycles) + " of the time"};
  // Blocks start one after another, also those that follow an earlier one on the same core.
  const double starting =
      parameters.CyclesOfNs(parameters.launch_ns + parameters.block_start_ns * launch.blocks) /
      outcome.cycles;
  if (starting >= kSaturated)
    return {"launch",
            fmt::format("starting {} blocks, {} of the time", launch.blocks, percent(starting))};
  const auto unit = std::max_element(last.busy.begin(), last.busy.end()) - last.busy.begin();
  const double share = last.busy[unit] / (last.end - last.begin);
  const std::string busy = fmt::format("busy for {} of the {:.2f} us that the last core runs",
                                       percent(share), Us(last.end - last.begin));
  if (share < kSaturated) {
    return {"waiting",
            fmt::format("pipes wait for each other; even {} is only {}", kUnitNames[unit], busy)};
  }
  constexpr const char* kKeys[] = {"scalar", "vector", "mte2", "mte3", "mte1", "cube", "fixpipe"};
  constexpr const char* kNames[] = {"the scalar unit", "the vector unit",      "loads (MTE2)",
                                    "stores (MTE3)",   "loads into L0 (MTE1)", "the cube unit",
                                    "Fixpipe"};
  return {kKeys[unit], fmt::format("{}, {}", kNames[unit], busy)};
}

std::string Profile::Disclaimer() const {
  return fmt::format("Times are predictions for {} at {:g} MHz{}, not measurements.{}", chip->name,
                     parameters.clock_mhz, cold_l2 ? " with a cold L2" : "",
                     parameters.calibrated
                         ? ""
                         : " This chip is uncalibrated: the model has no measurements of it.");
}

Profile Predict(const std::string& recording, const ProfileOptions& options) {
  std::map<const Chip*, Parameters> loaded;
  const auto parameters_of = [&](const Chip* chip) {
    const auto [known, is_new] = loaded.try_emplace(chip);
    if (is_new) known->second = LoadParameters(options.parameters_file, *chip);
    if (options.clock_mhz != 0) known->second.clock_mhz = options.clock_mhz;
    return known->second;
  };
  std::vector<LaunchProfile> launches;
  std::map<std::pair<std::string, size_t>, std::pair<size_t, size_t>> alike;  // First, and count.
  size_t slices_left = kSlicesPerProfile;
  L2Cache l2;
  RecordingReader reader(recording);
  while (std::optional<Record> record = reader.Next()) {
    if (record->launch.cores.empty()) continue;
    l2.Prepare(*record, options.cold_l2);
    LaunchProfile profile;
    profile.launch = std::move(record->launch);
    profile.directory = record->directory;
    profile.parameters = parameters_of(profile.launch.chip);
    auto& [first, count] =
        alike.try_emplace({profile.launch.kernel, Fingerprint(profile.launch)}, launches.size(), 0)
            .first->second;
    profile.first_alike = first;
    profile.repetition = count++;
    const bool detailed = profile.repetition < kDetailedRepetitions;
    const L2Cache before = detailed ? l2 : L2Cache();
    profile.outcome = Replay(profile.launch, profile.parameters, l2);
    profile.lines = CostLines(profile);
    if (detailed) {
      auto drawing = std::async(PolicyFor(profile.launch),
                                [&] { DrawTimeline(profile, before, slices_left); });
      profile.advice = Advise(profile.launch, profile.parameters, before, profile.outcome);
      drawing.get();
    }
    profile.launch.cores.clear();
    launches.push_back(std::move(profile));
  }
  const Chip* chip = launches.empty() ? options.chip : launches.front().launch.chip;
  return {chip, parameters_of(chip), options.cold_l2, std::move(launches)};
}

}  // namespace ascsim::timing
