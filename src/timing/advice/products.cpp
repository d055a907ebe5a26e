#include "timing/advice/products.h"

#include <algorithm>
#include <deque>
#include <map>
#include <tuple>

#include "timing/advice/buffers.h"

namespace ascsim::timing {
namespace {

using Kind = Action::Kind;

constexpr size_t IndexOf(Factor factor) { return static_cast<size_t>(factor); }

std::optional<Factor> FactorWrittenBy(const Action& action) {
  if (action.operands[0].In(Memory::kL0A)) return Factor::kA;
  if (action.operands[0].In(Memory::kL0B)) return Factor::kB;
  return std::nullopt;
}

bool Meets(const Action& action) {
  return action.kind == Kind::kSignal || action.kind == Kind::kAwait;
}

// Takes a load out of its queue: the four flags around it stay, but cost no queue calls.
class QueueSparer {
 public:
  explicit QueueSparer(RecordedLaunch& launch) : launch_(launch) {}

  void Spare(std::vector<Step>& steps, size_t load) {
    if (!launch_.actions[steps[load + 1].action].from_queue) return;
    MakePlain(steps[load - 1]);
    size_t at = load;
    for (const auto& [kind, unit] : {std::pair(Kind::kSet, Unit::kLoad),
                                     {Kind::kWait, Unit::kMte1},
                                     {Kind::kSet, Unit::kMte1}}) {
      for (; at < steps.size(); ++at) {
        const Action& action = launch_.actions[steps[at].action];
        if (action.kind != kind || action.unit != unit || action.peer == Unit::kCube) continue;
        MakePlain(steps[at]);
        break;
      }
    }
  }

 private:
  void MakePlain(Step& step) {
    Action plain = launch_.actions[step.action];
    if (!std::exchange(plain.from_queue, false)) return;
    const auto [known, is_new] = plain_.try_emplace(step.action, launch_.actions.size());
    if (is_new) launch_.Add(plain);
    step.action = known->second;
  }

