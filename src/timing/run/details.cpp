#include "timing/run/details.h"

#include <algorithm>
#include <numeric>
#include <set>

namespace ascsim::timing {
namespace {

// A slice takes about 150 bytes in the trace and the page together.
constexpr size_t kSlicesPerProfile = 48'000;
constexpr size_t kSlicesPerLaunch = 20'000;
constexpr size_t kFavouredWeight = 4;
constexpr size_t kMostSummariesPerPipe = 32;

// Shares go by weight, and what one launch does not need goes to the others.
std::vector<size_t> ShareOutSlices(const std::vector<Candidate>& launches) {
  const auto weight = [&](size_t i) { return launches[i].favoured ? kFavouredWeight : 1; };
  const auto need = [&](size_t i) {
    return std::min<size_t>(launches[i].launch.profile->outcome.slices, kSlicesPerLaunch);
  };
  std::vector<size_t> order(launches.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](size_t a, size_t b) { return need(a) * weight(b) < need(b) * weight(a); });
  size_t weights = 0;
  for (const size_t i : order) weights += weight(i);
  size_t left = kSlicesPerProfile;
  std::vector<size_t> shares(launches.size());
  for (const size_t i : order) {
    shares[i] = std::min(need(i), left * weight(i) / weights);
    left -= shares[i];
    weights -= weight(i);
  }
  return shares;
}

size_t CountPipesInUse(const RecordedLaunch& launch) {
  std::set<std::pair<CoreKind, Unit>> used;
  for (const Action& action : launch.actions) used.emplace(action.core, action.unit);
  size_t pipes = 0;
  for (const auto& [kind, unit] : used) pipes += launch.CoresOf(kind);
  return std::max<size_t>(pipes, 1);
}

// Of a launch that does not fit, a third of the slices sum up each pipe's time, and a third show
// how each core starts. The rest go to the cores that people look at: the first of each kind, and
// the last of those that have most to do.
Timeline PartialTimeline(const RecordedLaunch& launch, size_t slices) {
  const size_t cores = launch.cores.size();
  size_t busiest = 0;
  for (size_t i = 0; i < cores; ++i) {
    if (launch.cores[i].size() >= launch.cores[busiest].size()) busiest = i;
  }
  const size_t pipes = CountPipesInUse(launch);
  const size_t summaries = std::clamp<size_t>(slices / 3 / pipes, 1, kMostSummariesPerPipe);
  const size_t half = (slices - std::min(slices, summaries * pipes)) / 2;
  std::vector<size_t> room(cores, half / cores);
  const std::set<size_t> watched = {0, launch.vector_cores % cores, busiest};
  for (const size_t core : watched) room[core] += half / watched.size();
  return {std::move(room), summaries};
}

Timeline WholeTimeline(const RecordedLaunch& launch) {
  return {std::vector<size_t>(launch.cores.size(), SIZE_MAX), 1};
}

}  // namespace

void ReplayOnlyLaunch(LaunchProfile& profile, const L2Cache& l2) {
  const RecordedLaunch& launch = profile.launch;
  const auto draw = [&](Timeline empty) {
    L2Cache own = l2;
    ReplayOptions options;
    options.timeline = &profile.timeline.emplace(std::move(empty));
    profile.outcome = Replay(launch, profile.parameters, own, options);
  };
  draw(PartialTimeline(launch, kSlicesPerLaunch));
  if (profile.outcome.slices <= kSlicesPerLaunch) draw(WholeTimeline(launch));
  profile.advice = Advise(launch, profile.parameters, l2, profile.outcome);
}

void AddDetails(const std::string& recording, bool cold_l2,
                const std::vector<Candidate>& launches) {
  const std::vector<size_t> shares = ShareOutSlices(launches);
  RecordingReader reader(recording);
  L2Cache l2;
  uint64_t next = 0;
  ReplayOptions passing;
  passing.totals_only = true;
  for (size_t i = 0; i < launches.size(); ++i) {
    LaunchProfile& profile = *launches[i].launch.profile;
    if (profile.timeline) continue;
    if (const Checkpoint& checkpoint = *launches[i].checkpoint; checkpoint.number > next) {
      reader.GoTo(checkpoint.bookmark);
      l2 = checkpoint.l2;
      next = checkpoint.number;
    }
    std::optional<Record> record;
    while (next <= launches[i].launch.number) {
      // Only what they leave in L2 matters of the launches between.
      if (record) Replay(record->launch, profile.parameters, l2, passing);
      record = reader.Next();
      if (!record) throw std::runtime_error("the recording has changed while it was read");
      l2.Prepare(*record, cold_l2);
      ++next;
    }
    const RecordedLaunch& launch = record.value().launch;
    const L2Cache before = l2;
    ReplayOptions options;
    options.timeline = &profile.timeline.emplace(profile.outcome.slices <= shares[i]
                                                     ? WholeTimeline(launch)
                                                     : PartialTimeline(launch, shares[i]));
    auto drawing =
        std::async(PolicyFor(launch), [&] { Replay(launch, profile.parameters, l2, options); });
    profile.advice = Advise(launch, profile.parameters, before, profile.outcome);
    drawing.get();
  }
}

}  // namespace ascsim::timing
