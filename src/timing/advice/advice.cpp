#include "timing/advice/advice.h"

#include <limits>

#include "timing/advice/trials.h"

namespace ascsim::timing {
namespace {

// Replays of fewer steps are not worth a thread, and copies of more take too much memory at once.
constexpr size_t kFewSteps = 10'000;
constexpr size_t kManySteps = 10'000'000;

std::vector<Trial*> ChooseTrials(const Subject& subject) {
  const Outcome& outcome = subject.outcome;
  std::vector<Trial*> trials = {TryAligning, TryBypassingL2, TryVectorising};
  if (subject.launch.cube_cores != 0)
    trials.insert(trials.end(), {TryLargerBaseTiles, TryReuseInL1});
  // The others move the same bytes, so they gain nothing while HBM never rests.
  if (!subject.Gains(outcome.traffic.hbm_cycles)) return trials;
  trials.insert(trials.end(), {TryOverlapping, TryLargerTiles, TryMoreCores, TryBalancing,
                               TrySeparatingBanks, TryMoreCubeCores, TryLongerSteps});
  return trials;
}

}  // namespace

Outcome Subject::Try(const RecordedLaunch& changed, ReplayOptions options) const {
  options.totals_only = true;
  L2Cache own = l2;
  Outcome tried = Replay(changed, parameters, own, options);
  if (tried.stuck) tried.cycles = std::numeric_limits<double>::infinity();
  return tried;
}

std::launch PolicyFor(const RecordedLaunch& launch) {
  size_t steps = 0;
  for (const std::vector<Step>& core : launch.cores) steps += core.size();
  return steps >= kFewSteps && steps <= kManySteps ? std::launch::async : std::launch::deferred;
}

std::vector<Advice> Advise(const RecordedLaunch& launch, const Parameters& parameters,
                           const L2Cache& l2, const Outcome& outcome) {
  if (!launch.completed || launch.cores.empty()) return {};
  const Subject subject{launch, parameters, l2, outcome};
  std::vector<std::future<std::optional<Advice>>> results;
  for (Trial* trial : ChooseTrials(subject))
    results.push_back(std::async(PolicyFor(launch), trial, std::cref(subject)));
  std::vector<Advice> advice;
  for (auto& result : results) {
    std::optional<Advice> one = result.get();
    if (one && subject.Gains(one->cycles)) advice.push_back(std::move(*one));
  }
  std::stable_sort(advice.begin(), advice.end(),
                   [](const Advice& a, const Advice& b) { return a.cycles < b.cycles; });
  return advice;
}

}  // namespace ascsim::timing
