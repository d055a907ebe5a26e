#include "timing/advice/advice.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "ascsim/isa/instruction.h"
#include "timing/advice/rewrites.h"

namespace ascsim::timing {
namespace {

using Kind = Action::Kind;

// Smaller gains are lost in the model's error.
constexpr double kWorthwhile = 1.03;
// Fewer accesses a core are bookkeeping, not a loop over data.
constexpr double kScalarLoopAccesses = 64;
// A vector repeat of float reads two operands and writes one.
constexpr double kAccessesPerRepeat = 3.0 * kRepeatBytes / sizeof(float);
// Replays of fewer steps are not worth a thread, and copies of more take too much memory at once.
constexpr size_t kFewSteps = 10'000;
constexpr size_t kManySteps = 10'000'000;

size_t MostSteps(const RecordedLaunch& launch) {
  size_t most = 0;
  for (const std::vector<Step>& steps : launch.cores) most = std::max(most, steps.size());
  return most;
}

class Adviser {
 public:
  Adviser(const RecordedLaunch& launch, const Parameters& parameters, const L2Cache& l2,
          const Outcome& outcome)
      : launch_(launch), parameters_(parameters), l2_(l2), outcome_(outcome) {
    for (const Action& action : launch.actions) ub_used_ = std::max(ub_used_, action.ub_end);
  }

  std::vector<Advice> Run() const {
    std::vector<Trial> trials = {&Adviser::TryAligning, &Adviser::TryBypassingL2,
                                 &Adviser::TryVectorising};
    // These move the same bytes, so they gain nothing while HBM never rests.
    if (outcome_.traffic.hbm_cycles * kWorthwhile <= outcome_.cycles) {
      trials.insert(trials.end(),
                    {&Adviser::TryDoubleBuffering, &Adviser::TryLargerTiles, &Adviser::TryMoreCores,
                     &Adviser::TryBalancing, &Adviser::TrySeparatingBanks});
    }
    std::vector<std::future<std::optional<Advice>>> results;
    results.reserve(trials.size());
    for (const Trial trial : trials) results.push_back(std::async(PolicyFor(launch_), trial, this));
    std::vector<Advice> advice;
    for (auto& result : results) {
      std::optional<Advice> one = result.get();
      if (one && one->cycles * kWorthwhile <= outcome_.cycles) advice.push_back(std::move(*one));
    }
    std::stable_sort(advice.begin(), advice.end(),
                     [](const Advice& a, const Advice& b) { return a.cycles < b.cycles; });
    return advice;
  }

 private:
  using Trial = std::optional<Advice> (Adviser::*)() const;

  struct Culprit {
    uint32_t line = 0;
    double total = 0;
  };

  // The line with the most of weigh(action, times), and the sum over all lines.
  template <typename Weigh>
  Culprit Blame(Weigh weigh) const {
    std::vector<double> weights(launch_.lines.size());
    for (size_t i = 0; i < launch_.actions.size(); ++i) {
      weights[launch_.actions[i].line] +=
          static_cast<double>(weigh(launch_.actions[i], outcome_.actions[i]));
    }
    const auto heaviest = std::max_element(weights.begin(), weights.end()) - weights.begin();
    return {static_cast<uint32_t>(heaviest), std::accumulate(weights.begin(), weights.end(), 0.0)};
  }

  double Price(const RecordedLaunch& changed, const ReplayOptions& options = {}) const {
    L2Cache l2 = l2_;
    return Replay(changed, parameters_, l2, options).cycles;
  }

  template <typename Change>
  RecordedLaunch WithActions(Change change) const {
    RecordedLaunch changed = launch_;
    for (Action& action : changed.actions) change(action);
    return changed;
  }

  uint32_t UbBytes() const { return launch_.chip->BytesOf(Memory::kUb); }
  uint32_t Cores() const { return static_cast<uint32_t>(launch_.cores.size()); }

  std::optional<Advice> TryDoubleBuffering() const {
    const std::optional<Rewrite> rewrite = DoubleBuffer(launch_);
    if (!rewrite) return std::nullopt;
    return Advice{
        "single-buffer", "this copy has one buffer, so copying and computing take turns",
        fmt::format("use two buffers, as in InitBuffer(queue, 2, bytes), and no barrier between "
                    "the stages{}",
                    ub_used_ * 2 > UbBytes() ? "; UB may then need smaller tiles" : ""),
        rewrite->line, Price(rewrite->launch)};
  }

  std::optional<Advice> TryLargerTiles() const {
    std::optional<Advice> best;
    for (uint32_t factor = 2; ub_used_ != 0 && ub_used_ * factor <= UbBytes(); factor *= 2) {
      const std::optional<Rewrite> rewrite = Retile(launch_, Cores(), factor);
      if (!rewrite) break;
      const double cycles = Price(rewrite->launch);
      if (best && cycles * kWorthwhile > best->cycles) continue;
      best = {"small-tiles", "each tile pays for latency and start-up, so fewer would be faster",
              fmt::format("make tiles {} times as long; the kernel uses {} of {} bytes of UB",
                          factor, ub_used_, UbBytes()),
              rewrite->line, cycles};
    }
    return best;
  }

  // Starting a core takes time too, so a small launch is best on fewer than all.
  std::optional<Advice> TryMoreCores() const {
    const uint32_t available = launch_.chip->vector_cores;
    std::optional<Advice> best;
    for (uint32_t cores = available; cores > Cores(); cores /= 2) {
      const std::optional<Rewrite> rewrite = Retile(launch_, cores, 1);
      if (!rewrite || rewrite->launch.blocks <= Cores()) break;
      const double cycles = Price(rewrite->launch);
      if (best && cycles > best->cycles) break;
      best = {"idle-cores", fmt::format("{} of {} cores are idle", available - Cores(), available),
              fmt::format("deal the tiles evenly to {} blocks", rewrite->launch.blocks),
              rewrite->line, cycles};
    }
    return best;
  }

