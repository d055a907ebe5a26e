#include "exec/forward/chain_runner.h"

#include <atomic>
#include <cstring>
#include <map>
#include <mutex>
#include <string>
#include <string_view>

#include "exec/simd/lookahead.h"
#include "machine/state_hash.h"

namespace ascsim {
namespace {

// Strips take about as long over this many lanes as generating a loop does.
constexpr uint64_t kLanesBeforeGenerating = uint64_t{1} << 16;
constexpr size_t kMostKnownChains = 4096;

std::mutex mutex;  // For the known chains, and for generating code.
std::atomic<uint64_t> generated_loops;
Generation generation = Generation::kWhenItPays;

}  // namespace

void ReadyChain::Run(uint64_t first, uint64_t end) const {
  const uint64_t whole = loop != nullptr ? (end - first) & -uint64_t{vector_lanes} : 0;
  if (whole != 0) {
    const auto [ahead, step] =
        chain.Walks() ? Lookahead::Share{}
                      : lookahead.Claim(whole >> __builtin_ctz(turn_lanes), AddressOf(this));
    loop(chain, first, first + whole, ahead, step);
  }
  if (first + whole != end) RunStrips(chain, first + whole, end);
}

struct KnownChain {
  std::string steps;
  LoopTarget target{};
  bool heavy = false;
  std::atomic<uint64_t> lanes{0};  // Counted until its code has been asked for.
  std::atomic<GeneratedLoop> loop{nullptr};
};

[[gnu::always_inline]] inline KnownChain* LoopFinder::Find(const Chain& chain, LoopTarget target,
                                                           KnownChain* last) {
  const std::string_view steps(reinterpret_cast<const char*>(chain.steps),
                               chain.length * sizeof(Step));
  const auto fits = [&](const KnownChain* known) {
    return known != nullptr && known->steps == steps && known->target == target;
  };
  if (fits(last)) return last;
  uint64_t sum = 0;
  for (int i = 0; i < chain.length; ++i) {
    uint64_t what = 0;
    std::memcpy(&what, &chain.steps[i], sizeof(what));
    sum = sum * 3 + what;
  }
  KnownChain*& recent = recent_[Scramble(sum) % recent_.size()];
  if (fits(recent)) return recent;

  // Never destroyed, since cores may run while another thread exits.
  static auto& all = *new std::multimap<std::string_view, KnownChain*>;
  const std::lock_guard lock(mutex);
  for (auto [each, end] = all.equal_range(steps); each != end; ++each) {
    if (each->second->target == target) return recent = each->second;
  }
  if (all.size() == kMostKnownChains) return nullptr;
  recent = new KnownChain{std::string(steps), target, chain.IsHeavy()};
  return all.emplace(recent->steps, recent)->second;
}

void LoopFinder::Prepare(ReadyChain& ready) {
  const Chain& chain = ready.chain;
  ready.loop = nullptr;
  KnownChain* const known = ready.known = generation != Generation::kNever
                                              ? Find(chain, LaneKernels().loop_target, ready.known)
                                              : nullptr;
  if (known == nullptr) return;
  if (known->lanes.load(std::memory_order_relaxed) < kLanesBeforeGenerating) {
    const uint64_t lanes = generation == Generation::kAtOnce ? kLanesBeforeGenerating : chain.lanes;
    const uint64_t before = known->lanes.fetch_add(lanes);
    if (before < kLanesBeforeGenerating && before + lanes >= kLanesBeforeGenerating) {
      const std::lock_guard lock(mutex);
      known->loop = GenerateLoop(chain, known->target);
      if (known->loop != nullptr) ++generated_loops;
    }
  }
  ready.loop = known->loop;
  ready.vector_lanes = known->target.lanes;
  ready.turn_lanes = known->target.lanes * (known->heavy ? 1 : 4);
}

uint64_t GenerateLoops(Generation when) {
  generation = when;
  return generated_loops;
}

}  // namespace ascsim
