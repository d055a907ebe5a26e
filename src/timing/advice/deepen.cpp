// Longer steps along K. Each tile loses a run of steps from its middle, where flags and buffers
// come round in a steady pattern, and the steps that stay do the work of all.
#include <algorithm>
#include <map>

#include "timing/advice/buffers.h"
#include "timing/advice/products.h"

namespace ascsim::timing {

class Products::Deepener {
 public:
  Deepener(const Products& products, uint32_t factor)
      : products_(products), launch_(products.launch_), factor_(factor), changed_(launch_) {}

  std::optional<RecordedLaunch> Run() && {
    for (size_t core = 0; core < products_.cores_.size(); ++core) {
      if (!Rewrite(products_.cores_[core], changed_.cores[launch_.vector_cores + core]))
        return std::nullopt;
    }
    return std::move(changed_);
  }

 private:
  using Kind = Action::Kind;
  // The loads of one factor for one tile.
  using Group = std::pair<uint32_t, Factor>;

  const Action& ActionOf(const Step& step) const { return launch_.actions[step.action]; }

  // The steps from `begin` to `end` are to go. Flags that they would have waited for take the ids
  // of those that they would have left raised, since Matmul's ids rotate. False if the two differ
  // in number.
  bool Splice(std::vector<Step>& steps, size_t begin, size_t end) const {
    using Route = std::pair<Unit, Unit>;
    std::map<Route, std::vector<size_t>> awaited, left;  // Both are positions of sets.
    for (size_t at = begin; at < end; ++at) {
      const Action& action = ActionOf(steps[at]);
      if (action.kind == Kind::kSignal || action.kind == Kind::kAwait) return false;
      if (action.kind == Kind::kSet) left[{action.unit, action.peer}].push_back(at);
      if (action.kind != Kind::kWait) continue;
      const auto sets_it = [&](size_t set) {
        return ActionOf(steps[set]).kind == Kind::kSet && ActionOf(steps[set]).flag == action.flag;
      };
      std::vector<size_t>& sets = left[{action.peer, action.unit}];
      if (const auto set = std::find_if(sets.begin(), sets.end(), sets_it); set != sets.end()) {
        sets.erase(set);
        continue;
      }
      size_t set = begin - 1;
      while (set != 0 && !sets_it(set)) --set;
      if (set == 0) return false;
      awaited[{action.peer, action.unit}].push_back(set);
    }
    for (const auto& [route, sets] : left) {
      std::vector<size_t>& earlier = awaited[route];
      if (earlier.size() != sets.size()) return false;
      std::sort(earlier.begin(), earlier.end());
      for (size_t i = 0; i < sets.size(); ++i) steps[earlier[i]].action = steps[sets[i]].action;
    }
    return true;
  }

  // Says which steps stay. Empty if a tile's steps do not divide evenly.
  std::vector<bool> ChooseSteps(const CubeCore& core, std::vector<Step>& steps) const {
    std::vector<std::vector<size_t>> products(core.tiles.size() + 1);
    for (size_t at = 0; at < steps.size(); ++at) {
      const Action& action = ActionOf(steps[at]);
      if (action.IsInstruction() && action.unit == Unit::kCube)
        products[core.purposes[at].tile].push_back(at);
    }
    std::vector<bool> stays(steps.size(), true);
    for (const std::vector<size_t>& tile : products) {
      if (tile.size() % factor_ != 0) return {};
      if (tile.empty()) continue;
      const size_t left = tile.size() / factor_;
      const size_t before = (left - 1) / 2;
      const size_t begin = tile[before] + 1;
      const size_t end = tile[before + tile.size() - left] + 1;
      if (!Splice(steps, begin, end)) return {};
      // A hand-over by unit flags belongs to the tile, and not to one of its steps.
      for (size_t at = begin; at < end; ++at)
        stays[at] = (ActionOf(steps[at]).flag & Action::kUnitFlag) != 0;
    }
    return stays;
  }

  // `distance` is from a load to the next of its group.
  std::optional<uint32_t> Scaled(uint32_t index, uint64_t distance) {
    const auto [known, is_new] = scaled_.try_emplace({index, distance}, changed_.actions.size());
    if (!is_new) return known->second;
    Action action = launch_.actions[index];
    action.cycles *= factor_;
    if (action.Transfers() && !Widen(action, distance, factor_)) return std::nullopt;
    return changed_.Add(action);
  }

  bool Rewrite(const CubeCore& core, std::vector<Step>& steps) {
    const std::vector<bool> stays = ChooseSteps(core, steps);
    if (stays.empty()) return false;
    std::map<Group, std::vector<uint64_t>> addresses;
    for (size_t at = 0; at < steps.size(); ++at) {
      if (const auto& [tile, factor] = core.purposes[at]; factor)
        addresses[{tile, *factor}].push_back(steps[at].value);
    }
    std::map<Group, size_t> done;
    std::vector<Step> fewer;
    for (size_t at = 0; at < steps.size(); ++at) {
      if (!stays[at]) continue;
      Step& step = fewer.emplace_back(steps[at]);
      const Action& action = ActionOf(step);
      const auto& [tile, factor] = core.purposes[at];
      uint64_t distance = 0;
      if (factor) {
        const std::vector<uint64_t>& all = addresses[{tile, *factor}];
        const size_t first = (done[{tile, *factor}] += factor_) - factor_;
        if (first + factor_ > all.size()) return false;
        step.value = all[first];
        distance = all[first + 1] - all[first];
      } else if (action.kind != Kind::kCompute ||
                 !(action.unit == Unit::kCube || action.operands[0].In(Memory::kL0A) ||
                   action.operands[0].In(Memory::kL0B))) {
        continue;
      }
      const std::optional<uint32_t> scaled = Scaled(step.action, distance);
      if (!scaled) return false;
      step.action = *scaled;
    }
    steps = std::move(fewer);
    return std::all_of(addresses.begin(), addresses.end(),
                       [&](const auto& group) { return done[group.first] == group.second.size(); });
  }

  const Products& products_;
  const RecordedLaunch& launch_;
  uint32_t factor_;
  RecordedLaunch changed_;
  std::map<std::pair<uint32_t, uint64_t>, uint32_t> scaled_;
};

std::optional<RecordedLaunch> Products::Deepen(uint32_t factor) const {
  return Deepener(*this, factor).Run();
}

}  // namespace ascsim::timing
