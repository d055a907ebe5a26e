#include "timing/report/pairing.h"

#include <algorithm>
#include <deque>
#include <map>

namespace ascsim::timing {
namespace {

using Side = KernelPair::Side;

void Merge(Totals& sum, const Totals& more) {
  sum.launches += more.launches;
  sum.failed += more.failed;
  sum.task_us += more.task_us;
  sum.most_us = std::max(sum.most_us, more.most_us);
  for (int unit = 0; unit < kUnitCount; ++unit) sum.busy_us[unit] += more.busy_us[unit];
}

std::vector<Side> KernelsOf(const Summary& summary, bool by_instance) {
  std::vector<Side> kernels;
  std::map<std::string_view, size_t> indexes;
  const auto side_of = [&](std::string_view kernel) -> Side& {
    const std::string_view name = by_instance ? kernel : TemplateName(kernel);
    const auto [known, is_new] = indexes.try_emplace(name, kernels.size());
    if (is_new) kernels.push_back({std::string(name), {}, {}});
    return kernels[known->second];
  };
  for (const auto& [kernel, totals] : summary.kernels) Merge(side_of(kernel).totals, totals);
  for (const ListedLaunch& launch : summary.launches)
    side_of(launch.figures.kernel).launches.push_back(&launch);
  return kernels;
}

// Gives lone kernels the spare ones that have the same key, in order, if they are equally many.
template <typename Key>
void Match(std::vector<KernelPair>& pairs, std::vector<Side>& spare, Key key) {
  std::map<std::string, std::pair<std::vector<KernelPair*>, std::vector<Side*>>> groups;
  for (KernelPair& pair : pairs) {
    if (pair.after.name.empty()) groups[key(pair.before.name)].first.push_back(&pair);
  }
  for (Side& side : spare) groups[key(side.name)].second.push_back(&side);
  for (const auto& [name, group] : groups) {
    const auto& [lone, offered] = group;
    for (size_t i = 0; lone.size() == offered.size() && i < lone.size(); ++i)
      lone[i]->after = std::exchange(*offered[i], {});
  }
  const auto is_taken = [](const Side& side) { return side.name.empty(); };
  spare.erase(std::remove_if(spare.begin(), spare.end(), is_taken), spare.end());
}

// The bytes that a launch stores stand for its shape, since tuning seldom changes them.
void PairLaunches(KernelPair& pair) {
  const auto& before = pair.before.launches;
  const auto& after = pair.after.launches;
  if (before.size() < pair.before.totals.launches || after.size() < pair.after.totals.launches) {
    // Of a very long run only the start is listed whole, so nothing but numbers can be matched.
    std::map<uint64_t, const ListedLaunch*> numbered;
    for (const ListedLaunch* launch : after) numbered[launch->number] = launch;
    for (const ListedLaunch* launch : before) {
      const auto other = numbered.find(launch->number);
      if (other != numbered.end() && pair.before.totals.launches == pair.after.totals.launches)
        pair.launches.emplace_back(launch, other->second);
    }
    return;
  }
  std::map<uint64_t, std::deque<const ListedLaunch*>> by_shape;
  for (const ListedLaunch* launch : after) by_shape[launch->figures.stored_bytes].push_back(launch);
  for (const ListedLaunch* launch : before) {
    std::deque<const ListedLaunch*>& others = by_shape[launch->figures.stored_bytes];
    if (others.empty()) continue;
    pair.launches.emplace_back(launch, others.front());
    others.pop_front();
  }
  if (before.size() != after.size() || pair.launches.size() == before.size()) return;
  pair.launches.clear();
  for (size_t i = 0; i < before.size(); ++i) pair.launches.emplace_back(before[i], after[i]);
}

}  // namespace

std::string KernelPair::Name() const {
  if (before.name.empty() || before.name == after.name) return after.name;
  return after.name.empty() ? before.name : before.name + " -> " + after.name;
}

std::vector<KernelPair> PairUp(const Summary& before, const Summary& after) {
  const bool by_instance = before.names_instances && after.names_instances;
  std::vector<KernelPair> pairs;
  for (Side& side : KernelsOf(before, by_instance)) pairs.push_back({std::move(side), {}, {}});
  std::vector<Side> spare = KernelsOf(after, by_instance);
  Match(pairs, spare, [](const std::string& name) { return name; });
  Match(pairs, spare, [](const std::string& name) { return std::string(TemplateName(name)); });
  // If each profile has one kernel left, it was renamed.
  if (spare.size() == 1) Match(pairs, spare, [](const std::string&) { return std::string(); });
  for (Side& side : spare) pairs.push_back({{}, std::move(side), {}});
  for (KernelPair& pair : pairs) PairLaunches(pair);
  return pairs;
}

}  // namespace ascsim::timing