  RecordedLaunch& launch_;
  std::map<uint32_t, uint32_t> plain_;
};

}  // namespace

Products::Products(const RecordedLaunch& launch) : launch_(launch) {
  std::vector<uint64_t> cycles(launch.actions.size());
  for (size_t core = launch.vector_cores; core < launch.cores.size(); ++core) {
    cores_.push_back(Follow(launch.cores[core]));
    MeasureL1(cores_.back(), launch.cores[core]);
    for (const Step& step : launch.cores[core]) {
      const Action& action = launch.actions[step.action];
      if (action.unit == Unit::kCube) cycles[step.action] += action.cycles;
    }
  }
  const auto most = std::max_element(cycles.begin(), cycles.end());
  if (most != cycles.end() && *most != 0) typical_ = &launch.actions[most - cycles.begin()];
}

// A load belongs to the factor and the tile that first take data from where it has put them.
Products::CubeCore Products::Follow(const std::vector<Step>& steps) {
  CubeCore core;
  core.purposes.resize(steps.size());
  struct Resident {
    size_t load;
    Extent extent;
    std::optional<size_t> last_tile;  // That has read it.
    bool Overlaps(const LocalOperand& other) const {
      return extent.begin < other.end && other.begin < extent.end;
    }
  };
  std::vector<Resident> in_l1;
  const auto evict = [&](auto is_gone) {
    in_l1.erase(std::remove_if(in_l1.begin(), in_l1.end(), is_gone), in_l1.end());
  };
  Tile open;
  bool has_sums = false;
  const auto use = [&](size_t load, Factor factor, bool is_first_use) {
    if (is_first_use) core.purposes[load] = {static_cast<uint32_t>(core.tiles.size()), factor};
    const Step*& first = open.first_load[IndexOf(factor)];
    if (first == nullptr) first = &steps[load];
  };
  for (size_t at = 0; at < steps.size(); ++at) {
    const Action& action = launch_.actions[steps[at].action];
    core.meetings += Meets(action) ? 1 : 0;
    if (!action.IsInstruction()) continue;
    core.purposes[at].tile = static_cast<uint32_t>(core.tiles.size());
    const std::optional<Factor> factor = FactorWrittenBy(action);
    if (action.kind == Kind::kLoad && factor) {
      use(at, *factor, true);
    } else if (action.kind == Kind::kLoad) {
      const LocalOperand& filled = action.operands[0];
      evict([&](const Resident& old) { return old.last_tile && old.Overlaps(filled); });
      in_l1.push_back({at, {filled.begin, filled.end}, std::nullopt});
    } else if (action.unit == Unit::kMte1 && !factor) {
      evict([&](const Resident& bias) { return bias.Overlaps(action.operands[1]); });
    } else if (action.unit == Unit::kMte1) {
      for (Resident& each : in_l1) {
        if (each.last_tile == core.tiles.size() || !each.Overlaps(action.operands[1])) continue;
        if (each.last_tile) {
          core.reuses.push_back({at, each.load});
          stays_in_l1_[IndexOf(*factor)] = true;
        }
        use(each.load, *factor, !each.last_tile);
        open.bytes[IndexOf(*factor)] += launch_.actions[steps[each.load].action].Bytes();
        each.last_tile = core.tiles.size();
      }
    } else if (action.unit == Unit::kCube) {
      has_sums = true;
    } else if (action.unit == Unit::kFixpipe && action.kind == Kind::kStore) {
      if (std::exchange(has_sums, false)) {
        for (size_t i = 0; i < 2; ++i) {
          if (open.first_load[i] != nullptr) continue;
          stays_in_l0_[i] = true;
          if (!core.tiles.empty()) open.first_load[i] = core.tiles.back().first_load[i];
        }
        open.store = &steps[at];
        core.tiles.push_back(std::exchange(open, {}));
      }
      if (core.tiles.empty()) continue;
      core.tiles.back().end = at + 1;
      core.purposes[at].tile = static_cast<uint32_t>(core.tiles.size() - 1);
    }
  }
  return core;
}

void Products::MeasureL1(const CubeCore& core, const std::vector<Step>& steps) {
  ForBothFactors<std::map<LocalAddress, LocalAddress>> ends;  // Of buffers, by their starts.
  for (size_t at = 0; at < steps.size(); ++at) {
    const std::optional<Factor> factor = core.purposes[at].factor;
    const LocalOperand& filled = launch_.actions[steps[at].action].operands[0];
    if (!factor || !filled.In(Memory::kL1)) continue;
    LocalAddress& end = ends[IndexOf(*factor)][filled.begin];
    end = std::max(end, filled.end);
  }
  for (size_t i = 0; i < 2; ++i) {
    std::vector<Extent> buffers;
    for (const auto& [begin, end] : ends[i]) buffers.push_back({begin, end});
    uint64_t bytes = 0;
    for (const Extent& extent : Merged(std::move(buffers))) bytes += extent.end - extent.begin;
    l1_bytes_[i] = std::max(l1_bytes_[i], bytes);
    for (const Tile& tile : core.tiles) tile_bytes_[i] = std::max(tile_bytes_[i], tile.bytes[i]);
  }
}

bool Products::KeepsDepth(ForBothFactors<uint32_t> joined) const {
  return l1_bytes_[0] * joined[0] + l1_bytes_[1] * joined[1] <= launch_.chip->BytesOf(Memory::kL1);
}

// Larger tiles first cost L1 its second part of a factor, and then the factor no longer stays.
ForBothFactors<uint64_t> Products::PartsKept(ForBothFactors<uint32_t> joined) const {
  uint64_t least = 0;
  for (size_t i = 0; i < 2; ++i) least += std::min(tile_bytes_[i], l1_bytes_[i]) * joined[i];
  ForBothFactors<uint64_t> parts{};
  for (size_t i = 0; i < 2; ++i) {
    if (!stays_in_l1_[i] || least > launch_.chip->BytesOf(Memory::kL1)) continue;
    parts[i] = KeepsDepth(joined) ? std::max<uint64_t>(l1_bytes_[i] / tile_bytes_[i], 1) : 1;
  }
  return parts;
}

// A core does its new tiles with the steps of as many old ones, from the first on. So every flag
// that it waits for has been set. A new tile loads what L1 would not hold for it, whether or not
// the old one did.
class Products::Regrouper {
 public:
  Regrouper(const Products& products, ForBothFactors<uint32_t> joined)
      : products_(products), launch_(products.launch_), joined_(joined) {}

