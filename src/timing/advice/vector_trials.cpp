#include <fmt/core.h>

#include <limits>

#include "timing/advice/buffers.h"
#include "timing/advice/rewrites.h"
#include "timing/advice/trials.h"

namespace ascsim::timing {
namespace {

// Fewer accesses a core are bookkeeping, not a loop over data.
constexpr double kScalarLoopAccesses = 64;
// Tails make a kernel that is dealt anew move a little more or less. One that moves less than this
// share has had its loop misread.
constexpr double kSameData = 0.9;

size_t MostSteps(const RecordedLaunch& launch) {
  size_t most = 0;
  for (const std::vector<Step>& steps : launch.cores) most = std::max(most, steps.size());
  return most;
}

double PriceRetiled(const Subject& subject, const RecordedLaunch& changed) {
  const auto moved = [](const Outcome& outcome) {
    return static_cast<double>(outcome.traffic.loaded_bytes + outcome.traffic.stored_bytes);
  };
  const Outcome outcome = subject.Try(changed);
  return moved(outcome) < kSameData * moved(subject.outcome)
             ? std::numeric_limits<double>::infinity()
             : outcome.cycles;
}

}  // namespace

std::optional<Advice> TryLargerTiles(const Subject& subject) {
  const RecordedLaunch& launch = subject.launch;
  const uint32_t used = UsedBytes(launch, Memory::kUb);
  const uint32_t ub = launch.chip->BytesOf(Memory::kUb);
  std::optional<Advice> best;
  for (uint32_t factor = 2; used != 0 && used * factor <= ub; factor *= 2) {
    const std::optional<Retiling> retiling = Retile(launch, launch.vector_cores, factor);
    if (!retiling) break;
    const double cycles = PriceRetiled(subject, retiling->launch);
    if (best && cycles * kWorthwhile > best->cycles) continue;
    best = {
        "small-tiles", "each tile pays for latency and start-up, so fewer would be faster",
        fmt::format("make tiles {} times as long{}; the kernel uses {} of {} bytes of UB", factor,
                    retiling->by_rows ? ", and reduce row by row within each" : "", used, ub),
        retiling->line, cycles};
  }
  return best;
}

// Starting a core takes time too, so a small launch is best on fewer than all.
std::optional<Advice> TryMoreCores(const Subject& subject) {
  const uint32_t available = subject.launch.chip->vector_cores;
  const uint32_t used = subject.launch.vector_cores;
  std::optional<Advice> best;
  for (uint32_t cores = available; cores > used; cores /= 2) {
    const std::optional<Retiling> retiling = Retile(subject.launch, cores, 1);
    if (!retiling || retiling->launch.blocks <= used) break;
    const double cycles = PriceRetiled(subject, retiling->launch);
    if (best && cycles > best->cycles) break;
    best = {"idle-cores", fmt::format("{} of {} cores are idle", available - used, available),
            fmt::format("deal the tiles evenly to {} blocks", retiling->launch.blocks),
            retiling->line, cycles};
  }
  return best;
}

std::optional<Advice> TryBalancing(const Subject& subject) {
  const uint32_t cores = subject.launch.vector_cores;
  double total = 0;
  double longest = 0;
  for (uint32_t core = 0; core < cores; ++core) {
    const CoreTimes& times = subject.outcome.cores[core];
    total += times.end - times.begin;
    longest = std::max(longest, times.end - times.begin);
  }
  if (longest * cores <= total * kWorthwhile) return std::nullopt;
  const std::optional<Retiling> retiling = Retile(subject.launch, cores, 1);
  if (!retiling || MostSteps(retiling->launch) >= MostSteps(subject.launch)) return std::nullopt;
  return Advice{
      "unbalanced-cores",
      fmt::format("the slowest core takes {:.2f} times the average", longest * cores / total),
      fmt::format("deal the tiles evenly to {} blocks, so that shares differ by one at most",
                  retiling->launch.blocks),
      retiling->line, PriceRetiled(subject, retiling->launch)};
}

// Misses of the data cache become copies that nothing overlaps.
std::optional<Advice> TryVectorising(const Subject& subject) {
  const Subject::Culprit culprit =
      subject.Blame([](const Action& action, const ActionTimes& times) {
        return action.AccessesElements() && action.core == CoreKind::kVector ? times.calls : 0;
      });
  const uint32_t cores = subject.launch.vector_cores;
  if (cores == 0 || culprit.total < kScalarLoopAccesses * cores) return std::nullopt;
  const Outcome outcome = subject.Try(Vectorise(subject.launch));
  const Traffic& before = subject.outcome.traffic;
  const Parameters& parameters = subject.parameters;
  const auto missed = static_cast<double>(before.loaded_bytes - outcome.traffic.loaded_bytes);
  const double copying = missed == 0 ? 0
                                     : std::max(missed / cores / parameters.load_bytes_per_cycle,
                                                before.hbm_cycles - outcome.traffic.hbm_cycles) +
                                           parameters.CyclesOfNs(parameters.hbm_latency_ns);
  return Advice{"scalar-loop",
                fmt::format("the scalar unit makes {:.0f} accesses, one at a time", culprit.total),
                "copy whole tiles to UB and use vector instructions on them", culprit.line,
                outcome.cycles + copying};
}

}  // namespace ascsim::timing
