// The longest block serves as a pattern for the kernel. An iteration starts wherever its first
// stream of data comes round again, and the copies of all blocks' iterations are dealt out anew.
#include <algorithm>
#include <map>

#include "timing/advice/buffers.h"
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
  for (size_t core = 0; core < launch.vector_cores; ++core) {
    Block* open = nullptr;
    for (const Step& step : launch.cores[core]) {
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

// Whether it belongs to the calculation on a tile, rather than to bringing the tile in or out.
bool Calculates(const Action& action) {
  const auto inside = [](Unit unit) { return unit == Unit::kVector || unit == Unit::kScalar; };
  if (action.kind == Kind::kSet || action.kind == Kind::kWait)
    return action.unit == Unit::kScalar || action.peer == Unit::kScalar;
  return inside(action.unit) && action.kind != Kind::kDrainAll && action.kind != Kind::kBeginBlock;
}

class Retiler {
 public:
  explicit Retiler(const RecordedLaunch& launch)
      : launch_(launch), buffers_(launch), blocks_(ListBlocks(launch)) {}

  std::optional<Retiling> Run(uint32_t cores, uint32_t factor) {
    const auto ties_cores = [](const Action& action) {
      return action.kind == Kind::kAwait ||
             (action.core == CoreKind::kCube && action.IsInstruction());
    };
    if (std::any_of(launch_.actions.begin(), launch_.actions.end(), ties_cores))
      return factor > 1 && cores == launch_.vector_cores ? JoinInPlace(factor) : std::nullopt;
    if (!FindLoop()) return std::nullopt;
    const uint64_t iterations = copies_[leader_].size();
    if (factor > 1 && (iterations < uint64_t{cores} * factor || !TilesAdjoin()))
      return std::nullopt;
    cores = static_cast<uint32_t>(std::min<uint64_t>(cores, iterations));
    changed_.chip = launch_.chip;
    changed_.blocks = changed_.vector_cores = cores;
    changed_.actions = launch_.actions;
    for (uint32_t core = 0; core < cores; ++core) {
      changed_.cores.push_back(
          Deal(core, iterations * core / cores, iterations * (core + 1) / cores, factor));
    }
    return Retiling{{std::move(changed_), ActionOf(*copies_[leader_].front()).line}, by_rows_};
  }

 private:
  const Action& ActionOf(const Step& step) const { return launch_.actions[step.action]; }
  bool Leads(const Step& step) const {
    return ActionOf(step).Copies() && buffers_.StreamOf(step) == leader_;
  }

  uint64_t BytesCopied(const Step* begin, const Step* end) const {
    uint64_t bytes = 0;
    for (const Step* step = begin; step != end; ++step) {
      const Action& action = changed_.actions[step->action];
      if (action.Copies()) bytes += action.Bytes();
    }
    return bytes;
  }

  // Takes each stretch between two of a core's meetings with others as a kernel of one block.
  std::optional<Retiling> JoinInPlace(uint32_t factor) {
    changed_ = launch_;
    in_place_ = true;
    std::optional<uint32_t> line;
    bool by_rows = false;
    const auto bounds = [&](const Step& step) {
      const Kind kind = ActionOf(step).kind;
      return kind == Kind::kSignal || kind == Kind::kAwait || kind == Kind::kBeginBlock;
    };
    for (uint32_t core = 0; core < launch_.vector_cores; ++core) {
      const std::vector<Step>& from = launch_.cores[core];
      if (from.empty()) continue;
      std::vector<Step> steps = {from.front()};
      for (const Step* begin = from.data(); begin != &from.back();) {
        const Step* last = std::find_if(begin + 1, &from.back(), bounds);
        const std::vector<Step> joined = JoinStretch({begin, last + 1}, factor);
        if (joined.empty()) {
          steps.insert(steps.end(), begin + 1, last + 1);
        } else {
          steps.insert(steps.end(), joined.begin() + 1, joined.end());
          by_rows |= by_rows_;
          if (copies_[leader_].size() >= factor) line = ActionOf(*copies_[leader_].front()).line;
        }
        begin = last;
      }
      changed_.cores[core] = std::move(steps);
    }
    if (!line) return std::nullopt;
    return Retiling{{std::move(changed_), *line}, by_rows};
  }

  // Empty if it has no loop to join, or if copies that follow the loop would be lost.
  std::vector<Step> JoinStretch(Block stretch, uint32_t factor) {
    blocks_ = {stretch};
    if (!FindLoop() || copies_[leader_].size() < 2 || !TilesAdjoin()) return {};
    std::vector<Step> steps = Deal(0, 0, copies_[leader_].size(), factor);
    const bool is_whole = BytesCopied(steps.data(), steps.data() + steps.size()) >=
                          BytesCopied(stretch.begin, stretch.end);
    return is_whole ? steps : std::vector<Step>{};
  }

  bool FindLoop() {
    if (blocks_.empty()) return false;
    copies_.clear();
    by_rows_ = false;
    pattern_ = *std::max_element(blocks_.begin(), blocks_.end(), [](Block a, Block b) {
      return a.end - a.begin < b.end - b.begin;
    });
    std::vector<Stream> order;
    std::map<Stream, uint64_t> counts;
    for (const Step* step = pattern_.begin; step != pattern_.end; ++step) {
      const Op op = ActionOf(*step).op;
      by_rows_ |= op == Op::kReduceSum || op == Op::kReduceMax || op == Op::kReduceMin;
      if (ActionOf(*step).Copies() && counts[buffers_.StreamOf(*step)]++ == 0)
        order.push_back(buffers_.StreamOf(*step));
    }
    if (order.empty()) return false;
    const auto repeated =
        std::find_if(order.begin(), order.end(), [&](Stream stream) { return counts[stream] > 1; });
    leader_ = repeated != order.end() ? *repeated : order.front();
    for (const Block& block : blocks_) {
      for (const Step* step = block.begin; step != block.end; ++step) {
        if (ActionOf(*step).Copies()) copies_[buffers_.StreamOf(*step)].push_back(step);
      }
    }
    return true;
  }

  // Whether a longer copy could do the work of several.
  bool TilesAdjoin() {
    const std::vector<const Step*>& copies = copies_[leader_];
    size_t adjoining = 0;
    for (size_t i = 1; i < copies.size(); ++i) {
      Action earlier = ActionOf(*copies[i - 1]);
      if (Widen(earlier, copies[i]->value - copies[i - 1]->value, 2)) ++adjoining;
    }
    return adjoining * 2 >= copies.size();
  }

  // `distance` is from a copy to the next of its stream.
  uint32_t Scaled(uint32_t index, uint32_t factor, uint64_t distance = 0) {
    if (factor == 1) return index;
    const auto [known, is_new] = scaled_.try_emplace({index, factor}, changed_.actions.size());
    if (is_new) {
      Action action = launch_.actions[index];
      if (!Widen(action, distance, factor)) action.burst_bytes *= factor;
      action.cycles *= factor;
      action.conflict_cycles *= factor;
      action.collisions *= factor;
      changed_.Add(action);
    }
    return known->second;
  }

  // The copy that takes the place of `from` in iteration `current`, where it is the `nth`.
  Step DealCopy(const Step& from, uint64_t current, uint64_t nth, uint32_t joined) {
    const std::vector<const Step*>& copies = copies_[buffers_.StreamOf(from)];
    const size_t last = copies.size() - 1;
    const size_t at = std::min(current * copies.size() / copies_[leader_].size() + nth, last);
    const Step& dealt = *copies[at];
    const uint64_t distance = copies[std::min(at + 1, last)]->value - dealt.value;
    return {Scaled(dealt.action, joined, distance), from.wakes, dealt.allocation, dealt.value};
  }

  // Goes through the calculation that ends `steps` again, for each further row.
  void RepeatCalculation(std::vector<Step>& steps, size_t first, uint32_t rows) const {
    const size_t end = steps.size();
    for (uint32_t row = 1; row < rows; ++row) {
      for (size_t i = first; i < end; ++i) {
        const Step step = steps[i];
        const Action& action = ActionOf(step);
        const bool awaits_copy = action.kind == Kind::kFollow && action.peer != Unit::kVector;
        if (!awaits_copy) steps.push_back(step);
      }
    }
  }

  // The pattern's steps from `rest` on are left out, but for the flags whose other end lies outside
  // them. So what follows finds each flag as it did before.
  void KeepOpenFlags(const Step* rest, std::vector<Step>& steps) const {
    std::vector<Step> open;
    for (; rest != pattern_.end - 1; ++rest) {
      const Action& action = ActionOf(*rest);
      if (action.kind != Kind::kSet && action.kind != Kind::kWait) continue;
      const auto set = std::find_if(open.begin(), open.end(), [&](const Step& step) {
        return ActionOf(step).kind == Kind::kSet && ActionOf(step).flag == action.flag;
      });
      if (action.kind == Kind::kWait && set != open.end()) {
        open.erase(set);
      } else {
        open.push_back(*rest);
      }
    }
    steps.insert(steps.end(), open.begin(), open.end());
  }

  // The steps of a core that does iterations `next` to `end`.
  std::vector<Step> Deal(uint32_t core, uint64_t next, uint64_t end, uint32_t factor) {
    std::vector<Step> steps;
    std::map<Stream, uint64_t> seen;  // Copies of each stream in this iteration.
    while (next < end) {
      const uint64_t first = next;
      steps.push_back({pattern_.begin->action, 0, 0, core});
      uint64_t current = 0;
      uint32_t joined = 0;  // 0 before the loop.
      size_t calculation = steps.size();
      for (const Step* from = pattern_.begin + 1; from != pattern_.end - 1; ++from) {
        const Action& action = ActionOf(*from);
        if (by_rows_ && Calculates(action)) {
          steps.push_back(*from);
          continue;
        }
        const auto computes = [&](const Step& step) {
          return ActionOf(step).kind == Kind::kCompute;
        };
        if (by_rows_ &&
            std::any_of(steps.begin() + static_cast<ptrdiff_t>(calculation), steps.end(), computes))
          RepeatCalculation(steps, calculation, joined);
        if (Leads(*from)) {
          if (next == end) {
            if (in_place_) KeepOpenFlags(from, steps);
            break;
          }
          current = next;
          joined = static_cast<uint32_t>(std::min<uint64_t>(factor, end - next));
          next += joined;
          seen.clear();
        }
        Step step = *from;
        if (joined != 0 && action.Copies())
          step = DealCopy(*from, current, seen[buffers_.StreamOf(*from)]++, joined);
        if (joined != 0 && action.kind == Kind::kCompute) step.action = Scaled(step.action, joined);
        if (joined != 0 && action.kind == Kind::kScalar && action.job != ScalarJob::kArithmetic)
          step.value *= joined;
        steps.push_back(step);
        calculation = steps.size();
      }
      steps.push_back(*(pattern_.end - 1));
      if (next == first) break;  // The only leading copy is the pattern's last step.
    }
    return steps;
  }

  const RecordedLaunch& launch_;
  BufferMap buffers_;
  std::vector<Block> blocks_;
  Block pattern_{};
  Stream leader_ = 0;
  bool by_rows_ = false;
  bool in_place_ = false;                              // The core goes on after the pattern's end.
  std::map<Stream, std::vector<const Step*>> copies_;  // In order of blocks.
  std::map<std::pair<uint32_t, uint32_t>, uint32_t> scaled_;
  RecordedLaunch changed_;
};

}  // namespace

std::optional<Retiling> Retile(const RecordedLaunch& launch, uint32_t cores, uint32_t factor) {
  return Retiler(launch).Run(cores, factor);
}

}  // namespace ascsim::timing