  std::optional<RecordedLaunch> Run(uint32_t cores) && {
    if (!FindGrid()) return std::nullopt;
    const std::vector<CubeCore>& old = products_.cores_;
    const size_t longest = std::max_element(old.begin(), old.end(),
                                            [](const CubeCore& a, const CubeCore& b) {
                                              return a.tiles.size() < b.tiles.size();
                                            }) -
                           old.begin();
    const bool meets = old[longest].meetings != 0;
    if (meets && (cores != old.size() || old[longest].meetings >= old[longest].tiles.size()))
      return std::nullopt;
    if (!meets) cores = static_cast<uint32_t>(std::min<size_t>(cores, tiles_.size()));
    changed_.chip = launch_.chip;
    changed_.actions = launch_.actions;
    Action follow;
    follow.kind = Kind::kFollow;
    follow.core = CoreKind::kCube;
    follow.unit = Unit::kMte1;
    follow.peer = Unit::kLoad;
    await_load_ = changed_.Add(follow);
    changed_.blocks = changed_.cube_cores = cores;
    changed_.vector_cores = launch_.vector_cores;
    changed_.cores.assign(launch_.cores.begin(), launch_.cores.begin() + launch_.vector_cores);
    for (size_t core = 0; core < cores; ++core) {
      const size_t first = tiles_.size() * core / cores;
      const size_t count = tiles_.size() * (core + 1) / cores - first;
      const size_t pattern = meets ? core : longest;
      if (count > old[pattern].tiles.size()) return std::nullopt;
      changed_.cores.push_back(Deal(pattern, first, count));
      changed_.cores.back().front().value = core;
    }
    return std::move(changed_);
  }

 private:
  struct NewTile {
    const Tile* corner;
    ForBothFactors<uint32_t> joined;
  };

  bool FindGrid() {
    ForBothFactors<std::map<uint64_t, const Step*>> parts;  // Of each factor, by address.
    for (const CubeCore& core : products_.cores_) {
      for (const Tile& tile : core.tiles) {
        for (size_t i = 0; i < 2; ++i) {
          if (tile.first_load[i] == nullptr) return false;
          parts[i].emplace(tile.first_load[i]->value, tile.first_load[i]);
        }
      }
    }
    ForBothFactors<std::map<uint64_t, uint32_t>> corners;  // And how many parts each stands for.
    for (size_t i = 0; i < 2; ++i) {
      // Where a factor stays in L0, the order of the tiles along the other must stay as it is.
      if (parts[i].size() < joined_[i] || (joined_[i] > 1 && products_.stays_in_l0_[1 - i]))
        return false;
      size_t index = 0;
      for (const auto& [address, load] : parts[i]) {
        if (index++ % joined_[i] == 0) corners[i][address] = 0;
        ++corners[i].rbegin()->second;
      }
      if (joined_[i] == 1) continue;
      const auto& [address, load] = *parts[i].begin();
      const Action& narrow = launch_.actions[load->action];
      Action wide = narrow;
      if (!Widen(wide, std::next(parts[i].begin())->first - address, 2)) return false;
      grows_by_bursts_[i] = wide.bursts != narrow.bursts;
    }
    for (const CubeCore& core : products_.cores_) {
      for (const Tile& tile : core.tiles) {
        const auto a = corners[0].find(tile.first_load[0]->value);
        const auto b = corners[1].find(tile.first_load[1]->value);
        if (a != corners[0].end() && b != corners[1].end())
          tiles_.push_back({&tile, {a->second, b->second}});
      }
    }
    return !tiles_.empty();
  }

