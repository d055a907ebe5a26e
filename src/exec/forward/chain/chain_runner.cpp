#include "exec/forward/chain/chain_runner.h"

#include <atomic>
#include <map>
#include <mutex>
#include <string>
#include <tuple>

namespace ascsim {

struct KnownChain {
  uint64_t lanes = 0;  // Counted until its code has been asked for.
  GeneratedLoop loop = nullptr;
};

namespace {

// Strips take about as long over this many lanes as generating a loop does.
constexpr uint64_t kLanesBeforeGenerating = uint64_t{1} << 16;
constexpr size_t kMostKnownChains = 4096;

std::mutex mutex;  // For the known chains, and for generating code.
std::atomic<uint64_t> generated_loops;
Generation generation = Generation::kWhenItPays;

// Null once the process has met too many different chains.
KnownChain* Find(const Chain& chain, LoopTarget target) {
  using Key = std::tuple<std::string, std::vector<uint32_t>, uint32_t, uint32_t, bool>;
  // Never destroyed, since cores may run while another thread exits.
  static auto& all = *new std::map<Key, KnownChain>;
  Key key(std::string(reinterpret_cast<const char*>(chain.steps.data()),
                      chain.steps.size() * sizeof(Step)),
          chain.strides, chain.rows == 1 ? 0 : chain.lanes, target.lanes, target.coarse);
  const std::lock_guard lock(mutex);
  return all.size() < kMostKnownChains || all.count(key) != 0 ? &all[std::move(key)] : nullptr;
}

}  // namespace

ReadyChain::ReadyChain(Chain chain)
    : chain_(std::move(chain)),
      undecided_(generation != Generation::kNever ? Find(chain_, LaneKernels().loop_target)
                                                  : nullptr),
      lanes_per_part_(chain_.rows == 1 ? 1 : chain_.lanes),
      tick_shift_(__builtin_ctz(chain_.IsHeavy() ? kHeavyLanesPerTick : kLightLanesPerTick)),
      walks_(chain_.Walks()) {}

void ReadyChain::Count() {
  const LoopTarget target = LaneKernels().loop_target;
  const std::lock_guard lock(mutex);
  KnownChain& known = *undecided_;
  if (known.lanes < kLanesBeforeGenerating) {
    known.lanes +=
        generation == Generation::kAtOnce ? kLanesBeforeGenerating : chain_.lanes * chain_.rows;
    if (known.lanes < kLanesBeforeGenerating) return;
    known.loop = GenerateLoop(chain_, target);
    if (known.loop != nullptr) ++generated_loops;
  }
  undecided_ = nullptr;
  loop_ = known.loop;
  if (loop_ == nullptr) return;
  whole_vectors_ = -uint64_t{chain_.rows == 1 ? target.lanes : 1U};
  turn_shift_ = __builtin_ctz(target.lanes * (chain_.IsHeavy() ? 1 : 2));
}

uint64_t GenerateLoops(Generation when) {
  generation = when;
  return generated_loops;
}

ChainSettings CurrentChainSettings() { return {LaneKernels().loop_target, generation}; }

}  // namespace ascsim
