#include "exec/forward/chain_runner.h"

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>
#include <string>
#include <string_view>

#include "exec/forward/generated_loop.h"
#include "exec/simd/lookahead.h"
#include "machine/memory/line_origins.h"

namespace ascsim {
namespace {

// Strips take about as long over this many lanes as generating a loop does.
constexpr uint64_t kLanesBeforeGenerating = uint64_t{1} << 16;
constexpr size_t kMostKnownChains = 4096;
constexpr uint64_t kAheadBytes = 4096;

std::mutex mutex;  // For the known chains, and for generating code.
std::atomic<uint64_t> generated_loops;
Generation generation = Generation::kWhenItPays;

std::string_view BytesOfSteps(const Chain& chain) {
  return {reinterpret_cast<const char*>(chain.steps), chain.length * sizeof(Step)};
}

uint64_t BytesOf(const Chain& chain, int step) {
  return chain.lanes * BitsOf(chain.steps[step].type) / 8;
}

// For chains that have waited, and so are far behind the loads. With no advance, they are one.
Lookahead::Share AheadOfFirstArray(const Chain& chain, uint64_t advance, uint64_t turns) {
  return {chain.values[0] + std::max(advance, kAheadBytes),
          std::min(std::max(advance, BytesOf(chain, 0)) / turns, kLineBytes)};
}

void RunGenerated(GeneratedLoop loop, uint32_t width, const Chain& chain,
                  const uint64_t* advances) {
  const Step& last = chain.steps[chain.length - 1];
  const Address to = chain.values[chain.length - 1];
  // Streaming needs aligned stores.
  const uint64_t first =
      last.kind == Step::Kind::kStream ? -(to / (BitsOf(last.type) / 8)) % width : 0;
  const uint64_t end = chain.lanes - (chain.lanes - first) % width;
  RunStrips(chain, 0, first);
  const uint64_t turns = (end - first) / width;
  const auto [ahead, step] = advances != nullptr ? AheadOfFirstArray(chain, advances[0], turns)
                                                 : lookahead.Claim(turns, AddressOf(chain.values));
  loop(chain.values, first, end, ahead, step);
  RunStrips(chain, end, chain.lanes);
}

}  // namespace

struct ChainRunner::Known {
  std::string steps;
  LoopTarget target{};
  std::atomic<uint64_t> lanes{0};  // Counted until its code has been asked for.
  std::atomic<GeneratedLoop> loop{nullptr};
};

ChainRunner::Known* ChainRunner::Find(const Chain& chain) {
  uint32_t hash = 0;
  for (int i = 0; i < chain.length; ++i)
    hash = hash * 5 + static_cast<uint32_t>(chain.steps[i].op) + chain.steps[i].sources[0];
  const std::string_view steps = BytesOfSteps(chain);
  const LoopTarget target = LaneKernels().loop_target;
  Known*& recent = recent_[hash % recent_.size()];
  if (recent != nullptr && recent->steps == steps && recent->target == target) return recent;

  // Never destroyed, since cores may run while another thread exits.
  static auto& all = *new std::multimap<std::string_view, Known*>;
  const std::lock_guard lock(mutex);
  for (auto [each, end] = all.equal_range(steps); each != end; ++each) {
    if (each->second->target == target) return recent = each->second;
  }
  if (all.size() == kMostKnownChains) return nullptr;
  recent = new Known{std::string(steps), target};
  return all.emplace(recent->steps, recent)->second;
}

void ChainRunner::RunNow(const Chain& chain, const uint64_t* advances) {
  if (IsSingleStep(chain)) return RunSingleStep(chain);
  Known* const known = generation != Generation::kNever ? Find(chain) : nullptr;
  if (known == nullptr) return RunStrips(chain, 0, chain.lanes);
  if (known->lanes.load(std::memory_order_relaxed) < kLanesBeforeGenerating) {
    const uint64_t lanes = generation == Generation::kAtOnce ? kLanesBeforeGenerating : chain.lanes;
    const uint64_t before = known->lanes.fetch_add(lanes);
    if (before < kLanesBeforeGenerating && before + lanes >= kLanesBeforeGenerating) {
      const std::lock_guard lock(mutex);
      known->loop = GenerateLoop(chain, known->target);
      if (known->loop != nullptr) ++generated_loops;
    }
  }
  const GeneratedLoop loop = known->loop;
  loop != nullptr ? RunGenerated(loop, known->target.lanes, chain, advances)
                  : RunStrips(chain, 0, chain.lanes);
}

// True if the chain is the waiting one, with its addresses advanced once more.
bool ChainRunner::Join(const Chain& chain) {
  const Chain& first = chains_[1 - next_];
  if (chain.lanes != first.lanes || BytesOfSteps(chain) != BytesOfSteps(first)) return false;
  for (int i = 0; i < chain.length; ++i) {
    const uint64_t distance = chain.values[i] - first.values[i];
    if (waiting_ == 1) advances_[i] = distance;
    if (distance != waiting_ * advances_[i]) return false;
  }
  return true;
}

void ChainRunner::RunLater() {
  if (waiting_ != 0 && Join(next())) {
    ++waiting_;
    return;
  }
  CatchUp();
  next_ = 1 - next_;
  waiting_ = 1;
}

void ChainRunner::RunWaiting() {
  Chain& chain = chains_[1 - next_];
  uint64_t times = std::exchange(waiting_, 0);
  if (times == 1) return RunNow(chain, nullptr);
  // Tiles that adjoin are one long run, unless one of them reads what another has written.
  const int write = chain.length - 1;
  const Address to = chain.values[write];
  bool adjoin = true;
  for (int i = 0; i < chain.length; ++i) {
    const Step::Kind kind = chain.steps[i].kind;
    const Address from = chain.values[i];
    adjoin = adjoin && advances_[i] == (kind == Step::Kind::kCompute ? 0 : BytesOf(chain, i)) &&
             (kind != Step::Kind::kRead || from >= to + times * advances_[write] ||
              to >= from + times * advances_[i]);
  }
  if (adjoin) {
    chain.lanes *= std::exchange(times, 1);
    advances_[0] = 0;
  }
  for (; times != 0; --times) {
    RunNow(chain, advances_);
    for (int i = 0; i < chain.length; ++i) chain.values[i] += advances_[i];
  }
}

uint64_t GenerateLoops(Generation when) {
  generation = when;
  return generated_loops;
}

}  // namespace ascsim