  std::optional<Advice> TryBalancing() const {
    double total = 0;
    double longest = 0;
    for (const CoreTimes& core : outcome_.cores) {
      total += core.end - core.begin;
      longest = std::max(longest, core.end - core.begin);
    }
    if (longest * Cores() < total * kWorthwhile) return std::nullopt;
    const std::optional<Rewrite> rewrite = Retile(launch_, Cores(), 1);
    if (!rewrite || MostSteps(rewrite->launch) >= MostSteps(launch_)) return std::nullopt;
    return Advice{
        "unbalanced-cores",
        fmt::format("the slowest core takes {:.2f} times the average", longest * Cores() / total),
        fmt::format("deal the tiles evenly to {} blocks, so that shares differ by one at most",
                    rewrite->launch.blocks),
        rewrite->line, Price(rewrite->launch)};
  }

  std::optional<Advice> TryAligning() const {
    const Culprit culprit =
        Blame([](const Action&, const ActionTimes& times) { return times.straddled_bytes; });
    if (culprit.total == 0) return std::nullopt;
    return Advice{"misaligned-bursts",
                  "bursts straddle 512-byte lines of GM, which costs extra requests",
                  "make block offsets, tile lengths and row pitches multiples of 512 bytes",
                  culprit.line, Price(launch_, {true})};
  }

  const char* BankFix(uint32_t line) const {
    for (const Action& action : launch_.actions) {
      if (action.line != line || action.conflict_cycles == 0) continue;
      if (__builtin_popcount(action.ub_reads) < 2 || action.conflict_cycles > action.cycles)
        return "use an odd block stride, by padding each row with 32 bytes";
      return "move one source by 256 bytes, say with a spare TBuf before it, and keep the result "
             "in another 64 KiB of UB";
    }
    return "put the result in another 64 KiB of UB, or a multiple of 512 bytes from its source";
  }

  std::optional<Advice> TrySeparatingBanks() const {
    const Culprit culprit = Blame([](const Action& action, const ActionTimes& times) {
      return (action.conflict_cycles + action.collisions) * times.calls;
    });
    if (culprit.total == 0) return std::nullopt;
    return Advice{
        "bank-conflict", "operands meet in the same banks of UB, which slows every repeat",
        BankFix(culprit.line), culprit.line,
        Price(WithActions([](Action& action) { action.conflict_cycles = action.collisions = 0; }))};
  }

  std::optional<Advice> TryBypassingL2() const {
    const auto cached_load = [](const Action& action) {
      return action.unit == Unit::kLoad && action.Copies() && !action.bypasses_l2;
    };
    const Culprit culprit = Blame([&](const Action& action, const ActionTimes& times) {
      return cached_load(action) ? action.Bytes() * times.calls : 0;
    });
    if (culprit.total == 0 || outcome_.traffic.hbm_written_bytes == 0) return std::nullopt;
    return Advice{
        "l2-bypass", "inputs that are read once push results out of L2",
        "call SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE) on the input tensors", culprit.line,
        Price(WithActions([&](Action& action) { action.bypasses_l2 |= cached_load(action); }))};
  }

  // A run of accesses shrinks to the time that the vector unit would need, and misses of the data
  // cache become copies that nothing waits for.
  std::optional<Advice> TryVectorising() const {
    const Culprit culprit = Blame([](const Action& action, const ActionTimes& times) {
      return action.kind == Kind::kScalar ? times.calls : 0;
    });
    if (culprit.total < kScalarLoopAccesses * Cores()) return std::nullopt;
    RecordedLaunch changed = launch_;
    const auto misses = [&](const Step& step) {
      const Action& action = launch_.actions[step.action];
      return action.Transfers() && !action.Copies();
    };
    for (std::vector<Step>& steps : changed.cores)
      steps.erase(std::remove_if(steps.begin(), steps.end(), misses), steps.end());
    Parameters vectorised = parameters_;
    vectorised.scalar_access_cycles = 1 / kAccessesPerRepeat;
    L2Cache l2 = l2_;
    const Outcome outcome = Replay(changed, vectorised, l2);
    const Traffic& before = outcome_.traffic;
    const auto missed = static_cast<double>(before.loaded_bytes - outcome.traffic.loaded_bytes);
    const double copying =
        missed == 0
            ? 0
            : std::max(missed / Cores() / parameters_.load_bytes_per_cycle, before.hbm_cycles) +
                  parameters_.CyclesOfNs(parameters_.hbm_latency_ns);
    return Advice{
        "scalar-loop",
        fmt::format("the scalar unit makes {:.0f} accesses, one at a time", culprit.total),
        "copy whole tiles to UB and use vector instructions on them", culprit.line,
        outcome.cycles + copying};
  }

  const RecordedLaunch& launch_;
  const Parameters& parameters_;
  const L2Cache& l2_;
  const Outcome& outcome_;
  uint32_t ub_used_ = 0;
};

}  // namespace

std::launch PolicyFor(const RecordedLaunch& launch) {
  size_t steps = 0;
  for (const std::vector<Step>& core : launch.cores) steps += core.size();
  return steps >= kFewSteps && steps <= kManySteps ? std::launch::async : std::launch::deferred;
}

std::vector<Advice> Advise(const RecordedLaunch& launch, const Parameters& parameters,
                           const L2Cache& l2, const Outcome& outcome) {
  // The advice is about vector cores that share out the same work.
  if (!launch.completed || launch.cores.empty() || launch.cube_cores != 0) return {};
  return Adviser(launch, parameters, l2, outcome).Run();
}

}  // namespace ascsim::timing
