#include "timing/profile.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <string_view>
#include <tuple>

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
  const RecordedLaunch& launch = profile.launch;
  std::map<std::pair<uint32_t, CoreKind>, LineCost> by_line;
  // A library call's many small instructions count together.
  std::map<std::tuple<LineCost*, Unit, std::string_view>, double> shares;
  const std::vector<bool> matmul_lines = launch.MatmulLines();
  for (size_t i = 0; i < launch.actions.size(); ++i) {
    const Action& action = launch.actions[i];
    const ActionTimes& times = profile.outcome.actions[i];
    const double cores = launch.CoresOf(action.core);
    const LineCost none{action.line, action.core, {}, "", 0, 0, 0};
    LineCost& cost = by_line.try_emplace({action.line, action.core}, none).first->second;
    cost.calls += times.calls;
    cost.busy_us += profile.Us(times.busy) / cores;
    cost.waiting_us += profile.Us(times.waiting) / cores;
    const bool on_pipe = action.IsInstruction();
    const bool by_matmul = on_pipe && matmul_lines[action.line];
    shares[{&cost, on_pipe ? action.unit : Unit{}, by_matmul ? "Matmul" : action.CallName()}] +=
        times.busy;
  }
  std::map<const LineCost*, double> largest;
  for (const auto& [key, busy] : shares) {
    const auto [cost, unit, what] = key;
    if (busy < largest[cost]) continue;
    largest[cost] = busy;
    cost->unit = unit;
    cost->what = what.data();
  }
  std::vector<LineCost> lines;
  lines.reserve(by_line.size());
  for (const auto& [line, cost] : by_line) lines.push_back(cost);
  std::stable_sort(lines.begin(), lines.end(),
                   [](const LineCost& a, const LineCost& b) { return a.busy_us > b.busy_us; });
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
