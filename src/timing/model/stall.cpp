#include "timing/model/stall.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "ascsim/isa/cores.h"

namespace ascsim::timing {
namespace {

using Kind = Action::Kind;

constexpr double kNoticeableShare = 0.05;

// The waits of one pipe on one line.
struct Wait {
  CoreKind kind = CoreKind::kVector;
  uint32_t action = kNoAction;  // The longest of them.
  double cycles = 0;
};

std::vector<Wait> ListWaits(const RecordedLaunch& launch, const Outcome& outcome) {
  std::map<std::tuple<CoreKind, uint32_t, Unit>, Wait> by_line;
  for (uint32_t i = 0; i < launch.actions.size(); ++i) {
    const Action& action = launch.actions[i];
    const double holding_up = outcome.actions[i].holding_up;
    if (holding_up == 0) continue;
    Wait& wait = by_line[{action.core, action.line, action.unit}];
    wait.kind = action.core;
    if (wait.action == kNoAction || holding_up > outcome.actions[wait.action].holding_up)
      wait.action = i;
    wait.cycles += holding_up / launch.CoresOf(action.core);
  }
  std::vector<Wait> waits;
  waits.reserve(by_line.size());
  for (const auto& [key, wait] : by_line) waits.push_back(wait);
  std::stable_sort(waits.begin(), waits.end(),
                   [](const Wait& a, const Wait& b) { return a.cycles > b.cycles; });
  return waits;
}

std::string PlaceOf(const RecordedLaunch& launch, const Action& action) {
  const SourceLine& line = launch.lines[action.line];
  return fmt::format("{}:{}", line.file.substr(line.file.rfind('/') + 1), line.line);
}

// Matmul's instructions all lie on the line of its call, and its users know them by their jobs.
const char* JobInMatmul(Unit unit) {
  return unit == Unit::kLoad   ? "Matmul's loads from GM into L1"
         : unit == Unit::kMte1 ? "Matmul's loads from L1 into L0"
         : unit == Unit::kCube ? "Matmul's products of base tiles"
                               : "Matmul's stores of results";
}

std::string Awaited(const RecordedLaunch& launch, const Action& wait, const Action& awaited) {
  const bool by_matmul = awaited.IsInstruction() && launch.MatmulLines()[awaited.line];
  if (by_matmul && awaited.line == wait.line) return JobInMatmul(awaited.unit);
  return fmt::format("{} at {}", by_matmul ? JobInMatmul(awaited.unit) : awaited.CallName(),
                     PlaceOf(launch, awaited));
}

std::string Reason(const RecordedLaunch& launch, const Action& wait, uint32_t cause) {
  if (cause == kNoAction) {
    return fmt::format("for {}",
                       wait.kind == Kind::kAwait ? "other cores" : kUnitNames[IndexOf(wait.peer)]);
  }
  const Action& awaited = launch.actions[cause];
  // Data flows from the pipes that come first in a core's list, and free buffers flow back.
  const std::vector<Unit>& units = UnitsOf(wait.core);
  const bool flows_back = std::find(units.begin(), units.end(), awaited.unit) >
                          std::find(units.begin(), units.end(), wait.unit);
  if (wait.kind == Kind::kAwait) {
    return fmt::format("for {} on {} {} core", Awaited(launch, wait, awaited),
                       awaited.core == wait.core ? "another" : "a", NameOf(awaited.core));
  }
  const char* purpose = wait.kind == Kind::kDrain || wait.kind == Kind::kDrainAll ? "at a barrier"
                        : flows_back && awaited.unit != Unit::kScalar ? "to free a buffer"
                                                                      : "to bring its data";
  return fmt::format("for {} {}", Awaited(launch, wait, awaited), purpose);
}

}  // namespace

std::optional<Stall> FindLongestStall(const RecordedLaunch& launch, const Outcome& outcome) {
  const std::vector<Wait> waits = ListWaits(launch, outcome);
  if (waits.empty() || waits.front().cycles < kNoticeableShare * outcome.cycles)
    return std::nullopt;
  const Wait& longest = waits.front();
  const Action& action = launch.actions[longest.action];
  const uint32_t cause = outcome.actions[longest.action].cause;
  Stall stall{action.line, action.unit, longest.cycles,
              fmt::format("{} waits here {}", kUnitNames[IndexOf(action.unit)],
                          Reason(launch, action, cause))};
  if (cause == kNoAction) return stall;
  // A pipe that is waited for often spends that time waiting itself.
  const Action& awaited = launch.actions[cause];
  const auto next = std::find_if(waits.begin() + 1, waits.end(), [&](const Wait& wait) {
    return wait.kind == awaited.core && launch.actions[wait.action].unit == awaited.unit;
  });
  if (next != waits.end() && next->cycles * 3 >= longest.cycles) {
    stall.explanation += fmt::format(
        "; {} in turn waits {}", kUnitNames[IndexOf(awaited.unit)],
        Reason(launch, launch.actions[next->action], outcome.actions[next->action].cause));
  }
  return stall;
}

}  // namespace ascsim::timing
