#include "timing/report/comparison.h"

#include <fmt/core.h>

#include <algorithm>

#include "timing/report/reports.h"

namespace ascsim::timing {
namespace {

// All launches of one kernel in one profile.
struct Total {
  size_t launches = 0;
  double task_us = 0;
  std::array<double, kUnitCount> busy_us{};

  void Add(const Summary::Launch& launch) {
    ++launches;
    task_us += launch.task_us;
    for (int unit = 0; unit < kUnitCount; ++unit) busy_us[unit] += launch.busy_us[unit];
  }
};

struct Pair {
  std::string name;
  Total sides[2];

  bool InBoth() const { return sides[0].launches != 0 && sides[1].launches != 0; }
};

// Kernels pair up by name. If each profile has one left over, it was renamed.
std::vector<Pair> PairUp(const Summary& before, const Summary& after) {
  std::vector<Pair> pairs;
  for (const int side : {0, 1}) {
    for (const Summary::Launch& launch : (side == 0 ? before : after).launches) {
      const std::string name = Printable(launch.kernel);
      auto pair = std::find_if(pairs.begin(), pairs.end(),
                               [&](const Pair& known) { return known.name == name; });
      if (pair == pairs.end()) pair = pairs.insert(pair, {name, {}});
      pair->sides[side].Add(launch);
    }
  }
  std::vector<size_t> alone;
  for (size_t i = 0; i < pairs.size(); ++i) {
    if (!pairs[i].InBoth()) alone.push_back(i);
  }
  if (alone.size() == 2 && pairs[alone[0]].sides[0].launches != 0 &&
      pairs[alone[1]].sides[1].launches != 0) {
    pairs[alone[0]].name += " -> " + pairs[alone[1]].name;
    pairs[alone[0]].sides[1] = pairs[alone[1]].sides[1];
    pairs.erase(pairs.begin() + static_cast<ptrdiff_t>(alone[1]));
  }
  return pairs;
}

std::string Row(const std::string& name, double before, double after) {
  const std::string change =
      before == 0 ? "" : fmt::format(" {:>+8.1f}%", 100 * (after / before - 1));
  return fmt::format("  {:<10} {:>12.2f} {:>12.2f}{}\n", name, before, after, change);
}

std::string Rows(const Pair& pair) {
  const auto& [before, after] = pair.sides;
  std::string text = fmt::format("\n{}\n", pair.name);
  if (before.launches != 1 || after.launches != 1)
    text += fmt::format("  {:<10} {:>12} {:>12}\n", "launches", before.launches, after.launches);
  text += Row("time", before.task_us, after.task_us);
  for (const Unit unit : {Unit::kLoad, Unit::kVector, Unit::kStore, Unit::kScalar}) {
    const int i = IndexOf(unit);
    text += Row(fmt::format("{} busy", kUnitNames[i]), before.busy_us[i], after.busy_us[i]);
  }
  return text;
}

std::string Conditions(const Summary& summary) {
  return Printable(summary.soc + summary.conditions) + (summary.calibrated ? "" : ", uncalibrated");
}

}  // namespace

Comparison Compare(const Summary& before, const Summary& after,
                   std::optional<double> max_slowdown) {
  Comparison result;
  result.table = "Times are predictions, not measurements.\n";
  result.table += Conditions(before) == Conditions(after)
                      ? fmt::format("A and B: {}\n", Conditions(before))
                      : fmt::format("The conditions differ.\nA: {}\nB: {}\n", Conditions(before),
                                    Conditions(after));
  result.table += fmt::format("\n  {:<10} {:>12} {:>12} {:>9}", "", "A (us)", "B (us)", "change");
  std::vector<Pair> pairs = PairUp(before, after);
  Pair all{"all kernels", {}};
  for (const Summary::Launch& launch : before.launches) all.sides[0].Add(launch);
  for (const Summary::Launch& launch : after.launches) all.sides[1].Add(launch);
  if (pairs.size() != 1) pairs.push_back(all);
  for (const Pair& pair : pairs) result.table += Rows(pair);
  if (!max_slowdown) return result;

  if (!all.InBoth()) result.failures.emplace_back("a profile with no launch cannot be judged");
  for (const Summary* summary : {&before, &after}) {
    for (const Summary::Launch& launch : summary->launches) {
      if (launch.completed) continue;
      result.failures.push_back(Printable(launch.kernel) + " failed, so its time means nothing");
      break;
    }
  }
  for (const Pair& pair : pairs) {
    const double was = pair.sides[0].task_us;
    const double is = pair.sides[1].task_us;
    if (!pair.InBoth() || (is - was) * 100 <= *max_slowdown * was) continue;
    result.failures.push_back(fmt::format("{}: {:.1f}% slower, and the limit is {:g}%", pair.name,
                                          100 * (is / was - 1), *max_slowdown));
  }
  return result;
}

}  // namespace ascsim::timing
