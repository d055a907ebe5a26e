#include "timing/profile.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <string_view>

namespace ascsim::timing {
namespace {

// A resource that is busy for this share of the time is the limit.
constexpr double kSaturated = 0.8;

// In a mixed kernel, the core that ends last may have spent its time waiting for the other kind.
const CoreTimes& BusierSide(const std::vector<CoreTimes>& cores, const CoreTimes& last) {
  const CoreTimes* other = nullptr;
  for (const CoreTimes& core : cores)
    if (core.kind != last.kind && (other == nullptr || core.end > other->end)) other = &core;
  const auto most = [](const CoreTimes& core) {
    return *std::max_element(core.busy.begin(), core.busy.end());
  };
  return other != nullptr && most(*other) > most(last) ? *other : last;
}

}  // namespace

std::vector<LineCost> CostLines(const LaunchProfile& profile) {
  struct Tally {
    uint64_t calls = 0;
    std::map<Unit, PipeCost> pipes;
    // A library call's many small instructions count together.
    std::map<Unit, std::map<std::string_view, double>> busy_by_call;
  };
  const RecordedLaunch& launch = profile.launch;
  std::map<std::pair<uint32_t, CoreKind>, Tally> tallies;
  const std::vector<bool> matmul_lines = launch.MatmulLines();
  for (size_t i = 0; i < launch.actions.size(); ++i) {
    const Action& action = launch.actions[i];
    const ActionTimes& times = profile.outcome.actions[i];
    const double cores = launch.CoresOf(action.core);
    const bool by_matmul = action.IsInstruction() && matmul_lines[action.line];
    Tally& tally = tallies[{action.line, action.core}];
    const auto charge = [&](Unit unit, double busy, double waiting) {
      PipeCost& pipe = tally.pipes.try_emplace(unit, PipeCost{unit}).first->second;
      pipe.busy_us += profile.Us(busy) / cores;
      pipe.waiting_us += profile.Us(waiting) / cores;
      tally.busy_by_call[unit][by_matmul ? "Matmul" : action.CallName()] += busy;
    };
    tally.calls += times.calls;
    charge(Unit::kScalar, times.scalar_busy, 0);
    charge(action.unit, times.busy - times.scalar_busy, times.waiting);
  }
  const auto is_busier = [](const PipeCost& a, const PipeCost& b) { return a.busy_us > b.busy_us; };
  const auto is_idle = [](const PipeCost& pipe) { return pipe.busy_us + pipe.waiting_us == 0; };
  std::vector<LineCost> lines;
  lines.reserve(tallies.size());
  for (const auto& [place, tally] : tallies) {
    std::vector<PipeCost> pipes;
    for (const auto& [unit, pipe] : tally.pipes) pipes.push_back(pipe);
    std::stable_sort(pipes.begin(), pipes.end(), is_busier);
    pipes.erase(std::remove_if(pipes.begin() + 1, pipes.end(), is_idle), pipes.end());
    const auto& calls = tally.busy_by_call.at(pipes.front().unit);
    const auto most = std::max_element(calls.begin(), calls.end(),
                                       [](auto& a, auto& b) { return a.second < b.second; });
    lines.push_back({place.first, place.second, most->first.data(), tally.calls, std::move(pipes)});
  }
  std::stable_sort(lines.begin(), lines.end(), [&](const LineCost& a, const LineCost& b) {
    return is_busier(a.busiest(), b.busiest());
  });
  return lines;
}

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
  if (UnmeasuredShare() < kMuchUnmeasured) return "";
  const auto most = std::max_element(outcome.guesses.begin(), outcome.guesses.end());
  return fmt::format("{:.0f}% of this time rests on costs that no measurement backs, chiefly {}",
                     100 * UnmeasuredShare(), kGuessNames[most - outcome.guesses.begin()]);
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
  const double starting = (StartCycles(launch, parameters) +
                           parameters.CyclesOfNs(parameters.block_start_ns * launch.blocks)) /
                          outcome.cycles;
  if (starting >= kSaturated)
    return {"launch",
            fmt::format("starting {} blocks, {} of the time", launch.blocks, percent(starting))};
  const CoreTimes& busier = BusierSide(outcome.cores, last);
  const auto unit = std::max_element(busier.busy.begin(), busier.busy.end()) - busier.busy.begin();
  const double share = std::min(busier.busy[unit] / (last.end - last.begin), 1.0);
  const std::string side =
      &busier == &last ? "" : fmt::format(" on a {} core", NameOf(busier.kind));
  const std::string busy = fmt::format("busy{} for {} of the {:.2f} us that the last core runs",
                                       side, percent(share), Us(last.end - last.begin));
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

}  // namespace ascsim::timing
