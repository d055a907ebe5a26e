// The longest block serves as a pattern for the kernel. An iteration starts wherever its first
// load comes round again, and the copies of all blocks' iterations are dealt out anew.
#include <algorithm>
#include <map>

#include "timing/advice/rewrites.h"

namespace ascsim::timing {
namespace {

using Kind = Action::Kind;

struct Block {
  const Step* begin;
  const Step* end;
};

std::vector<Block> ListBlocks(const RecordedLaunch& launch) {
  std::map<uint64_t, Block> by_index;
  for (const std::vector<Step>& steps : launch.cores) {
    Block* open = nullptr;
    for (const Step& step : steps) {
      if (launch.actions[step.action].kind == Kind::kBeginBlock) {
        open = &by_index[step.value];
        open->begin = &step;
      }
      if (open != nullptr) open->end = &step + 1;
    }
  }
  std::vector<Block> blocks;
  blocks.reserve(by_index.size());
  for (const auto& [index, block] : by_index) blocks.push_back(block);
  return blocks;
}

class Retiler {
 public:
  explicit Retiler(const RecordedLaunch& launch) : launch_(launch), blocks_(ListBlocks(launch)) {}

  std::optional<Rewrite> Run(uint32_t cores, uint32_t factor) {
    if (!FindLoop()) return std::nullopt;
    const uint64_t iterations = copies_[leader_].size();
    if (factor > 1 && (iterations < uint64_t{cores} * factor || !TilesAdjoin()))
      return std::nullopt;
    cores = static_cast<uint32_t>(std::min<uint64_t>(cores, iterations));
    changed_ = {launch_.kernel, launch_.chip, cores, 1, true, launch_.lines, launch_.actions, {}};
    changed_.vector_cores = cores;
    for (uint32_t core = 0; core < cores; ++core) {
      changed_.cores.push_back(
          Deal(core, iterations * core / cores, iterations * (core + 1) / cores, factor));
    }
    return Rewrite{std::move(changed_), leader_ / kUnitCount};
  }

 private:
  const Action& ActionOf(const Step& step) const { return launch_.actions[step.action]; }
  // Tells the copies in the source apart.
  static uint32_t PlaceOf(const Action& copy) {
    return copy.line * kUnitCount + IndexOf(copy.unit);
  }
  bool Leads(const Step& step) const {
    return ActionOf(step).Copies() && PlaceOf(ActionOf(step)) == leader_;
  }

  bool FindLoop() {
    const auto meets = [](const Action& action) { return action.kind == Kind::kAwait; };
    if (blocks_.empty() || std::any_of(launch_.actions.begin(), launch_.actions.end(), meets))
      return false;
    pattern_ = *std::max_element(blocks_.begin(), blocks_.end(), [](Block a, Block b) {
      return a.end - a.begin < b.end - b.begin;
    });
    std::vector<uint32_t> order;
    std::map<uint32_t, uint64_t> counts;
    for (const Step* step = pattern_.begin; step != pattern_.end; ++step) {
      if (ActionOf(*step).Copies() && counts[PlaceOf(ActionOf(*step))]++ == 0)
        order.push_back(PlaceOf(ActionOf(*step)));
    }
    if (order.empty()) return false;
    const auto repeated =
        std::find_if(order.begin(), order.end(), [&](uint32_t place) { return counts[place] > 1; });
    leader_ = repeated != order.end() ? *repeated : order.front();
    for (const Block& block : blocks_) {
      for (const Step* step = block.begin; step != block.end; ++step) {
        if (ActionOf(*step).Copies()) copies_[PlaceOf(ActionOf(*step))].push_back(step);
      }
    }
    return true;
  }

  // Whether a longer copy could do the work of several.
  bool TilesAdjoin() {
    const std::vector<const Step*>& copies = copies_[leader_];
    size_t adjoining = 0;
    for (size_t i = 1; i < copies.size(); ++i) {
      if (copies[i]->value == copies[i - 1]->value + ActionOf(*copies[i - 1]).burst_bytes)
        ++adjoining;
    }
    return adjoining * 2 >= copies.size();
  }

  uint32_t Scaled(uint32_t index, uint64_t factor) {
    const Action& original = launch_.actions[index];
    if (factor == 1 || (!original.Copies() && original.kind != Kind::kCompute)) return index;
    const auto [known, is_new] = scaled_.try_emplace({index, factor}, changed_.actions.size());
    if (is_new) {
      Action action = original;
      action.burst_bytes *= factor;
      action.cycles *= factor;
      action.conflict_cycles *= factor;
      action.collisions *= factor;
      changed_.Add(action);
    }
    return known->second;
  }

  // The steps of a core that does iterations `next` to `end`.
  std::vector<Step> Deal(uint32_t core, uint64_t next, uint64_t end, uint32_t factor) {
    const uint64_t iterations = copies_[leader_].size();
    std::vector<Step> steps;
    std::map<uint32_t, uint64_t> seen;  // Copies of each place in this iteration.
    while (next < end) {
      steps.push_back({pattern_.begin->action, 0, core});
      uint64_t current = 0;
      uint64_t joined = 0;  // 0 before the loop.
      for (const Step* from = pattern_.begin + 1; from != pattern_.end - 1; ++from) {
        if (Leads(*from)) {
          if (next == end) break;
          current = next;
          joined = std::min<uint64_t>(factor, end - next);
          next += joined;
          seen.clear();
        }
        Step& step = steps.emplace_back(*from);
        if (joined == 0) continue;
        const Action& action = ActionOf(*from);
        if (action.kind == Kind::kScalar) step.value *= joined;
        if (action.Copies()) {
          const std::vector<const Step*>& copies = copies_[PlaceOf(action)];
          const uint64_t at = current * copies.size() / iterations + seen[PlaceOf(action)]++;
          const Step& dealt = *copies[std::min<uint64_t>(at, copies.size() - 1)];
          step.action = dealt.action;
          step.value = dealt.value;
        }
        step.action = Scaled(step.action, joined);
      }
      steps.push_back(*(pattern_.end - 1));
    }
    return steps;
  }

  const RecordedLaunch& launch_;
  std::vector<Block> blocks_;
  Block pattern_{};
  uint32_t leader_ = 0;
  std::map<uint32_t, std::vector<const Step*>> copies_;  // By place, in order of blocks.
  std::map<std::pair<uint32_t, uint64_t>, uint32_t> scaled_;
  RecordedLaunch changed_;
};

}  // namespace

std::optional<Rewrite> Retile(const RecordedLaunch& launch, uint32_t cores, uint32_t factor) {
  return Retiler(launch).Run(cores, factor);
}

}  // namespace ascsim::timing