  uint32_t Scaled(uint32_t index, std::optional<Factor> loaded, ForBothFactors<uint32_t> joined) {
    const auto [known, is_new] =
        scaled_.try_emplace({index, loaded, joined}, changed_.actions.size());
    if (!is_new) return known->second;
    Action action = launch_.actions[index];
    if (loaded) {
      const size_t i = IndexOf(*loaded);
      grows_by_bursts_[i] ? action.bursts *= joined[i] : action.burst_bytes *= joined[i];
    } else if (const std::optional<Factor> factor = FactorWrittenBy(action)) {
      action.cycles *= joined[IndexOf(*factor)];
    } else if (action.unit == Unit::kCube) {
      action.cycles *= uint64_t{joined[0]} * joined[1];
    } else if (action.kind == Kind::kStore) {
      action.burst_bytes *= joined[1];
      action.bursts > 1 ? action.bursts *= joined[0] : action.burst_bytes *= joined[0];
    }
    return changed_.Add(action);
  }

  // For each of a core's new tiles, whether it finds its part of each factor in L1.
  std::vector<ForBothFactors<bool>> FindKept(size_t first, size_t count) const {
    const ForBothFactors<uint64_t> room = products_.PartsKept(joined_);
    std::vector<ForBothFactors<bool>> kept(count);
    for (size_t i = 0; i < 2; ++i) {
      std::deque<uint64_t> parts;
      for (size_t index = 0; index < count; ++index) {
        const uint64_t part = tiles_[first + index].corner->first_load[i]->value;
        kept[index][i] = std::find(parts.begin(), parts.end(), part) != parts.end();
        if (!kept[index][i]) parts.push_back(part);
        if (parts.size() > room[i]) parts.pop_front();
      }
    }
    return kept;
  }

  // An instruction of the old tile, as the new one needs it.
  Step Moved(Step step, std::optional<Factor> loaded, const Tile& old, const NewTile& tile) {
    const Action& action = launch_.actions[step.action];
    uint64_t address = step.value;
    if (loaded) {
      address += tile.corner->first_load[IndexOf(*loaded)]->value -
                 old.first_load[IndexOf(*loaded)]->value;
    } else if (action.kind == Kind::kStore && action.unit == Unit::kFixpipe) {
      address += tile.corner->store->value - old.store->value;
    }
    // A load that came before its tile's first in GM must not end up before all memory.
    if (static_cast<int64_t>(address) >= 0) step.value = address;
    step.action = Scaled(step.action, loaded, tile.joined);
    return step;
  }

  std::vector<Step> Deal(size_t pattern, size_t first, size_t count) {
    const CubeCore& core = products_.cores_[pattern];
    const std::vector<Step>& from = launch_.cores[launch_.vector_cores + pattern];
    const size_t end = count == 0 ? 1 : core.tiles[count - 1].end;
    const std::vector<ForBothFactors<bool>> kept = FindKept(first, count);
    auto reuse = core.reuses.begin();
    std::vector<Step> steps;
    for (size_t at = 0; at < from.size(); ++at) {
      Step step = from[at];
      const Action& action = launch_.actions[step.action];
      if (at >= end && !Meets(action) && at + 1 != from.size()) continue;
      if (action.IsInstruction()) {
        const auto [index, factor] = core.purposes[at];
        if (index >= count) continue;
        const NewTile& tile = tiles_[first + index];
        const Tile& old = core.tiles[index];
        for (; reuse != core.reuses.end() && reuse->reader <= at; ++reuse) {
          const std::optional<Factor> reused = core.purposes[reuse->load].factor;
          if (!reused || kept[index][IndexOf(*reused)]) continue;
          steps.push_back(Moved(from[reuse->load], reused, old, tile));
          steps.back().wakes = 1U << timing::IndexOf(Unit::kMte1);
          steps.push_back({await_load_, 0, 0, 0});
        }
        if (factor && kept[index][IndexOf(*factor)] && step.wakes == 0) continue;
        step = Moved(step, factor, old, tile);
      }
      steps.push_back(step);
    }
    return steps;
  }

  const Products& products_;
  const RecordedLaunch& launch_;
  ForBothFactors<uint32_t> joined_;
  ForBothFactors<bool> grows_by_bursts_{};  // A larger load has more bursts, not longer ones.
  std::vector<NewTile> tiles_;
  uint32_t await_load_ = 0;  // The action that makes MTE1 wait for an added load.
  std::map<std::tuple<uint32_t, std::optional<Factor>, ForBothFactors<uint32_t>>, uint32_t> scaled_;
  RecordedLaunch changed_;
};

std::optional<RecordedLaunch> Products::Regroup(ForBothFactors<uint32_t> joined,
                                                uint32_t cores) const {
  return Regrouper(*this, joined).Run(cores);
}

std::optional<Products::Keeping> Products::KeepInL1(Factor factor) const {
  const auto for_each_load = [&](size_t core, auto visit) {
    const std::vector<Step>& steps = launch_.cores[launch_.vector_cores + core];
    for (size_t at = 0; at < steps.size(); ++at) {
      const Action& action = launch_.actions[steps[at].action];
      if (action.kind == Kind::kLoad && action.operands[0].In(Memory::kL1))
        visit(at, steps[at].value, action, cores_[core].purposes[at].factor == factor);
    }
  };
  std::vector<Extent> others;
  for_each_load(0, [&](size_t, uint64_t, const Action& load, bool is_kept) {
    if (!is_kept) others.push_back({load.operands[0].begin, load.operands[0].end});
  });
  uint64_t room = launch_.chip->BytesOf(Memory::kL1);
  for (const Extent& extent : Merged(std::move(others))) room -= extent.end - extent.begin;

  Keeping keeping{{launch_, 0}, 0};
  const uint32_t nothing = keeping.launch.Add({});
  QueueSparer sparer(keeping.launch);
  // MDL brings all the steps along K that it keeps in one copy.
  const bool joins =
      std::any_of(launch_.actions.begin(), launch_.actions.end(), [](const auto& it) {
        return it.kind == Kind::kScalar && it.job == ScalarJob::kMatmulMdlStep;
      });
  std::map<std::pair<uint32_t, uint32_t>, uint32_t> joined;  // Of two actions.
  const auto join = [&](Step& earlier, const Step& later) {
    Action both = keeping.launch.actions[earlier.action];
    const Action& more = launch_.actions[later.action];
    if (later.value != earlier.value + both.burst_bytes || both.bursts != more.bursts) return false;
    both.burst_bytes += more.burst_bytes;
    const auto [known, is_new] =
        joined.try_emplace({earlier.action, later.action}, keeping.launch.actions.size());
    if (is_new) keeping.launch.Add(both);
    earlier.action = known->second;
    return true;
  };
  for (size_t core = 0; core < cores_.size(); ++core) {
    std::map<uint64_t, uint64_t> arrivals;  // For each address, what had been loaded before it.
    uint64_t loaded = 0;
    std::vector<Step>& steps = keeping.launch.cores[launch_.vector_cores + core];
    Step* latest = nullptr;  // Of the loads that stay.
    for_each_load(core, [&](size_t at, uint64_t address, const Action& load, bool is_kept) {
      if (!is_kept) return;
      const auto [known, is_new] = arrivals.try_emplace(address, loaded);
      if (is_new || loaded - known->second > room) {
        known->second = std::exchange(loaded, loaded + load.Bytes());
        if (joins && latest != nullptr && join(*latest, steps[at])) {
          steps[at].action = nothing;
        } else {
          latest = &steps[at];
        }
        return;
      }
      keeping.bytes = std::max(keeping.bytes, loaded - known->second);
      keeping.line = load.line;
      steps[at].action = nothing;
      sparer.Spare(steps, at);
    });
  }
  if (keeping.bytes == 0) return std::nullopt;
  return keeping;
}

}  // namespace ascsim::timing
